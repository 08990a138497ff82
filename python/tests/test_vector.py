import copy
import pickle

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import data_equivalence
from gymnasium.vector import AutoresetMode
from gymnasium.wrappers.vector import DictInfoToList, RecordEpisodeStatistics

import patience_gym

MINI = "Patience/ThirtyNineStepsMini-v0"
THIEVES = "Patience/ThievesOfEgypt-v0"
both_modes = pytest.mark.parametrize("mode", [AutoresetMode.NEXT_STEP, AutoresetMode.SAME_STEP])


def last_allowed(envs):
    masks = envs.unwrapped.action_masks()
    assert masks.any(axis=1).all()
    return masks.shape[1] - 1 - masks[:, ::-1].argmax(axis=1)


def play(envs, steps):
    return [envs.step(last_allowed(envs)) for _ in range(steps)]


@both_modes
@pytest.mark.parametrize("observation", ["tensor", "dict"])
def test_equals_gymnasiums_own_vector(mode, observation):
    options = {"max_steps": 9, "observation": observation}
    ours = gymnasium.make_vec(MINI, 1, autoreset_mode=mode, **options)
    theirs = gymnasium.make_vec(MINI, 1, "sync", {"autoreset_mode": mode}, **options)
    assert isinstance(ours, patience_gym.PatienceVectorEnv)
    assert ours.metadata["autoreset_mode"] is mode
    assert (ours.observation_space, ours.action_space) == (
        theirs.observation_space,
        theirs.action_space,
    )
    assert data_equivalence(ours.reset(seed=3), theirs.reset(seed=3), exact=True)
    for _ in range(100):
        actions = last_allowed(ours)
        got, want = ours.step(actions), theirs.step(actions)
        if mode is AutoresetMode.NEXT_STEP and (got[2] | got[3]).any():
            # Ours offers an action for the step that resets, so that no mask is empty.
            want[4]["action_mask"][0, patience_gym.CONCEDE] = 1
            if observation == "dict":
                want[0]["action_mask"][0, patience_gym.CONCEDE] = 1
        assert data_equivalence(got, want, exact=True)


@pytest.mark.parametrize("env_id", patience_gym.GAMES)
def test_episode_statistics_agree(env_id):
    # DictInfoToList cannot go around this wrapper before Gymnasium 1.2.2, whatever the environment.
    envs = RecordEpisodeStatistics(gymnasium.make_vec(env_id, 8, max_steps=40))
    envs.reset(seed=0)
    ends = [(info, info["end"] != "playing") for *_, info in play(envs, 130) if "episode" in info]
    assert sum(ended.sum() for _, ended in ends) >= 24
    for info, ended in ends:
        assert np.array_equal(info["_episode"], ended)
        assert np.array_equal(info["episode"]["l"][ended], info["steps"][ended])
        assert np.array_equal(info["episode"]["r"][ended], info["return"][ended])

    listed = DictInfoToList(envs.unwrapped)
    assert [info["steps"] for info in listed.reset()[1]] == [0] * 8


@both_modes
def test_pickle_and_workers_change_nothing(mode):
    envs, other = (
        gymnasium.make_vec(MINI, 70, autoreset_mode=mode, workers=workers) for workers in (1, 2)
    )
    assert data_equivalence(envs.reset(seed=1), other.reset(seed=1), exact=True)
    assert data_equivalence(play(envs, 10), play(other, 10), exact=True)
    restored = pickle.loads(pickle.dumps(envs))
    assert data_equivalence(play(envs, 20), play(restored, 20), exact=True)


@pytest.mark.parametrize("copies", [True, False])
def test_arrays_are_overwritten_only_on_request(copies):
    envs = gymnasium.make_vec(THIEVES, 4, copy=copies)
    envs.reset(seed=0)
    (first,) = play(envs, 1)
    kept = copy.deepcopy(first)
    play(envs, 5)
    assert data_equivalence(first, kept, exact=True) == copies


def test_refused_steps_move_no_slot():
    envs = gymnasium.make_vec(THIEVES, 2, on_illegal="raise", render_mode="ansi")
    envs.reset(seed=0)
    before = envs.render()
    for actions, error, message in [
        ([0], ValueError, r"shape \(2,\), not \(1,\)"),
        ([[0], [0]], ValueError, "shape"),
        (np.zeros(2), TypeError, "integers, not float64"),
        ([0, 1], patience_gym.IllegalActionError, "environment 1: illegal action 1"),
    ]:
        with pytest.raises(error, match=message):
            envs.step(actions)
    assert envs.render() == before
    assert envs.step(np.zeros(4, np.uint8)[::2])[4]["steps"].tolist() == [1, 1]
    envs.close()
    with pytest.raises(patience_gym.ClosedError):
        envs.step([0, 0])


def test_too_many_environments_are_refused_at_once():
    with pytest.raises(ValueError, match="from 1 to 65536"):
        gymnasium.make_vec(THIEVES, 10**9)


def test_what_a_step_returns_is_the_callers_to_keep_and_to_change():
    envs = gymnasium.make_vec("patience_gym:Patience/ThievesOfEgypt-v0", 4, observation="cards")
    _, info = envs.reset(seed=0)
    observations, *_, info = envs.step(info["action_mask"].argmax(1))
    kept = copy.deepcopy((observations, info))
    later = envs.step(info["action_mask"].argmax(1))[4]
    np.testing.assert_equal((observations, info), kept)
    masks = later["action_mask"].copy()
    later["action_mask"][:] = 0
    assert masks.any()
    assert np.array_equal(envs.unwrapped.action_masks(), masks)
