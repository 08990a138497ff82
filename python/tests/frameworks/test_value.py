import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import torch

import patience_gym
from patience_gym import Agent, PatienceVectorEnv, Tree, ValueNetwork
from patience_gym.pytorch import GroupBag, load_value, save

ROOT = Path(__file__).parents[3]
STEPS = "thirty-nine-steps"


def some_nodes(game, observation):
    """Returns a tree, and the nodes along a line of good play from each of its roots."""
    deals = "winnable:easy" if game == STEPS else "screened"
    envs = PatienceVectorEnv(12, game=game, deals=deals, thoughtful=True)
    envs.reset(seed=1)
    tree, network = Tree(envs, observation, ways=2), ValueNetwork(game)
    found, nodes = [tree.roots], tree.roots
    while len(children := tree.expand(nodes)):
        order = np.lexsort((-network.scores(tree, children.nodes), children.parents))
        nodes = children.nodes[order[np.unique(children.parents[order], return_index=True)[1]]]
        found.append(children.nodes)
    return tree, tree.observe(np.concatenate(found))


def assert_scores_as_in_go(module, game, model=None):
    tree, nodes = some_nodes(game, module.observation)
    want = ValueNetwork(game, model).scores(tree, nodes.nodes)
    assert nodes.won.any()
    assert want.std() > 0.02
    with torch.no_grad():
        np.testing.assert_allclose(module(nodes.observations), want, atol=0.01)
    np.testing.assert_allclose(module(nodes.observations).detach(), want, atol=0.01)


@pytest.mark.parametrize("game", patience_gym.GAMES.values())
def test_a_shipped_network_scores_as_it_does_in_go(game):
    assert_scores_as_in_go(load_value(game), game)


@pytest.mark.parametrize("algo", ["search", "td"])
def test_a_fine_tuned_network_is_saved_with_its_ancestry_and_its_deals(patience, algo):
    settings = ["--steps=20000", "--episodes=0", "--set=validation.episodes=0", "--pool=3"]
    patience("train", f"--game={STEPS}", f"--algo={algo}", *settings, "--out=run")
    module = load_value(STEPS, "run")
    assert_scores_as_in_go(module, STEPS, "run")
    _, nodes = some_nodes(STEPS, module.observation)
    before, optimizer = module(nodes.observations).mean(), torch.optim.Adam(module.parameters())
    for _ in range(10):
        optimizer.zero_grad()
        (-module(nodes.observations[::7]).mean()).backward()
        optimizer.step()
    assert module(nodes.observations).mean() > before + 0.02
    module.trained_on.append({"episodes": 5})
    for _ in range(2):  # the second time, over a file that has been read
        save(module, "tuned.safetensors")
        assert_scores_as_in_go(module, STEPS, "tuned.safetensors")

    save(load_value(STEPS, "tuned.safetensors"), "grandchild.safetensors")
    agent = "--agent=planner:budget=1,model=grandchild.safetensors"
    table = patience("eval", f"--game={STEPS}", agent, "--split=train", "--episodes=9")
    assert "was trained on 5 of these 9" in " ".join(table.split())
    assert "started from the weights of tuned.safetensors" in " ".join(table.split())
    patience("train", "--init=grandchild.safetensors", *settings[:3], "--out=on")


def test_what_go_could_not_play_is_not_saved():
    for weight, message in ((float("nan"), "holds NaN"), (100, "integers")):
        module = load_value(STEPS)
        with torch.no_grad():
            module.first.weight[0, 0] = weight
        with pytest.raises(ValueError, match=message):
            save(module, "bad.safetensors")
    with pytest.raises(TypeError, match="network=module"):
        save(torch.nn.Linear(1, 1), "bad.safetensors")
    assert not list(Path().iterdir())
    with pytest.raises(ValueError, match="not by search or td"):
        load_value(STEPS, ROOT / "agents" / "models" / "ppo" / f"{STEPS}.safetensors")
    with pytest.raises(ValueError, match='observation="features"'):
        load_value(STEPS)(np.zeros((2, 269), np.uint8))


def test_the_planner_wins_with_the_module_what_it_does_with_its_own():
    deals = {"deals": "screened", "split": "validation", "episodes": 16}
    own = patience_gym.evaluate(Agent("planner:budget=20"), STEPS, **deals)
    guided = patience_gym.evaluate(Agent("planner:budget=20", load_value(STEPS)), STEPS, **deals)
    assert guided.wins >= own.wins - 2 >= 4


def test_value_offers_a_network_its_own_number_of_ways():
    module, deals = load_value(STEPS), {"deals": "screened", "split": "validation", "episodes": 4}
    steps = set()
    for module.ways in (0, 1):
        steps.add(patience_gym.evaluate(Agent("value", module), STEPS, **deals).mean_steps)
    assert len(steps) == 2


def test_a_group_bag_adds_up_each_group():
    envs = PatienceVectorEnv(3, observation="features")
    observations, _ = envs.reset(seed=0)
    layout = envs.features_layout
    bag = GroupBag(layout, 4)
    want = torch.zeros(3, layout.kinds, 4)
    for i, row in enumerate(observations):
        row = row[2 : row.tolist().index(layout.end)]
        for group in np.split(row, np.flatnonzero(row < layout.end)[1:]):
            want[i, group[0] - layout.group] += bag.weight[group].sum(0).relu()
    torch.testing.assert_close(bag(torch.from_numpy(observations)), want.flatten(1))
    assert bag(torch.from_numpy(observations[:0])).shape == (0, 4 * layout.kinds)


@pytest.mark.parametrize("observation", ["features", "cards"])
def test_the_example_runs(observation):
    settings = [f"--observation={observation}", "--minutes=0.05", "--episodes=10"]
    example = [sys.executable, ROOT / "python" / "examples" / "value.py", "--split=validation"]
    printed = subprocess.check_output([*example, *settings], text=True)
    assert "value (own network)" in printed
    assert "planner (own network)" in printed


def test_every_door_gives_the_wins_of_value():
    example = [sys.executable, ROOT / "python" / "examples" / "doors.py", "--split=validation"]
    printed = subprocess.check_output([*example, "--episodes=8", "--rounds=1"], text=True)
    value, macro, tree = (line.split(": ")[1].split()[0] for line in printed.splitlines()[:3])
    assert value == macro == tree != "0.0%"
    assert printed.count("x choices") == 4
