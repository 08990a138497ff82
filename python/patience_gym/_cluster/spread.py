"""Runs jobs on Ray, and keeps each one's run folder as it arrives."""

import contextlib
import logging
import os
import shutil
import sys
import tempfile
from collections.abc import Generator, Iterator
from dataclasses import dataclass
from pathlib import Path

from patience_gym._cluster import task
from patience_gym._command import EXECUTABLE


@dataclass(frozen=True)
class Job:
    label: str
    arguments: list[str]
    folder: Path


class JobError(Exception):
    def __init__(self, message: str, status: int = 1) -> None:
        super().__init__(message)
        self.status = status


@contextlib.contextmanager
def loopback() -> Iterator[None]:
    """Keeps a Ray that is first imported and started in this context off the network."""
    before = os.environ.copy()
    with tempfile.TemporaryDirectory(prefix="patience-") as home:
        # Even with statistics off, Ray asks the clouds' metadata addresses where it runs
        # unless it finds this file, and may report that statistics are off.
        Path(home, "ray_bootstrap_config.yaml").write_text("{}\n")
        os.environ.update(
            HOME=home,
            PYTHONUSERBASE=os.environ.get("PYTHONUSERBASE", str(Path.home() / ".local")),
            RAY_USAGE_STATS_ENABLED="0",
            RAY_USAGE_STATS_REPORT_URL="nowhere",
            # On every system, this makes a node's address 127.0.0.1 instead of the one
            # that reaches a public DNS server.
            RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER="0",
        )
        try:
            yield
        finally:
            os.environ.clear()
            os.environ.update(before)


@contextlib.contextmanager
def _connected(address: str | None) -> Iterator[None]:
    os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
    os.environ.setdefault("RAY_ACCEL_ENV_VAR_OVERRIDE_ON_ZERO", "0")  # else Ray warns of it
    with contextlib.nullcontext() if address else loopback():
        try:
            import ray
        except ImportError as error:
            raise JobError('Ray is not installed: pip install "patience-gym[ray]"') from error
        # Describing a TPU would ask a metadata address.
        local = {} if address else {"include_dashboard": False, "resources": {"TPU": 0}}
        try:
            ray.init(address or "local", logging_level=logging.ERROR, log_to_driver=False, **local)
        except Exception as error:  # Ray raises the base class too.
            raise JobError(
                f"Ray at {address or 'this machine'}: {_last_line(str(error))}"
            ) from error
        try:
            yield
        finally:
            ray.shutdown()


def spread(
    jobs: list[Job], inputs: task.Files, *, address: str | None, cpus: int, retries: int
) -> Generator[tuple[Job, str], None, None]:
    """Yields each job, and what it printed, once its folder is written."""
    if not jobs:
        return
    with _connected(address):
        import ray
        from ray import cloudpickle

        # An autoscaling cluster may yet grow, but a local Ray would wait for ever.
        if not address and cpus > (have := ray.cluster_resources()["CPU"]):
            raise JobError(f"--cpus is {cpus}, but this machine has {have:.0f}", 2)
        cloudpickle.register_pickle_by_value(task)
        remote = ray.remote(task.run).options(
            num_cpus=cpus,
            max_retries=retries,
            retry_exceptions=[ChildProcessError],
            scheduling_strategy="SPREAD",
        )
        shared = ray.put(EXECUTABLE.read_bytes()), ray.put(inputs)
        pending = {remote.remote(*shared, job.arguments, cpus): job for job in jobs}
        while pending:
            (ready,), _ = ray.wait(list(pending))
            job = pending.pop(ready)
            try:
                outcome: task.Outcome = ray.get(ready)
            except ray.exceptions.RayError as error:
                raise JobError(f"{job.label} was lost: {_last_line(str(error))}") from error
            if outcome.status:
                cause = _last_line(outcome.stderr).removeprefix("patience: ")
                raise JobError(f"{job.label}: {cause}", outcome.status)
            _keep(job.folder, outcome.run)
            done = f"{len(jobs) - len(pending)}/{len(jobs)}"
            print(f"{done} done: {job.label}, on {outcome.host}", file=sys.stderr)
            yield job, outcome.stdout


def _last_line(text: str) -> str:
    return text.strip().rpartition("\n")[2]


def _keep(folder: Path, files: task.Files) -> None:
    """Writes a folder whole or not at all."""
    partial = folder.with_name(f".{folder.name}.partial")
    shutil.rmtree(partial, ignore_errors=True)
    task.write_tree(partial, files)
    partial.rename(folder)
