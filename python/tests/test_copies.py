"""A copy makes its spaces and generator on demand, which must not show."""

import copy
import pickle

import gymnasium
import numpy as np
import pytest

import patience_gym

THIEVES = "Patience/ThievesOfEgypt-v0"


def draws(env):
    return (
        env.np_random.random(3).tolist(),
        [int(env.action_space.sample()) for _ in range(5)],
        env.np_random_seed,
    )


@pytest.mark.parametrize("observation", ["tensor", "cards_dict"])
@pytest.mark.parametrize("used", [False, True])
def test_a_copy_draws_what_the_original_would_have_when_it_was_made(observation, used):
    env = gymnasium.make(THIEVES, observation=observation)
    env.reset(seed=3)
    env.action_space.seed(4)
    if used:
        draws(env)
    twins = [copy.deepcopy(env), env.clone(), copy.deepcopy(copy.deepcopy(env))]
    twins.append(pickle.loads(pickle.dumps(env.clone())))
    want = draws(env)
    for twin in twins:
        assert draws(twin) == want
        assert twin.observation_space == env.observation_space
        assert twin.observation_space is not env.observation_space


def test_a_pickle_names_none_of_the_helpers():
    env = gymnasium.make(THIEVES)
    env.reset(seed=3)
    for each in (env, env.clone(), env.resample(1)):
        assert b"_later" not in pickle.dumps(each)


def test_a_seed_gives_gymnasiums_own_generator():
    env = gymnasium.make(THIEVES)
    for seed in (3, 2**70):
        env.reset(seed=seed)
        assert env.np_random_seed == seed
        assert env.np_random.random() == np.random.default_rng(seed).random()


def test_a_resample_of_resamples_has_only_its_own_seed():
    env = gymnasium.make(THIEVES)
    env.reset(seed=3)
    deep = env
    for seed in range(2000):
        deep = deep.resample(seed)
    assert draws(deep) == draws(env.resample(1999))


def test_a_deep_copy_has_its_own_copy_of_a_users_attribute():
    env = gymnasium.make(THIEVES)
    env.notes, env.itself = [1], env
    twin = copy.deepcopy(env)
    twin.notes.append(2)
    assert (env.notes, twin.notes) == ([1], [1, 2])
    assert twin.itself is twin


def test_an_agent_plays_alike_when_it_is_asked_quickly():
    env, agent = gymnasium.make(THIEVES, mask="legal"), patience_gym.Agent("value")
    vector = gymnasium.make_vec(THIEVES, 2, mask="legal")
    _, info = env.reset(seed=1)
    vector.reset(seed=[1, 1])
    while info["end"] == "playing":
        action, actions = agent(env), agent(vector)
        assert actions.tolist() == [action, action]
        info = env.step(action)[4]
        vector.step(actions)
    assert info["steps"] > 50
    assert agent(env) == patience_gym.CONCEDE
