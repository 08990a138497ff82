import pickle

import gymnasium
import numpy as np
import pytest

import patience_gym

THIEVES = "Patience/ThievesOfEgypt-v0"


def midgame(**options):
    env = gymnasium.make(THIEVES, mask="legal", render_mode="ansi", **options)
    _, info = env.reset(seed=3)
    agent = patience_gym.Agent("heuristic")
    while info["cards"] < 5:
        observation, *_, info = env.step(agent(env))
    return env, observation, info


def stock_of(env):
    twin, cards = env.clone(), []
    while twin.position()["unseen"]:
        twin.step(0)
        cards.append(twin.position()["waste"][-1])
    return cards


@pytest.mark.parametrize("actions", ["ordinary", "macro"])
def test_an_episode_begins_at_a_position_or_its_board(actions):
    source, observation, info = midgame(actions=actions)
    position = source.position()
    env = gymnasium.make(THIEVES, mask="legal", actions=actions)
    short = {key: value for key, value in position.items() if key != "unseen"}
    for given in position, short, source.render(), {"game": "thieves-of-egypt", **position}:
        begun, at = env.reset(seed=1, options={"position": given})
        assert env.position() == position
        assert np.array_equal(begun, observation)
        assert np.array_equal(at["action_mask"], info["action_mask"])
        assert (at["cards"], at["steps"], at["return"]) == (info["cards"], 0, 0)
    verdict, line = patience_gym.solve(env, thoughtful=True)
    assert verdict == "winnable"
    for action in line:
        *_, end = env.step(action)
    assert end["end"] == "won"
    assert end["return"] == pytest.approx(1 - info["cards"] / 104)


def test_the_seed_orders_the_unseen_cards():
    source, *_ = midgame()
    options = {"position": source.position()}
    env = gymnasium.make(THIEVES, mask="legal")
    orders = []
    for seed in 1, None, 2, 1, None:
        env.reset(seed=seed, options=options)
        orders.append(stock_of(env))
    assert orders[:2] == orders[3:]
    assert len({tuple(order) for order in [*orders, stock_of(source)]}) == 4
    assert stock_of(pickle.loads(pickle.dumps(env))) == orders[-1]


def test_each_slot_of_a_vector_has_its_own_order():
    position = midgame()[0].position()
    envs = gymnasium.make_vec(THIEVES, num_envs=8, mask="legal")
    envs.reset(seed=1, options={"position": position})
    assert list(envs.call("position")) == [position] * 8
    envs.step(np.zeros(8, int))
    assert len({p["waste"][-1] for p in envs.call("position")}) > 1


def test_a_refused_position_changes_nothing():
    env, *_ = midgame()
    before = env.position()
    card = before["tableau"][5][0]
    wrong = {**before, "waste": [card, card, *before["waste"]]}
    won = "home KC KC KD KD KH KH KS KS\n" + "-\n" * 10
    for options, message in [
        ({"position": wrong}, f"extra {card}"),
        ({"position": won}, "won already"),
        ({"position": None}, "holds no board"),
        ({"position": before, "deal": "pysol:1"}, "does not go with"),
    ]:
        with pytest.raises(ValueError, match=message):
            env.reset(seed=5, options=options)
        assert env.position() == before
