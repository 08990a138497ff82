"""The command line of `patience-ray`."""

import argparse
import contextlib
import hashlib
import json
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

from patience_gym._cluster.inputs import gather
from patience_gym._cluster.spread import ANY_ONE, Job, JobError, spread
from patience_gym._cluster.task import Inputs
from patience_gym._command import EXECUTABLE

MAX_JOBS = 10_000
FORMATS = ("table", "markdown", "csv", "json", "latex")


def _number(least: int, most: int) -> Callable[[str], int]:
    def parse(text: str) -> int:
        if not text.isdecimal() or not least <= int(text) <= most:
            raise argparse.ArgumentTypeError(f"must be a whole number from {least} to {most}")
        return int(text)

    return parse


def parse_seeds(text: str) -> list[int]:
    seeds: list[int] = []
    for part in text.split(","):
        match = re.fullmatch(r"\s*([0-9]{1,19})\s*(?:-\s*([0-9]{1,19})\s*)?", part)
        if not match or (first := int(match[1])) > (last := int(match[2] or first)):
            raise argparse.ArgumentTypeError("write seeds as 0-4 or 1,2,7")
        if len(seeds) + last - first >= MAX_JOBS:
            raise argparse.ArgumentTypeError(f"give at most {MAX_JOBS} seeds")
        seeds += range(first, last + 1)
    return sorted(set(seeds))


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="patience-ray", description="Spread patience's work over a Ray cluster."
    )
    commands = parser.add_subparsers(dest="command", required=True)
    for name, purpose in {
        "eval": "evaluate agents in shards, and merge them into one run",
        "solve": "the same, with the solver as the agent",
        "train": "train once for each config and seed",
        "sweep": "train the runs of a sweep, and finish it here",
    }.items():
        command = commands.add_parser(
            name,
            help=purpose,
            epilog=f"Other arguments go to `patience {name.replace('solve', 'eval')}`.",
            allow_abbrev=False,
        )
        add = command.add_argument
        add("--out", type=Path, required=True, metavar="DIR", help="the new folder for the results")
        add(
            "--address",
            default=os.environ.get("RAY_ADDRESS"),
            help="of the cluster: HOST:PORT, auto or local (default: $RAY_ADDRESS, or else local)",
        )
        if name != "sweep":  # whose config says
            add("--cpus", type=_number(1, 1024), default=1, help="cores for each job (default 1)")
        add("--retries", type=_number(0, 100), default=3, help="of a lost job (default 3)")
        add("--resume", action="store_true", help="keep the jobs that an earlier try finished")
        add("--format", choices=FORMATS, default="table", help="of the printed results")
        if name == "train":
            add("--config", action="append", default=[], help="a name or a file; may be repeated")
            add("--seeds", type=parse_seeds, default=[0], help="as 0-4 or 1,2,7 (default 0)")
        elif name != "sweep":
            add("--shards", type=_number(1, MAX_JOBS), default=16, help="(default 16)")
        if name == "solve":
            add("--nodes", type=_number(1, sys.maxsize), help="the solver's budget for each deal")
    return parser


def _claim(folder: Path, arguments: list[str], inputs: Inputs, resume: bool) -> None:
    """Makes the folder in which jobs are gathered, or checks that it is of the same command."""
    files = {name: hashlib.sha256(data).hexdigest() for name, data in inputs.files.items()}
    files |= inputs.hashes
    command = json.dumps({"version": 1, "arguments": arguments, "inputs": files}, sort_keys=True)
    note = folder / "command.json"
    others = [path for path in folder.glob("*") if not _is_note(path, note)]
    if others and not resume:
        raise JobError(f"{folder} is not empty; --resume continues the work in it")
    if others and (not note.exists() or note.read_text() != command):
        raise JobError(f"{folder} holds the work of other arguments or input files")
    if not others:
        folder.mkdir(parents=True, exist_ok=True)
        note.write_text(command)


def _is_note(path: Path, note: Path) -> bool:
    """Tells our note, which a kill may have cut short, from a user's file of its name."""
    begins = b'{"arguments": ['
    return path == note and begins.startswith(path.read_bytes()[: len(begins)])


def _kernels(jobs: list[Job], options: argparse.Namespace) -> str | None:
    """Returns the kernel path for the jobs: shards and a sweep's runs must all take the same."""
    sharded = options.command in ("eval", "solve")
    if sharded and (done := next((j for j in jobs if j.folder.exists()), None)):
        return str(json.loads((done.folder / "manifest.json").read_bytes())["kernels"])
    if os.environ.get("PATIENCE_KERNEL") == "portable":
        return "portable"
    return None if options.command == "train" else ANY_ONE


