"""Other people's readers open what training writes."""

import csv
import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from safetensors import safe_open
from tensorboard.backend.event_processing import plugin_event_accumulator
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

SHIPPED = sorted((Path(__file__).parents[2] / "agents").rglob("*.safetensors"))


@pytest.fixture(scope="module", params=["td", "ppo"])
def run(request, patience, tmp_path_factory):
    folder = tmp_path_factory.mktemp(request.param)
    config = folder / "config.toml"
    config.write_text("steps = 20000\nworkers = 1\nvalidation.episodes = 5\ntest.episodes = 0\n")
    patience("train", config, "--algo", request.param, "--out", folder / "run")
    return folder / "run"


def check_model(path):
    with safe_open(path, framework="numpy") as model:
        tensors = [model.get_tensor(name) for name in model.keys()]  # noqa: SIM118
        assert all(np.isfinite(tensor).all() for tensor in tensors)
        assert any(tensor.any() for tensor in tensors)
        return model.metadata()


def test_safetensors_opens_a_trained_model(run):
    assert "thieves-of-egypt" in json.dumps(check_model(run / "model.safetensors"))


@pytest.mark.parametrize("path", SHIPPED, ids=lambda path: path.name)
def test_safetensors_opens_a_shipped_model(path):
    assert check_model(path)


def test_tensorboard_reads_the_metrics(run):
    events = EventAccumulator(str(run)).Reload()
    with (run / "metrics.csv").open() as file:
        rows = [row for row in csv.DictReader(file) if row["val_cards"]]
    (tag,) = (tag for tag in events.Tags()["scalars"] if "val" in tag and "cards" in tag)
    assert rows
    assert [event.step for event in events.Scalars(tag)] == [int(row["steps"]) for row in rows]
    assert [event.value for event in events.Scalars(tag)] == pytest.approx(
        [float(row["val_cards"]) for row in rows]
    )


def test_a_board_that_is_open_follows_a_resumed_run(patience):
    Path("config.toml").write_text(
        "workers = 1\ntd.round_steps = 300\nvalidation.episodes = 0\ntest.episodes = 0\n"
    )
    train = ["train", "config.toml", "--out=run", "--resume"]
    patience(*train, "--steps=3000")
    board = plugin_event_accumulator.EventAccumulator("run").Reload()  # the server's reader
    # Going back to this checkpoint is what a kill does: rows were logged after it.
    shutil.copytree("run", "early", ignore=shutil.ignore_patterns("events.*"))
    patience(*train, "--steps=30000")
    board.Reload()
    shutil.copytree("early", "run", dirs_exist_ok=True)
    patience(*train, "--steps=9000")

    with Path("run/metrics.csv").open() as file:
        steps = [int(row["steps"]) for row in csv.DictReader(file)]
    assert steps[-1] >= 9000
    assert [event.step for event in board.Reload().Tensors("rate")] == steps
    assert [event.step for event in EventAccumulator("run").Reload().Scalars("rate")] == steps
