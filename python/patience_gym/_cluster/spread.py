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
from typing import Any

from patience_gym._cluster import task
from patience_gym._command import EXECUTABLE

ANY_ONE = "any one"
_MACHINE = "machine"
"""A resource of which a local Ray has one."""


@dataclass(frozen=True)
class Job:
    label: str
    arguments: list[str]
    folder: Path
    may_fail: bool = False
    """Whether the others go on if it fails in mid-run. Its folder is then kept as it left it."""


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
        resources = {"TPU": 0, _MACHINE: 1}
        local = {} if address else {"include_dashboard": False, "resources": resources}
        try:
            ray.init(address or "local", logging_level=logging.ERROR, log_to_driver=False, **local)
        except Exception as error:  # Ray raises the base class too.
            raise JobError(
                f"Ray at {address or 'this machine'}: {task.last_line(str(error))}"
            ) from error
        leave = ray.shutdown
        try:
            yield
        except KeyboardInterrupt:
            leave = _kill_local_ray  # Shutting down takes seconds.
            raise
        finally:
            leave()


def _kill_local_ray() -> None:
    """Kills the processes that this one started, which must then exit without Ray's handlers."""
    import psutil  # It comes with Ray.

    for child in psutil.Process().children(recursive=True):
        with contextlib.suppress(psutil.NoSuchProcess):
            child.kill()


def spread(
    jobs: list[Job],
    inputs: task.Inputs,
    *,
    address: str | None,
    cpus: int,
    retries: int,
    kernels: str | None,
) -> Generator[tuple[Job, str], None, None]:
    """Yields each job, and what it printed, once its folder is written.

    All take the path that `kernels` names; for ANY_ONE, the fastest that every node has; and for
    None, each its node's own.
    """
    if not jobs:
        return
    with _connected(address):
        import ray
        from ray import cloudpickle

        cloudpickle.register_pickle_by_value(task)
        needs = _needs(cpus, local=not address)
        executable, files = ray.put(EXECUTABLE.read_bytes()), ray.put(inputs)
        if kernels == ANY_ONE:
            kernels = _common_kernels(executable, cpus) if address else None
        remote = ray.remote(task.run).options(
            max_retries=retries,
            retry_exceptions=[ChildProcessError],
            scheduling_strategy="SPREAD",
            **needs,
        )
        pending = {
            remote.remote(executable, files, job.arguments, cpus, kernels): job for job in jobs
        }
        try:
            yield from _gather(pending)
        finally:
            # A job that is cancelled removes its files, which one that is killed cannot.
            for result in pending:
                ray.cancel(result)
            if pending:
                ray.wait(list(pending), num_returns=len(pending), timeout=0.4)


def _gather(pending: dict[Any, Job]) -> Iterator[tuple[Job, str]]:
    """Takes each job out of `pending` as its result comes."""
    import ray

    total, warned = len(pending), set()
    while pending:
        finished, _ = ray.wait(list(pending), timeout=0.1)  # It is slow to notice Ctrl-C.
        if not finished:
            continue
        (ready,) = finished
        job = pending.pop(ready)
        try:
            outcome: task.Outcome = ray.get(ready)
        except ray.exceptions.RayError as error:
            raise JobError(f"{job.label} was lost: {task.last_line(str(error))}") from error
        for line in outcome.stderr.splitlines():
            if line.startswith("patience: warning: ") and line not in warned:
                warned.add(line)
                print(line, file=sys.stderr)
        if outcome.status and not (job.may_fail and outcome.run):
            cause = task.last_line(outcome.stderr).removeprefix("patience: ")
            raise JobError(f"{job.label}: {cause}", outcome.status)
        _keep(job.folder, outcome.run)
        done = f"{total - len(pending)}/{total}"
        print(
            f"{done} {'failed' if outcome.status else 'done'}: {job.label}, on {outcome.host}",
            file=sys.stderr,
        )
        yield job, outcome.stdout


def _needs(cpus: int, *, local: bool) -> dict[str, object]:
    """Returns the resources that a job reserves."""
    import ray

    most = max(node["Resources"].get("CPU", 0) for node in ray.nodes() if node["Alive"])
    if cpus <= most:
        return {"num_cpus": cpus}
    if not local:  # An autoscaling cluster may yet grow.
        print(f"waiting for a node with {cpus} CPUs; the largest has {most:g}", file=sys.stderr)
        return {"num_cpus": cpus}
    if cpus > 1:
        raise JobError(f"--cpus is {cpus}, but this machine has {max(most, 1):.0f}", 2)
    # Ray rounds a container's share of less than one CPU down to none.
    return {"num_cpus": 0, "resources": {_MACHINE: 1}}


def _common_kernels(executable: object, cpus: int) -> str:
    """Asks the nodes that can take a job for their kernel paths, and returns one that all have."""
    import ray
    from ray.util.scheduling_strategies import NodeAffinitySchedulingStrategy

    ask = ray.remote(task.kernels)
    questions = [
        ask.options(
            num_cpus=0, scheduling_strategy=NodeAffinitySchedulingStrategy(node["NodeID"], False)
        ).remote(executable)
        for node in ray.nodes()
        if node["Alive"] and node["Resources"].get("CPU", 0) >= cpus
    ]
    hosts = {}
    for question in questions:
        with contextlib.suppress(ray.exceptions.RayError):  # The node has gone.
            host, path = ray.get(question)
            hosts[path] = host
    if len(hosts) > 1:
        print(
            f"{hosts['portable']} has only the portable kernels, so every job takes those, "
            "which are slower",
            file=sys.stderr,
        )
        return "portable"
    # With no node yet, they are likeliest to be like this machine.
    return next(iter(hosts), None) or task.kernels(EXECUTABLE.read_bytes())[1]


def _keep(folder: Path, files: task.Files) -> None:
    """Writes a folder whole or not at all."""
    partial = folder.with_name(f".{folder.name}.partial")
    shutil.rmtree(partial, ignore_errors=True)
    task.write_tree(partial, files)
    partial.rename(folder)
