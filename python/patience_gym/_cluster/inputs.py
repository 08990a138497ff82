"""The local files that jobs read, which travel with them."""

import json
import os
import re
import subprocess
from pathlib import Path

from patience_gym._cluster.spread import JobError
from patience_gym._cluster.task import Inputs, hash_of, last_line
from patience_gym._command import EXECUTABLE

MAX_BYTES = 1 << 30


def gather(inputs: Inputs, arguments: list[str]) -> list[str]:
    """Adds the files that `patience` reads, given the arguments of `eval` or `train`.

    It returns the arguments with those files' absolute paths made relative. A file that a config
    names by such a path must be there on the node, so only its hash is added.
    """
    done = subprocess.run(
        [EXECUTABLE, *arguments, "--inputs"],
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        check=False,
    )
    if done.returncode:
        raise JobError(last_line(done.stderr).removeprefix("patience: "), done.returncode)
    paths = [Path(name) for name in json.loads(done.stdout)]
    arguments, moved = _made_relative(arguments, paths)
    for path in paths:
        if path.is_absolute() and not any(path.is_relative_to(named) for named in moved):
            inputs.hashes[str(path)] = hash_of(path)
        elif (name := os.path.relpath(path)) not in inputs.files:
            if path.stat().st_size + sum(map(len, inputs.files.values())) > MAX_BYTES:
                raise JobError(f"{path}: the input files exceed {MAX_BYTES >> 30} GiB in all")
            inputs.files[name] = path.read_bytes()
    return arguments


def _made_relative(arguments: list[str], paths: list[Path]) -> tuple[list[str], set[str]]:
    """Rewrites the absolute paths of these files, or of their folders, and says which it found."""
    names = {str(p) for path in paths if path.is_absolute() for p in (path, *path.parents[:-1])}
    moved: set[str] = set()

    def relative(found: re.Match[str]) -> str:
        moved.add(found[0])
        name = os.path.relpath(found[0])
        # A bare word could be a shipped name.
        return name if os.sep in name else f".{os.sep}{name}"

    if not names:
        return arguments, moved
    longest_first = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
    pattern = re.compile(rf"(?<![\w./-])(?:{longest_first})(?![\w.-])")
    return [pattern.sub(relative, argument) for argument in arguments], moved
