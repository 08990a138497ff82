import re
import shlex
from pathlib import Path

PAGE = (Path(__file__).parents[3] / "docs" / "research.md").read_text()


def test_the_examples_run(patience):
    for command in re.findall(r"^patience (.*)", PAGE, re.MULTILINE):
        patience(*shlex.split(command))
    examples = re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)
    assert examples
    for example in examples:
        exec(example, {})