def _run(jobs: list[Job], inputs: Inputs, options: argparse.Namespace) -> None:
    results = spread(
        [job for job in jobs if not job.folder.exists()],
        inputs,
        address=None if options.address == "local" else options.address,
        cpus=options.cpus,
        retries=options.retries,
        kernels=_kernels(jobs, options),
    )
    # Ray prints its news, as of a lost worker, to standard output.
    stdout = sys.stdout
    with contextlib.redirect_stdout(sys.stderr), contextlib.closing(results):
        for job, printed in results:
            if options.command == "train" and printed:
                print(job.folder, printed, sep="\n", file=stdout, flush=True)


def _evaluate(options: argparse.Namespace, arguments: list[str]) -> int:
    out, n, inputs = options.out, options.shards, Inputs({}, {})
    if any(out.glob("*")):
        raise JobError(f"{out} is not empty")
    if options.command == "solve":
        arguments += [
            "--agent",
            "shipped:solver" + (f":nodes={options.nodes}" if options.nodes else ""),
        ]
    _, *arguments = gather(inputs, ["eval", *arguments])
    parts = Path(f"{out}.shards")
    _claim(parts, [*arguments, f"--shards={n}"], inputs, options.resume)
    jobs = [
        Job(f"shard {i}/{n}", ["eval", *arguments, f"--shard={i}/{n}"], parts / str(i))
        for i in range(1, n + 1)
    ]
    _run(jobs, inputs, options)
    merge = ["merge", f"--out={out}", f"--format={options.format}", "--"]
    status = subprocess.call([EXECUTABLE, *merge, *(job.folder for job in jobs)])
    if status == 0:
        shutil.rmtree(parts)
    return status


def _train(options: argparse.Namespace, arguments: list[str]) -> int:
    configs = {Path(config).stem: [config] for config in options.config}
    if len(configs) < len(options.config):
        raise JobError("two configs have the same name, which their folders would share", 2)
    if len(configs) * len(options.seeds) > MAX_JOBS:
        raise JobError(f"the configs and seeds make more than {MAX_JOBS} runs", 2)
    inputs = Inputs({}, {})
    commands = {
        name: gather(inputs, ["train", *config, *arguments])
        for name, config in (configs or {"": []}).items()
    }
    _claim(options.out, [*arguments, f"--cpus={options.cpus}"], inputs, options.resume)
    jobs = [
        Job(
            f"{name} seed {seed}".lstrip(),
            [*command, f"--seed={seed}", f"--format={options.format}"],
            options.out / name / f"seed-{seed}",
        )
        for name, command in commands.items()
        for seed in options.seeds
    ]
    _run(jobs, inputs, options)
    return 0


def _sweep(options: argparse.Namespace, arguments: list[str]) -> int:
    """`patience sweep` lists the runs, and later finds them trained and does the rest.

    It takes up a run that failed from its last checkpoint, and so meets the same failure.
    """
    sweep = [str(EXECUTABLE), "sweep", f"--out={options.out}", *arguments]
    if options.resume:
        sweep.append("--resume")
    plan = subprocess.run([*sweep, "--plan", "--format=json"], stdout=subprocess.PIPE, check=False)
    if plan.returncode:
        return plan.returncode
    runs, inputs = json.loads(plan.stdout)["rows"], Inputs({}, {})
    configs = {run["config"] for run in runs}
    commands = {config: gather(inputs, ["train", config]) for config in configs}
    jobs = [
        Job(
            os.path.relpath(run["out"], options.out),
            [*commands[run["config"]], f"--seed={run['seed']}"],
            Path(run["out"]),
            may_fail=True,
        )
        for run in runs
    ]
    options.cpus = max((run["workers"] for run in runs), default=1)
    _run(jobs, inputs, options)
    return subprocess.call([*sweep, f"--format={options.format}"])


def main() -> int:
    parser = _parser()
    options, rest = parser.parse_known_args()
    training = options.command == "train"
    for flag in ["--seed"] if training else ["--shard", "--record"]:
        if any(argument.partition("=")[0] == flag for argument in rest):
            parser.error(f"{flag} does not go with patience-ray {options.command}")
    try:
        return {"sweep": _sweep, "train": _train}.get(options.command, _evaluate)(options, rest)
    except (JobError, OSError, ValueError) as error:
        print(f"patience-ray: {error}", file=sys.stderr)
        return error.status if isinstance(error, JobError) else 1
    except KeyboardInterrupt:
        print("patience-ray: interrupted; --resume keeps the finished jobs", file=sys.stderr)
        sys.stdout.flush()
        os._exit(1)  # Ray's handlers would take seconds.
