import copy
import json
import pickle

import gymnasium
import numpy as np
import pytest

import patience_gym
from patience_gym import PatienceEnv, PatienceVectorEnv


def play(env, steps, seed=0):
    """Plays random moves, and yields each observation."""
    rng = np.random.default_rng(seed)
    for _ in range(steps):
        if not env.action_masks().any():
            env.reset()
        yield env.step(rng.choice(np.flatnonzero(env.action_masks())))[0]


def decode(observation, layout):
    def names(values):
        return [layout.card_names[value] for value in values if value]

    piles = observation[layout.tableau].reshape(layout.num_piles, -1)
    return {
        "tableau": [names(pile[::-1]) for pile in piles],
        "waste": names(observation[layout.waste][::-1]),
        "stock": names(observation[layout.stock]),
        "unseen": sorted(names(observation[layout.unseen])),
        "foundations": [
            names(range(top - top % 16 + 1, top + 1)) for top in observation[layout.foundations]
        ],
        "redeals_left": observation[layout.redeals_left].item(),
    }


@pytest.mark.parametrize("name", patience_gym.GAMES)
def test_the_observation_decodes_to_the_position(name):
    env = gymnasium.make(name, observation="cards")
    env.reset(seed=3)
    for observation in play(env, 400):
        assert observation in env.observation_space
        assert decode(observation, env.cards_layout) == env.position()


def test_the_position_is_the_deal_less_the_order_of_its_stock(patience):
    record = json.loads(
        patience("deal", "--game=thieves-of-egypt", "--split=train", "--episodes=1")
    )
    env = PatienceEnv()
    with pytest.raises(gymnasium.error.ResetNeeded):
        env.position()
    env.reset(options={"deal": record})
    assert env.position() == {
        "tableau": record["tableau"],
        "waste": [],
        "stock": [],
        "unseen": sorted(record["stock"]),
        "foundations": [[]] * 8,
        "redeals_left": 1,
    }
    for action in [0] * len(record["stock"]) + [1]:
        env.step(action)
    assert (env.position()["stock"], env.position()["unseen"]) == (record["stock"], [])


@pytest.mark.parametrize("observation", ["cards", "cards_dict", "buried"])
@pytest.mark.parametrize("mode", ["NextStep", "SameStep"])
def test_the_vector_shows_what_single_environments_do(observation, mode):
    options = {"game": "thirty-nine-steps", "observation": observation, "max_steps": 5}
    ours = PatienceVectorEnv(3, autoreset_mode=mode, **options)
    theirs = gymnasium.vector.SyncVectorEnv(
        [lambda: PatienceEnv(**options)] * 3, autoreset_mode=mode
    )
    assert ours.observation_space == theirs.observation_space
    np.testing.assert_equal(ours.reset(seed=[1, 2, 3])[0], theirs.reset(seed=[1, 2, 3])[0])
    finals = 0
    for _ in range(20):
        actions = ours.action_masks().argmax(1)
        (got, *_, infos), (want, *_, wanted) = ours.step(actions), theirs.step(actions)
        if observation == "cards_dict":  # The masks differ where a slot awaits its reset.
            got, want = got["observation"], want["observation"]
        np.testing.assert_equal(got, want)
        assert ours.call("position") == theirs.call("position")
        if "final_obs" in wanted:
            finals += 1
            np.testing.assert_equal(list(infos["final_obs"]), list(wanted["final_obs"]))
    assert (finals > 0) == (mode == "SameStep")


def drawn(env):
    env = env.clone()
    while env.position()["unseen"]:
        env.step(0)
    return env.position()["waste"]


def test_a_resample_depends_on_its_seed_and_on_what_the_player_knows(patience):
    record = json.loads(
        patience("deal", "--game=thieves-of-egypt", "--split=train", "--episodes=1")
    )
    other = record | {"stock": record["stock"][:3] + record["stock"][:2:-1]}
    envs = [PatienceEnv(mask="legal", observation="cards") for _ in range(2)]
    for seed, (env, deal) in enumerate(zip(envs, (record, other), strict=True)):
        env.reset(seed=10 + seed, options={"deal": deal})
        for _ in range(3):
            env.step(0)
    twins = [env.resample(5) for env in envs]
    assert twins[0].position() == envs[0].position()
    assert drawn(envs[0]) == record["stock"]
    assert drawn(twins[0]) == drawn(twins[1]) == drawn(pickle.loads(pickle.dumps(twins[0])))
    assert len({tuple(drawn(env)) for env in (*envs, twins[0], envs[0].resample(6))}) == 4
    assert twins[0].step(0)[4]["steps"] == 4
    # Nor does it keep the seed of the deals.
    assert twins[0].np_random_seed == 5
    np.testing.assert_equal(twins[0].reset()[0], envs[1].reset(seed=5)[0])


def test_a_resample_needs_a_seed_and_an_episode():
    env = PatienceEnv()
    with pytest.raises(gymnasium.error.ResetNeeded):
        env.resample(0)
    env.reset()
    with pytest.raises(TypeError):
        env.resample(None)
    with pytest.raises(gymnasium.error.Error, match="Seed"):
        env.resample(-1)


def test_a_deep_copy_knows_no_more_than_the_player(patience):
    record = json.loads(patience("deal", "--game=thieves-of-egypt", "--split=train"))
    envs = [PatienceEnv(mask="legal") for _ in range(2)]
    for env, stock in zip(envs, (record["stock"], record["stock"][::-1]), strict=True):
        env.reset(seed=1, options={"deal": record | {"stock": stock}})
    twin = copy.deepcopy(envs[0])
    assert twin.position() == envs[0].position()
    assert drawn(twin) == drawn(copy.deepcopy(envs[1])) != record["stock"]
    assert drawn(envs[0].clone()) == drawn(pickle.loads(pickle.dumps(envs[0]))) == record["stock"]
    for sample in (twin, envs[0].resample(3), pickle.loads(pickle.dumps(envs[0].resample(3)))):
        sample.step(0)
        assert drawn(copy.deepcopy(sample)) == drawn(sample)
    np.testing.assert_equal(twin.reset()[0], envs[0].reset()[0])
    assert drawn(copy.deepcopy(twin)) != drawn(twin)


def test_nor_does_a_deep_copy_of_a_vector():
    envs = gymnasium.make_vec("Patience/ThievesOfEgypt-v0", 40, observation="cards")
    envs.reset(seed=0)
    guess, exact, real = (
        each.step([0] * 40)[0] for each in (copy.deepcopy(envs), envs.clone(), envs)
    )
    assert (guess == real).all(axis=1).sum() < 8
    assert np.array_equal(exact, real)
