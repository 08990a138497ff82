"""What runs on a node. It is sent with each task, so it imports only the standard library."""

import ctypes
import os
import signal
import socket
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

Files = dict[str, bytes]
"""Contents by relative path."""

_PR_SET_PDEATHSIG = 1


class Outcome(NamedTuple):
    host: str
    status: int
    stdout: str
    stderr: str
    run: Files


def read_tree(folder: Path) -> Files:
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def write_tree(folder: Path, files: Files) -> None:
    for name, contents in files.items():
        path = Path(os.path.normpath(folder / name))
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(contents)


def run(executable: bytes, inputs: Files, arguments: list[str], cpus: int) -> Outcome:
    """Runs a `patience` command among its input files, and returns the run folder it wrote.

    Raises ChildProcessError if the command was killed, which is worth another try.
    """
    with tempfile.TemporaryDirectory(prefix="patience-") as scratch:
        program, out = Path(scratch, "patience"), Path(scratch, "out")
        program.write_bytes(executable)
        program.chmod(0o700)
        # The working folder lies deep enough for paths that begin with "..".
        depth = max((Path(name).parts.count("..") for name in inputs), default=0)
        cwd = Path(scratch, *["_"] * (depth + 1))
        cwd.mkdir(parents=True)
        write_tree(cwd, inputs)
        done = subprocess.run(
            [program, *arguments, "--out", out],
            cwd=cwd,
            env=os.environ | {"GOMAXPROCS": str(cpus)},
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            preexec_fn=_die_with_worker if sys.platform == "linux" else None,
            check=False,
        )
        if done.returncode < 0:
            raise ChildProcessError(f"patience was killed by signal {-done.returncode}")
        files = read_tree(out) if done.returncode == 0 else {}
        return Outcome(socket.gethostname(), done.returncode, done.stdout, done.stderr, files)


def _die_with_worker() -> None:
    ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, int(signal.SIGKILL))
