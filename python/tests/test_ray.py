import contextlib
import json
import os
import re
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil
import pytest

from patience_gym._cluster import task
from patience_gym._cluster.inputs import gather
from patience_gym._cluster.spread import loopback
from patience_gym._cluster.task import Inputs
from patience_gym._command import EXECUTABLE

COMMAND = Path(sys.executable).with_name("patience-ray")


@pytest.fixture(scope="module")
def cluster():
    with loopback():
        from ray.cluster_utils import Cluster

        node = {"num_cpus": 1, "resources": {"TPU": 0}}
        cluster = Cluster(True, head_node_args=node | {"include_dashboard": False})
        try:
            cluster.add_node(**node)
            assert cluster.address.startswith("127.0.0.1:")
            yield cluster
        finally:
            cluster.shutdown()


def run(*arguments, **environment):
    return subprocess.run(
        [COMMAND, *arguments],
        env=os.environ | environment,
        capture_output=True,
        text=True,
        timeout=200,
    )


def untimed(text):
    return [row | {"ms_per_episode": 0} for row in json.loads(text)["rows"]]


def jobs_on(node):
    raylet = psutil.Process(node.all_processes["raylet"][0].process.pid)
    try:
        return [child for child in raylet.children(recursive=True) if child.name() == "patience"]
    except psutil.NoSuchProcess:
        return []


def catch_job(node, driver):
    """Returns a job of the node, stopped before it has finished."""
    while driver.poll() is None:
        for job in jobs_on(node):
            job.suspend()
            return job
        time.sleep(0.02)
    pytest.fail(f"no job ran on the node: {driver.stderr.read()}")


# This comes before the cluster starts, so as to inherit none of its settings.
@pytest.mark.parametrize("cpus", [2, 0])
def test_solving_on_a_local_ray_even_with_under_one_cpu(patience, cpus):
    arguments = ["--game=thirty-nine-steps-mini", "--episodes=20", "--format=json"]
    done = run(
        "solve",
        *arguments,
        "--nodes=2000",
        "--shards=2",
        "--out=run",
        RAY_OVERRIDE_RESOURCES=json.dumps({"CPU": cpus}),
    )
    assert done.returncode == 0, done.stderr
    assert untimed(done.stdout) == untimed(
        patience("eval", *arguments, "--agent=solver:nodes=2000")
    )


