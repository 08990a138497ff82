import subprocess
import sys
from pathlib import Path

import pytest


@pytest.fixture(autouse=True)
def _in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def patience():
    """Runs the installed command, and returns what it printed."""

    def run(*arguments):
        command = [Path(sys.executable).with_name("patience"), *map(str, arguments)]
        done = subprocess.run(command, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout

    return run
