import re
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
RELEASE = "26bca53"


@pytest.mark.parametrize("released", [False, True])
@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_examples_run(page, released):
    text = (ROOT / page).read_text()
    if released:
        text = subprocess.check_output(["git", "show", f"{RELEASE}:{page}"], cwd=ROOT, text=True)
    examples = re.findall(r"```python\n(.*?)```", text, re.DOTALL)
    assert examples
    for example in examples:
        exec(example, {})