def test_ctrl_c_leaves_no_process_of_a_local_ray():
    command = [COMMAND, "eval", "--agent=planner", "--split=validation", "--out=run"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as driver:
        names = []
        while driver.poll() is None and "patience" not in names:
            time.sleep(0.2)
            family = psutil.Process(driver.pid).children(recursive=True)
            with contextlib.suppress(psutil.NoSuchProcess):
                names = [child.name() for child in family]
        driver.send_signal(signal.SIGINT)
        assert "interrupted; --resume" in driver.stderr.readline()
    assert driver.returncode == 1
    _, alive = psutil.wait_procs(family, timeout=2)
    assert all(child.status() == psutil.STATUS_ZOMBIE for child in alive)


@pytest.mark.parametrize("loss", ["worker killed", "job terminated", "both terminated"])
def test_two_nodes_and_a_lost_job_give_the_single_process_table(cluster, patience, loss):
    # The deals are in a file that the nodes can have only by being sent it.
    Path("deals.jsonl").write_text(patience("deal", "--game=thieves-of-egypt", "--episodes=800"))
    arguments = ["eval", "--deals=deals.jsonl", "--agent=random", "--agent=heuristic"]
    arguments += ["--format=json"]
    ours = ["--address", cluster.address, "--shards=3", "--out=run"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([COMMAND, *arguments, *ours], **pipes) as driver:
        try:
            (second_node,) = cluster.worker_nodes
            # While the first node's job is held, the second must take the others.
            held = catch_job(cluster.head_node, driver)
            lost = catch_job(second_node, driver)
            scratch = Path(lost.exe()).parent
            if loss == "worker killed":
                lost.parent().kill()
            else:
                lost.resume()
                while lost.cpu_times().user < 0.05:  # until it catches the signal
                    time.sleep(0.005)
                for process in [lost, lost.parent()] if loss == "both terminated" else [lost]:
                    process.terminate()
            held.resume()
            table, errors = driver.communicate(timeout=200)
        finally:
            driver.kill()
    assert driver.returncode == 0, errors
    assert not lost.is_running() or lost.status() == psutil.STATUS_ZOMBIE
    assert untimed(table) == untimed(patience(*arguments))
    assert patience("eval", "run", "--format=json") == table
    assert not Path("run.shards").exists()
    assert scratch.parent == Path(tempfile.gettempdir()).resolve()
    assert not scratch.exists()


def test_training_over_configs_and_seeds(cluster, patience):
    config = "steps = 2000\nvalidation.episodes = 2\ntest.episodes = 0\nworkers = 1\n"
    Path("a.toml").write_text(config)
    Path("b.toml").write_text(config + 'game = "thirty-nine-steps-mini"\n')
    arguments = ["train", "--address", cluster.address, "--config=a.toml", "--config=b.toml"]
    assert run(*arguments, "--seeds=1", "--out=runs").returncode == 0
    assert "--resume continues" in run(*arguments, "--seeds=1-2", "--out=runs").stderr
    assert "2/2 done" in run(*arguments, "--seeds=1-2", "--out=runs", "--resume").stderr
    assert "other arguments" in run(*arguments, "--steps=9", "--out=runs", "--resume").stderr

    patience("train", "b.toml", "--seed=2", "--out=alone")
    models = {str(path.parent): path.read_bytes() for path in Path().rglob("model.safetensors")}
    assert models["alone"] == models["runs/b/seed-2"]
    assert len(set(models.values())) == 4


def test_a_sweep_gives_what_it_does_on_one_machine(cluster, patience):
    # Both the deals and the first model are files that the nodes must be sent.
    mini = "--game=thirty-nine-steps-mini"
    Path("deals.jsonl").write_text(patience("deal", mini, "--split=train", "--episodes=5"))
    tiny = ["--steps=1", "--episodes=0", "--set=validation.episodes=0", "--set=td.round_steps=99"]
    patience("train", mini, *tiny, "--out=first")
    Path("grid.toml").write_text(
        'game = "thirty-nine-steps-mini"\ndeals = "deals.jsonl"\ninit = "first"\nsteps = 600\n'
        "seeds = [0, 1]\ntd.round_steps = 200\nvalidation = { episodes = 3, count = 1 }\n"
        'test = { episodes = 4, agents = ["greedy"] }\n[sweep]\n"td.lambda" = [0.5, 0.9]\n'
    )
    done = run("sweep", "grid.toml", "--address", cluster.address, "--out=ray", "--format=json")
    assert done.returncode == 0, done.stderr
    assert "4/4 done" in done.stderr
    assert "0 of 4 runs to train" in done.stderr
    assert done.stdout == patience("sweep", "grid.toml", "--out=here", "--format=json")
    models = [path.relative_to("here") for path in Path("here").rglob("model.safetensors")]
    assert len(models) == 4
    for name in [*models, "table.tex"]:
        assert Path("ray", name).read_bytes() == Path("here", name).read_bytes()


def test_the_cluster_of_ray_address_takes_the_kernels_that_all_its_nodes_have(cluster, patience):
    if patience("kernels") == "portable\n":
        pytest.skip("this machine has only one kernel path")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PATIENCE_KERNEL", "portable")
        old = cluster.add_node(num_cpus=1, resources={"TPU": 0})
    arguments = ["eval", "--game=thirty-nine-steps-mini", "--agent=value", "--episodes=12"]
    try:
        done = run(*arguments, "--shards=6", "--out=run", RAY_ADDRESS=cluster.address)
    finally:
        cluster.remove_node(old)
    assert done.returncode == 0, done.stderr
    assert "every job takes those" in done.stderr
    assert json.loads(Path("run/manifest.json").read_text())["kernels"] == "portable"


def test_a_users_file_is_not_taken_for_our_note():
    Path("runs").mkdir()
    Path("runs/command.json").write_text("{}")
    assert "holds the work of other" in run("train", "--out=runs", "--resume").stderr
    assert Path("runs/command.json").read_text() == "{}"


def test_a_failed_job_gives_one_line(cluster):
    arguments = ["--steps=20000", "--set=td.rate=1", "--set=validation.episodes=0", "--out=run"]
    done = run("train", "--address", cluster.address, *arguments)
    assert done.returncode == 1
    assert re.fullmatch("patience-ray: seed 0: .* NaN.*\n", done.stderr)


def test_a_wrong_argument_is_refused_before_ray_starts():
    done = run("eval", "--address=nowhere:1", "--agent=gready", "--out=run")
    assert re.fullmatch('patience-ray: .*did you mean "greedy"\\?\n', done.stderr)


def test_a_sweeps_failed_run_stops_no_other(cluster):
    Path("grid.toml").write_text(
        'game = "thirty-nine-steps-mini"\nsteps = 20000\nvalidation = { episodes = 3, count = 1 }\n'
        'test = { episodes = 4, agents = ["greedy"] }\n[sweep]\n"td.rate" = [1, 0.002]\n'
    )
    done = run("sweep", "grid.toml", "--address", cluster.address, "--out=ray")
    here = [COMMAND.with_name("patience"), "sweep", "grid.toml", "--out=here"]
    want = subprocess.run(here, capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (1, want.stdout)
    assert "td.rate=1 is left out" in done.stdout
    assert "failed: td.rate-1/seed-0" in done.stderr
    assert "done: td.rate-0.002/seed-0" in done.stderr


def test_the_inputs_are_the_files_that_the_command_reads(patience, tmp_path):
    tiny = ["--steps=1", "--episodes=0", "--set=validation.episodes=0", "--set=td.round_steps=99"]
    patience("train", *tiny, "--out=runs/td")
    deals = patience("deal", "--game=thieves-of-egypt", "--split=validation")
    for name in ("a,b:c", "far.jsonl", "td/unrelated", "screened/unrelated", "wins"):
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_text(deals)
    Path("config").write_text(
        'algo = "td"\ndeals = { screened = 3, "a,b:c" = 1 }\n'
        f'validation = {{ by = "wins", episodes = 1, deals = "{tmp_path}/far.jsonl" }}\n',
        encoding="utf-16",
    )
    inputs = Inputs({}, {})
    agent = f'--set=test.agents=["planner:model={tmp_path}/runs/td,seed=1"]'
    arguments = gather(inputs, ["train", f"{tmp_path}/config", agent])
    assert arguments == ["train", "./config", agent.replace(f"{tmp_path}/", "")]
    assert set(inputs.files) == {"config", "a,b:c", "runs/td/model.safetensors"}
    assert set(inputs.hashes) == {f"{tmp_path}/far.jsonl"}

    Path("far.jsonl").write_text(deals * 2)
    outcome = task.run(EXECUTABLE.read_bytes(), inputs, arguments, 1, None)
    assert (outcome.status, "far.jsonl, or another" in outcome.stderr) == (1, True)
