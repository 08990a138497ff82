import numpy as np
import pytest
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


@pytest.mark.parametrize("observation", ["tensor", "cards", "cards_dict"])
def test_one_slot_is_what_a_dummy_vec_env_makes_of_one_environment(observation):
    options = {"game": "thirty-nine-steps-mini", "max_steps": 14, "observation": observation}
    ours = PatienceVecEnv(1, **options)
    theirs = DummyVecEnv([lambda: Monitor(PatienceEnv(**options))])
    assert ours.seed(4) == theirs.seed(4)
    same = np.testing.assert_equal
    same(ours.reset(), theirs.reset())
    rng, cuts = np.random.default_rng(0), set()
    for _ in range(400):
        same(masks_of(ours), masks_of(theirs))
        actions = np.array([rng.choice(np.flatnonzero(masks_of(ours)[0]))])
        (*got, (info,)), (*want, (wanted,)) = ours.step(actions), theirs.step(actions)
        same(got, want)
        assert bool(info) == want[2][0]
        if info:
            cuts.add(info["TimeLimit.truncated"])
            episode = info.pop("episode")
            assert episode | {"t": 0} == pytest.approx(wanted["episode"] | {"t": 0}, abs=1e-6)
            same(info, {key: wanted[key] for key in info})
    assert cuts == {True, False}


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
    with pytest.raises(AttributeError, match="fixed"):
        envs.set_attr("max_steps", 3)


@pytest.mark.filterwarnings("ignore:step.CONCEDE")
def test_a_learner_runs_on_it_and_logs_its_episodes():
    envs = VecNormalize(PatienceVecEnv(4, max_steps=10), norm_obs=False)
    model = PPO("MlpPolicy", envs, n_steps=32, batch_size=64, n_epochs=1, seed=0).learn(128)
    assert {episode["l"] for episode in model.ep_info_buffer} == {10}
    assert len(model.ep_success_buffer) == 12
    _, lengths = evaluate_policy(model, envs, 4, return_episode_rewards=True)
    assert lengths == [10] * 4
