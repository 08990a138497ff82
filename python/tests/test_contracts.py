"""What Gymnasium and Stable-Baselines3 expect of an environment."""

import os
import pickle
import re
import subprocess
from importlib import metadata
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from gymnasium.envs.registration import EnvSpec
from gymnasium.utils.env_checker import data_equivalence
from gymnasium.vector import AutoresetMode
from gymnasium.wrappers import TimeAwareObservation, TimeLimit

import patience_gym

THIEVES, STEPS = "Patience/ThievesOfEgypt-v0", "Patience/ThirtyNineSteps-v0"
DRAW, REDEAL = 0, 1
makers = pytest.mark.parametrize("make", [gymnasium.make, lambda i: gymnasium.make_vec(i, 3)])


def deals(env, n, **first):
    return [env.reset(**first)[0].tobytes()] + [env.reset()[0].tobytes() for _ in range(n - 1)]


@makers
@pytest.mark.parametrize("asked_first", [False, True])
def test_the_reported_seed_replays_an_unseeded_environment(make, asked_first):
    env = make(THIEVES)
    early = env.np_random_seed if asked_first else None
    played = deals(env, 3)
    assert early in (None, env.np_random_seed)
    assert deals(make(THIEVES), 3, seed=env.np_random_seed) == played


@makers
def test_seeds_beyond_64_bits_are_apart(make):
    env = make(THIEVES)
    assert len({deals(env, 1, seed=seed)[0] for seed in (0, 2**64, 2**65, 2**64 - 1)}) == 4


@makers
def test_an_assigned_generator_decides_the_next_deals(make):
    fresh, used, other = make(THIEVES), make(THIEVES), make(THIEVES)
    used.reset(seed=5)
    for env, seed in ((fresh, 1), (used, 1), (other, 2)):
        env.np_random = np.random.default_rng(seed)
    assert deals(fresh, 3) == deals(used, 3) != deals(other, 3)
    assert used.np_random_seed == -1


def test_without_shuffle_a_seed_only_picks_where_a_list_starts():
    first = deals(gymnasium.make(STEPS, deals="mined", shuffle=False), 5, seed=0)
    assert deals(gymnasium.make(STEPS, deals="mined", shuffle=False), 4, seed=1) == first[1:]


def test_seeds_on_a_list_are_independent():
    def order(seed, **options):
        return deals(gymnasium.make(STEPS, deals="mined", **options), 100, seed=seed)

    orders = [order(seed) for seed in range(4)]
    assert all(set(own) == set(order(1, shuffle=False)) for own in orders)
    assert len({deal for own in orders for deal in own[:25]}) > 55  # 68 are expected
    assert order(2, shuffle=True) == orders[2]


def length(env, action, most=2100):
    """Returns the steps to the episode's end. An early redeal is ignored, and counts."""
    env.reset(seed=1)
    return next((n for n in range(1, most) if np.any(env.step(action)[2:4])), None)


@pytest.mark.parametrize(
    ("options", "want"),
    [
        ({}, 1000),
        ({"max_episode_steps": 7}, 7),
        ({"max_episode_steps": 2000}, 2000),
        ({"max_episode_steps": -1}, None),
        ({"max_episode_steps": -1, "max_steps": 9}, 9),
        ({"max_episode_steps": 2000, "max_steps": 9}, 9),
        ({"max_steps": 1500}, 1500),
        ({"max_steps": 1500, "max_episode_steps": 1000}, 1000),
    ],
)
def test_the_step_limit_is_the_same_however_the_environment_is_made(options, want):
    env = gymnasium.make(THIEVES, **options)
    checked = gymnasium.make(THIEVES, disable_env_checker=False, **options)
    for each in (env, gymnasium.make(env.spec), pickle.loads(pickle.dumps(env)), checked):
        assert length(each, REDEAL) == each.spec.max_episode_steps == want
    assert length(patience_gym.PatienceEnv(**options), REDEAL) == want
    for mode in ("vector_entry_point", "sync"):
        envs = gymnasium.make_vec(THIEVES, 1, mode, **options)
        (spec,) = envs.get_attr("spec")
        assert length(envs, [REDEAL]) == spec.max_episode_steps == want
        assert length(gymnasium.make(spec), REDEAL) == want
        assert length(gymnasium.make_vec(envs.spec), [REDEAL]) == want


def test_a_limit_hides_none_of_the_calls():
    env = gymnasium.make(gymnasium.make(THIEVES, max_episode_steps=2).spec)
    env.reset(seed=1)
    assert env.resample(0).position() == env.clone().position() == env.position()
    assert [env.step(DRAW)[4]["end"] for _ in range(2)] == ["playing", "step-limit"]


@pytest.mark.parametrize(
    "entry_point",
    [
        "patience_gym:PatienceEnv",
        lambda **options: patience_gym.PatienceEnv(**options),
        lambda **options: gymnasium.make(THIEVES, **options),
    ],
)
@pytest.mark.parametrize(
    ("registered", "asked", "want"),
    [(None, 2000, 2000), (1500, None, 1500), (1500, 7, 7), (7, -1, None), (None, None, None)],
)
def test_the_limit_that_a_users_own_id_states_holds(entry_point, registered, asked, want):
    spec = EnvSpec("Mine-v0", entry_point, max_episode_steps=registered)
    env = gymnasium.make(spec, max_episode_steps=asked)
    assert length(env, REDEAL) == env.spec.max_episode_steps == want


