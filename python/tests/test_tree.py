import gc
import resource

import numpy as np
import pytest

import patience_gym
from patience_gym import Agent, PatienceEnv, PatienceVectorEnv, Tree, ValueNetwork

STEPS = "thirty-nine-steps"
DEALS = {"deals": "screened", "split": "validation"}


def started(game=STEPS, seed=0, **options):
    env = PatienceEnv(game=game, mask="legal", observation="cards", on_illegal="raise", **options)
    env.reset(seed=seed)
    return env


@pytest.mark.parametrize("game", patience_gym.GAMES.values())
def test_the_best_line_is_the_game_that_value_plays(game):
    network, wins = ValueNetwork(game), 0
    for index in range(6):
        env = started(game)
        _, info = env.reset(options={"deal": f"screened/validation/0/{index}"})
        while info["end"] == "playing":
            tree = Tree(env, ways=network.ways)
            node = root = tree.roots[0]
            while len(children := tree.expand([node])):
                best = network.scores(tree, children.nodes).argmax()
                node, shown = children.nodes[best], children.observations[best]
            if node == root:
                break
            for action in tree.line(node):
                observation, *_, info = env.step(action)
            assert tree.observe(node).blind[0] or (observation == shown).all()
        wins += info["is_success"]
    assert abs(wins - patience_gym.evaluate(Agent("value"), game, **DEALS, episodes=6).wins) <= 1


def test_a_vector_has_a_root_for_each_slot():
    envs = PatienceVectorEnv(5, game=STEPS, observation="features", **DEALS)
    observations, _ = envs.reset(seed=1)
    tree = Tree(envs, "features")
    np.testing.assert_array_equal(tree.observe(tree.roots).observations, observations)
    children = tree.expand(tree.roots)
    assert set(children.parents) == set(range(5))
    assert len(tree) == 5 + len(children)
    envs.close()
    again = tree.expand([3])
    np.testing.assert_array_equal(again.nodes, children.nodes[children.parents == 3])
    assert tree.expand([]).observations.shape == (0, observations.shape[1])
    assert tree.line(0) == []


def test_bad_input_is_refused_and_changes_nothing():
    tree = Tree(started(**DEALS), max_nodes=50)
    level = tree.expand(tree.roots).nodes
    size = len(tree)
    with pytest.raises(patience_gym.TreeFullError, match="50 nodes"):
        tree.expand(np.tile(level, 50))
    for nodes in ([-1], [size], np.array([2**63], np.uint64)):
        with pytest.raises(ValueError, match="no node"):
            tree.expand(nodes)
    for nodes in ([0.5], [[0]], [True]):
        with pytest.raises(TypeError, match="row of integers"):
            tree.expand(nodes)
    with pytest.raises(ValueError, match="network is for thieves"):
        ValueNetwork().scores(tree, level)
    assert len(tree) == size
    tree.close()
    with pytest.raises(patience_gym.ClosedError):
        tree.expand([0])
    for options in ({"observation": "dict"}, {"observation": "x"}, {"max_nodes": 0}, {"ways": -1}):
        with pytest.raises(ValueError, match=next(iter(options))):
            Tree(started(), **options)


def test_trees_that_are_dropped_are_freed():
    envs = PatienceVectorEnv(2000, game="thieves-of-egypt")
    envs.reset(seed=0)

    def peak_after(trees):
        for _ in range(trees):  # each holds over 10 MB
            tree = Tree(envs)
            tree.expand(tree.expand(tree.roots).nodes)
        gc.collect()
        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024

    settled = peak_after(10)
    assert peak_after(60) < settled + 150


def cards_home(env):
    section = env.cards_layout.foundations
    return lambda observations: (observations[:, section] % 16).sum(1)


def test_any_callable_guides_the_searches_across_games():
    envs = PatienceVectorEnv(40, game=f"{STEPS}-mini", mask="legal", **DEALS)
    sizes, score = [], cards_home(envs)

    def network(observations):
        sizes.append(len(observations))
        return score(observations)[:, None]

    agent, wins = Agent("planner:budget=5", network=network), 0
    _, infos = envs.reset(seed=0)
    while infos["steps"].max() < 60:
        *_, infos = envs.step(agent(envs))
        wins += infos["is_success"].sum()
    assert wins > 0
    assert sizes[0] > 60

    env = started(f"{STEPS}-mini", **DEALS)
    sizes.clear()
    assert patience_gym.solve(env, network=network).verdict == "winnable"
    assert sizes


def test_an_agent_is_evaluated_as_on_the_command_line(patience):
    flags = ["--deals=screened", "--split=validation", "--episodes=20", f"--game={STEPS}-stock"]
    patience("eval", *flags, "--agent=random:seed=3", "--out=go")
    patience_gym.evaluate(Agent("random:seed=3"), f"{STEPS}-stock", **DEALS, episodes=20, out="py")
    go, python = (patience_gym.load_games(run, observation="cards") for run in ("go", "py"))
    np.testing.assert_array_equal(go.actions, python.actions)


def test_a_network_reads_what_it_says():
    seen = []

    def network(observations):
        seen.append(observations.dtype)
        return np.zeros(len(observations))

    Agent("value", network=network)(started(**DEALS))
    assert seen[-1] == np.uint8
    network.observation = "features"
    Agent("value", network=network)(started(**DEALS))
    assert seen[-1] == np.int32
    Agent("value", network=network, observation="dense")(started(**DEALS))
    assert seen[-1] == np.float32


@pytest.mark.parametrize("spec", ["value", "planner"])
@pytest.mark.parametrize(
    ("network", "error", "message"),
    [
        (lambda o: 1 / 0, ZeroDivisionError, "by zero"),
        (lambda o: np.full(len(o), np.nan), ValueError, "NaN"),
        (lambda o: np.zeros(len(o) + 1), ValueError, "shape"),
        (lambda o: np.zeros((len(o), 3)), ValueError, "shape"),
        (lambda o: None, TypeError, "array of numbers"),
    ],
)
def test_a_bad_network_is_an_error_and_no_lost_game(spec, network, error, message):
    env, failing = started(**DEALS), [True]
    good = cards_home(env)
    agent = Agent(spec, network=lambda o: network(o) if failing else good(o))
    with pytest.raises(error, match=message):
        agent(env)
    with pytest.raises(error, match=message):
        patience_gym.evaluate(agent, STEPS, **DEALS, episodes=40)
    with pytest.raises(error, match=message):
        patience_gym.solve(env, network=network)
    failing.clear()
    assert env.action_masks()[agent(env)]


def test_only_the_searches_take_a_network():
    with pytest.raises(ValueError, match="takes no network"):
        Agent("greedy", network=len)(started())
    with pytest.raises(TypeError, match="callable"):
        Agent("value", network="runs/mine")
    with pytest.raises(ValueError, match="no network"):
        Agent("value", observation="cards")
