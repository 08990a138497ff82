"""The `patience` command, which the package carries so that its users need no Go."""

import os
import sys
from pathlib import Path

EXECUTABLE = Path(__file__).with_name("patience")


def main() -> None:
    os.execv(EXECUTABLE, ["patience", *sys.argv[1:]])