def test_what_torchrl_asks():
    with pytest.raises(TypeError, match="unexpected keyword argument 'frameskip'"):
        gymnasium.make(THIEVES, frameskip=1)
    envs = gymnasium.make_vec(THIEVES, 2, autoreset_mode="Disabled")
    assert envs.autoreset_mode is AutoresetMode.DISABLED


@pytest.mark.parametrize(
    ("options", "limit"), [({}, 1000), ({"max_steps": 8}, 8), ({"max_episode_steps": 1200}, 1200)]
)
def test_time_aware_observation_ends_at_one(options, limit):
    env = TimeAwareObservation(gymnasium.make(THIEVES, **options), normalize_time=True)
    env.reset(seed=0)
    *_, (observation, _, _, truncated, info) = (env.step(REDEAL) for _ in range(limit))
    assert (observation[-1], truncated, info["end"]) == (1, True, "step-limit")


def test_is_success_at_every_end():
    env, agent = gymnasium.make(THIEVES), patience_gym.Agent("greedy")
    ends = {}
    for seed in range(8):
        _, info = env.reset(seed=seed)
        while info["end"] == "playing":
            *_, info = env.step(agent(env))
        ends[info["end"]] = info["is_success"]
    assert ends == {"won": True, "stalled": False}
    short = TimeLimit(env, 1)
    short.reset()
    assert short.step(DRAW)[4]["is_success"] is False


@pytest.mark.parametrize("mode", list(AutoresetMode))
def test_seed_lists_and_reset_masks_are_as_in_gymnasiums_vector(mode):
    ours = gymnasium.make_vec(THIEVES, 3, autoreset_mode=mode, max_steps=4)
    theirs = gymnasium.make_vec(THIEVES, 3, "sync", {"autoreset_mode": mode}, max_steps=4)
    for seed, mask, steps in [
        ([7, 2**70, 7], None, 2),
        (None, [False, True, False], 2),
        ([None, 1, 3], [True, False, True], 2 if mode is AutoresetMode.DISABLED else 11),
        ([None, None, 5], None, 1),
    ]:
        got, want = (
            envs.reset(seed=seed, options=mask and {"reset_mask": np.array(mask)})
            for envs in (ours, theirs)
        )
        assert np.array_equal(got[0], want[0])
        assert np.array_equal(got[1]["_steps"], want[1]["_steps"])
        assert ours.get_attr("np_random_seed") == theirs.get_attr("np_random_seed")
        for _ in range(steps):
            assert data_equivalence(ours.step([DRAW] * 3)[:4], theirs.step([DRAW] * 3)[:4])


def test_without_autoreset_a_slot_waits_for_its_reset():
    envs = gymnasium.make_vec(THIEVES, 2, autoreset_mode="Disabled", max_steps=1)
    second = {"reset_mask": np.array([False, True])}
    with pytest.raises(gymnasium.error.ResetNeeded, match="every slot"):
        envs.reset(options=second)
    start, _ = envs.reset(seed=3)
    envs.step([DRAW, DRAW])
    assert np.array_equal(envs.reset(seed=3, options=second)[0][1], start[1])
    assert envs.action_masks().any(axis=1).tolist() == [False, True]
    with pytest.raises(gymnasium.error.ResetNeeded):
        envs.step([DRAW, DRAW])
    with pytest.raises(ValueError, match="3 seeds are given for 2"):
        envs.reset(seed=[1, 2, 3])
    with pytest.raises(ValueError, match="reset_mask must be 2 bools"):
        envs.reset(options={"reset_mask": [0, 1]})


def test_call_and_get_attr_are_as_in_gymnasiums_vector():
    ours, theirs = (gymnasium.make_vec(THIEVES, 2, m, render_mode="ansi") for m in (None, "sync"))
    for envs in (ours, theirs):
        envs.reset(seed=[4, 5])
    for name in ("action_masks", "render", "render_mode", "layout", "action_space"):
        assert data_equivalence(ours.call(name), theirs.call(name), exact=True)
    with pytest.raises(AttributeError, match="no 'gravity'"):
        ours.get_attr("gravity")


def test_the_async_vector_works_with_its_defaults():
    plain = gymnasium.make_vec(THIEVES, 2, "sync", max_steps=30)
    envs = gymnasium.make_vec(THIEVES, 2, "async", max_steps=30)
    try:
        assert data_equivalence(envs.reset(seed=1), plain.reset(seed=1), exact=True)
        for _ in range(100):
            assert data_equivalence(envs.step([DRAW] * 2), plain.step([DRAW] * 2), exact=True)
    finally:
        envs.close()


@pytest.mark.skipif(os.uname().sysname != "Linux", reason="only Linux has glibc")
def test_the_wheels_tag_states_its_glibc():
    library = Path(patience_gym.__file__).with_name("libpatience.so")
    needs = subprocess.check_output(["readelf", "--version-info", library], text=True)
    newest = max(17, *map(int, re.findall(r"GLIBC_2\.(\d+)", needs)))
    assert f"-manylinux_2_{newest}_" in metadata.distribution("patience-gym").read_text("WHEEL")
