"""What runs on a node. It is sent with each task, so it imports only the standard library."""

import contextlib
import ctypes
import fcntl
import hashlib
import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

Files = dict[str, bytes]
"""Contents by relative path."""

_PR_SET_PDEATHSIG = 1


class Inputs(NamedTuple):
    files: Files
    """Those that travel with the jobs."""
    hashes: dict[str, str]
    """By absolute path, the SHA-256 of those that a node must have itself."""


class Outcome(NamedTuple):
    host: str
    status: int
    stdout: str
    stderr: str
    run: Files


def last_line(text: str) -> str:
    return text.strip().rpartition("\n")[2]


def hash_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def read_tree(folder: Path) -> Files:
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def write_tree(folder: Path, files: Files) -> None:
    for name, contents in files.items():
        path = Path(os.path.normpath(folder / name))
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(contents)


def kernels(executable: bytes) -> tuple[str, str]:
    """Returns this machine's name, and the kernel path that `patience` takes on it."""
    with _scratch(executable) as program:
        return socket.gethostname(), _kernels(program)


def _kernels(program: Path) -> str:
    probe = program.with_name("probe")  # so that no list of processes shows it as a job
    probe.symlink_to(program)
    done = subprocess.run([probe, "kernels"], capture_output=True, text=True, check=False)
    if done.returncode:
        raise ChildProcessError(f"patience did not start: {last_line(done.stderr)}")
    return done.stdout.strip()


@contextlib.contextmanager
def _scratch(executable: bytes) -> Iterator[Path]:
    """Yields the program, in a new folder. It first removes those of workers that were killed."""
    for program in Path(tempfile.gettempdir()).glob("patience-job-*/patience"):
        with contextlib.suppress(OSError), _locked(program.parent):
            shutil.rmtree(program.parent)
    with tempfile.TemporaryDirectory(prefix="patience-job-") as folder, _locked(Path(folder)):
        program = Path(folder, "patience")
        program.write_bytes(executable)
        program.chmod(0o700)
        yield program


@contextlib.contextmanager
def _locked(folder: Path) -> Iterator[None]:
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        yield
    finally:
        os.close(descriptor)


def run(
    executable: bytes, inputs: Inputs, arguments: list[str], cpus: int, path: str | None
) -> Outcome:
    """Runs a `patience` command among its input files, and returns what it wrote, even in vain.

    It takes the kernel `path`, if one is given. Raises ChildProcessError if the command was
    stopped by a signal, which is worth another try.
    """
    host, environment = socket.gethostname(), os.environ | {"GOMAXPROCS": str(cpus)}
    with _scratch(executable) as program:
        if path == "portable":
            environment["PATIENCE_KERNEL"] = path
        elif path and _kernels(program) != path:
            cause = (
                f"{host} lacks the {path} kernels that the other jobs take; "
                "begin again with PATIENCE_KERNEL=portable"
            )
            return Outcome(host, 1, "", cause, {})
        for name, digest in inputs.hashes.items():
            if not Path(name).is_file() or hash_of(Path(name)) != digest:
                cause = f"{host} has no {name}, or another; name it by a relative path to send it"
                return Outcome(host, 1, "", cause, {})
        scratch, out = program.parent, program.with_name("out")
        # The working folder lies deep enough for paths that begin with "..".
        depth = max((Path(name).parts.count("..") for name in inputs.files), default=0)
        cwd = Path(scratch, *["_"] * (depth + 1))
        cwd.mkdir(parents=True)
        write_tree(cwd, inputs.files)
        done = _execute([program, *arguments, "--out", out], cwd, environment)
        if done.returncode < 0:
            raise ChildProcessError(f"patience was killed by signal {-done.returncode}")
        # On SIGTERM, which a node gets when it is preempted, the command stops by itself.
        if done.returncode and last_line(done.stderr).startswith("patience: interrupted"):
            raise ChildProcessError("patience was stopped by a signal")
        return Outcome(host, done.returncode, done.stdout, done.stderr, read_tree(out))


def _execute(
    command: list[str | Path], cwd: Path, environment: dict[str, str]
) -> subprocess.CompletedProcess[str]:
    with subprocess.Popen(
        command,
        cwd=cwd,
        env=environment,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        encoding="utf-8",
        errors="replace",
        preexec_fn=_die_with_worker if sys.platform == "linux" else None,
    ) as child:
        try:
            # Ray can cancel a task only between its waits.
            while True:
                with contextlib.suppress(subprocess.TimeoutExpired):
                    stdout, stderr = child.communicate(timeout=0.1)
                    return subprocess.CompletedProcess(command, child.returncode, stdout, stderr)
        except BaseException:
            child.kill()
            child.wait()
            raise


def _die_with_worker() -> None:
    ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, int(signal.SIGKILL))
