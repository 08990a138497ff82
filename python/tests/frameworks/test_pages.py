import re
import shlex
from pathlib import Path

import pytest


@pytest.mark.parametrize("name", ["research.md", "network.md"])
def test_the_examples_run(patience, name):
    page = (Path(__file__).parents[3] / "docs" / name).read_text()
    for command in re.findall(r"^patience (.*)", page, re.MULTILINE):
        patience(*shlex.split(command))
    examples = re.findall(r"```python\n(.*?)```", page, re.DOTALL)
    assert examples
    for example in examples:
        exec(example, {})
