import pickle

import numpy as np
import pytest
from gymnasium.wrappers import TransformReward
from stable_baselines3 import PPO
from stable_baselines3.common.evaluation import evaluate_policy
from stable_baselines3.common.monitor import Monitor
from stable_baselines3.common.vec_env import DummyVecEnv, VecNormalize

from patience_gym import PatienceEnv
from patience_gym.sb3 import PatienceVecEnv


def masks_of(envs):
    """Asks as sb3-contrib's MaskablePPO does."""
    assert envs.has_attr("action_masks")
    return np.stack(envs.env_method("action_masks"))


def both(n, **options):
    return PatienceVecEnv(n, **options), DummyVecEnv([lambda: Monitor(PatienceEnv(**options))] * n)


def untimed(result):
    for info in result[3]:
        info.get("episode", {}).pop("t", None)
    return result


@pytest.mark.parametrize(
    "options",
    [
        *({"observation": name} for name in ("tensor", "buried", "cards", "cards_dict")),
        {"observation": "features", "actions": "macro", "max_steps": 9},
    ],
    ids=str,
)
def test_it_is_what_a_dummy_vec_env_makes_of_its_environments(options):
    game, same = "thirty-nine-steps-mini", np.testing.assert_equal
    ours, theirs = both(3, game=game, pool=50, **{"max_steps": 14} | options)
    assert ours.seed(4) == theirs.seed(4) == [4, 5, 6]
    same(ours.reset(), theirs.reset())
    rng, cuts, kept = np.random.default_rng(0), set(), []
    for step in range(200):
        same(masks_of(ours), masks_of(theirs))
        same(ours.reset_infos, theirs.reset_infos)
        actions = np.array([rng.choice(np.flatnonzero(mask)) for mask in masks_of(ours)])
        kept.append([untimed(envs.step(actions)) for envs in (ours, theirs)])
        cuts |= {info["TimeLimit.truncated"] for info in kept[-1][0][3] if "episode" in info}
        if step == 50:
            same(*(envs.env_method("reset", seed=9, indices=1) for envs in (ours, theirs)))
        if step == 100:
            ours = pickle.loads(pickle.dumps(ours))
    for got, want in kept:  # which later steps have not overwritten
        same(got, want)
    assert cuts == {True, False}
    assert vars(theirs).keys() <= vars(ours).keys()
    for name in ("np_random_seed", "metadata", "render_mode", "spec", "layout", "action_space"):
        assert ours.get_attr(name) == theirs.get_attr(name)


def test_a_slot_that_is_wrapped_later_is_stepped_through_its_wrapper():
    envs = PatienceVecEnv(2)
    envs.envs[1] = TransformReward(envs.envs[1], lambda _: 7)
    envs.reset()
    assert envs.step(np.zeros(2, int))[1].tolist() == [0, 7]
    assert envs.env_is_wrapped(TransformReward) == [False, True]


@pytest.mark.parametrize("option", [{"copy": False}, {"autoreset_mode": "NextStep"}])
def test_an_option_that_would_corrupt_a_rollout_is_refused(option):
    with pytest.raises(TypeError, match="unexpected keyword"):
        PatienceVecEnv(2, **option)


def test_a_rollout_holds_the_normalized_cards_that_were_acted_on():
    envs = VecNormalize(PatienceVecEnv(2, observation="cards"))
    model = PPO("MlpPolicy", envs, n_steps=8, batch_size=16, n_epochs=1, seed=0).learn(16)
    stored = model.rollout_buffer.observations
    assert -10 <= stored.min() < 0 < stored.max() <= 10


def test_slots_take_their_own_options_and_answer_by_index():
    envs = PatienceVecEnv(3, render_mode="rgb_array")
    envs.set_options([{}, {"deal": "shuffled/validation/0/5"}, {}])
    observations = envs.reset()
    alone = PatienceEnv()
    np.testing.assert_equal(
        observations[1], alone.reset(options={"deal": "shuffled/validation/0/5"})[0]
    )
    assert envs.env_method("position", indices=1) == [alone.position()]
    np.testing.assert_equal(envs.get_attr("action_masks", [1])[0](), alone.action_masks())
    assert envs.render().ndim == 3
    assert not envs.has_attr("nothing")
    envs.set_attr("label", 3, indices=[2])
    assert envs.get_attr("label", 2) == [3]
    assert len(set(envs.get_attr("np_random_seed"))) == 3


def test_a_learner_runs_on_it_and_logs_its_episodes():
    envs = VecNormalize(PatienceVecEnv(4, max_steps=10), norm_obs=False)
    model = PPO("MlpPolicy", envs, n_steps=32, batch_size=64, n_epochs=1, seed=0).learn(128)
    assert max(episode["l"] for episode in model.ep_info_buffer) == 10
    assert len(model.ep_success_buffer) == len(model.ep_info_buffer) >= 12
    _, lengths = evaluate_policy(model, envs, 4, return_episode_rewards=True)
    assert lengths == [10] * 4
