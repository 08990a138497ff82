import copy
import json
import multiprocessing
import pickle
import subprocess
import sys
import zlib
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env, data_equivalence

import patience_gym

THIEVES = "patience_gym:Patience/ThievesOfEgypt-v0"
DRAW, REDEAL = 0, 1
every_id = pytest.mark.parametrize("env_id", patience_gym.GAMES)


def play(env, steps):
    """Returns all that the environment gives under a fixed policy, over several episodes."""
    seen = []
    for i in range(steps):
        allowed = np.flatnonzero(env.unwrapped.action_masks())
        seen.append(env.step(allowed[i % len(allowed)]) if len(allowed) else env.reset())
    return seen


@every_id
@pytest.mark.parametrize("observation", ["tensor", "dict"])
@pytest.mark.filterwarnings("error")
def test_gymnasiums_checker(env_id, observation):
    env = gymnasium.make(f"patience_gym:{env_id}", observation=observation)
    check_env(env)
    assert env.layout.id == env_id


@every_id
def test_episode_statistics_agree(env_id):
    env = gymnasium.wrappers.RecordEpisodeStatistics(gymnasium.make(env_id, max_steps=60))
    env.reset(seed=0)
    ends = [result[4] for result in play(env, 400) if len(result) == 5 and any(result[2:4])]
    assert ends
    for info in ends:
        assert (info["episode"]["l"], info["episode"]["r"]) == (info["steps"], info["return"])


def test_go_gives_the_same_observations_and_rewards():
    here = Path(__file__).parent
    lines = subprocess.check_output(["go", "run", "testdata/trace.go"], cwd=here).splitlines()
    assert len(lines) == len(patience_gym.GAMES)
    for trace in map(json.loads, lines):
        env = gymnasium.make(trace["ID"], reward="shaped", gamma=0.99, max_steps=100)
        env.reset(seed=trace["Seed"])
        for step in trace["Steps"]:
            observation, reward, terminated, truncated, info = env.step(step["Action"])
            assert step == {
                "Action": step["Action"],
                "Dense": zlib.crc32(observation.tobytes()),
                "Allowed": np.flatnonzero(info["action_mask"]).tolist(),
                "Reward": reward,
                "Terminated": terminated,
                "Truncated": truncated,
            }
            if terminated or truncated:
                env.reset()


@pytest.mark.parametrize(
    "clone", [lambda env: env.clone(), lambda env: pickle.loads(pickle.dumps(env))]
)
def test_copy_in_mid_episode(clone):
    env = gymnasium.make(THIEVES, max_steps=40)
    env.reset()
    play(env, 55)
    twin = clone(env)
    assert data_equivalence(play(env, 100), play(twin, 100), exact=True)


def test_a_copy_reads_no_file_and_a_pickle_checks_every_deal(patience):
    lines = patience("deal", "--game=thieves-of-egypt", "--episodes=6").splitlines(keepends=True)
    Path("deals.jsonl").write_text("".join(lines[:5]))
    env = gymnasium.make(THIEVES, deals="deals.jsonl", max_steps=5)
    env.reset(seed=0)
    saved = pickle.dumps(env)
    Path("deals.jsonl").write_text("".join(lines[:4] + lines[5:]))
    with pytest.raises(ValueError, match="have changed since it was saved"):
        pickle.loads(saved)
    Path("deals.jsonl").unlink()
    twin = env.clone()
    want = play(env, 40)
    env.close()
    assert data_equivalence(play(twin, 40), want, exact=True)


def test_a_pipe_is_read_once(patience):
    deals = patience("deal", "--game=thieves-of-egypt", "--episodes=3")
    script = """import patience_gym
print(patience_gym.evaluate(lambda _, masks: masks.argmax(1), deals="/dev/stdin").episodes)"""
    assert subprocess.check_output([sys.executable, "-c", script], input=deals, text=True) == "3\n"


def test_pickle_opens_in_another_process():
    env = gymnasium.make(THIEVES, render_mode="ansi")
    env.reset()
    play(env, 30)
    script = "import pickle, sys; print(pickle.load(sys.stdin.buffer).render(), end='')"
    shown = subprocess.check_output([sys.executable, "-c", script], input=pickle.dumps(env))
    assert shown.decode() == env.render()


def test_returned_arrays_are_not_overwritten():
    env = gymnasium.make(THIEVES)
    first = env.reset(seed=0)
    kept = copy.deepcopy(first)
    play(env, 20)
    assert data_equivalence(first, kept, exact=True)


def test_unseeded_environments_differ_and_seed_zero_repeats():
    a, b = gymnasium.make(THIEVES), gymnasium.make(THIEVES)
    assert not data_equivalence(a.reset(), b.reset())
    assert data_equivalence(a.reset(seed=0), b.reset(seed=0), exact=True)


def test_illegal_action_is_a_flagged_step_by_default():
    env = gymnasium.make(THIEVES, max_steps=2)
    before, _ = env.reset(seed=0)
    after, reward, _, truncated, info = env.step(REDEAL)
    assert (reward, truncated, info["illegal"], info["steps"]) == (0, False, True, 1)
    assert np.array_equal(before, after)
    assert env.step(REDEAL)[4]["end"] == "step-limit"
    with pytest.raises(gymnasium.error.ResetNeeded):
        env.step(DRAW)


def test_refused_calls_change_nothing():
    env = gymnasium.make(THIEVES, on_illegal="raise")
    with pytest.raises(gymnasium.error.ResetNeeded):
        env.step(DRAW)
    env.reset(seed=0)
    with pytest.raises(patience_gym.IllegalActionError, match=r"^illegal action 1 \(redeal\)$"):
        env.step(REDEAL)
    with pytest.raises(patience_gym.IllegalActionError):
        env.step(2**32)
    with pytest.raises(TypeError):
        env.step(0.0)
    with pytest.raises(gymnasium.error.Error, match="Seed must be"):
        env.reset(seed=-1)
    with pytest.raises(ValueError, match="unknown reset option 'dael'"):
        env.reset(seed=5, options={"dael": {}})
    assert env.np_random_seed == 0
    assert env.step(DRAW)[4]["steps"] == 1
    env.close()
    for call in (env.reset, lambda: env.step(DRAW), lambda: pickle.dumps(env)):
        with pytest.raises(patience_gym.ClosedError):
            call()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"mask": "usefull"}, 'did you mean "useful"'),
        ({"game": "thieves-of-egpyt"}, 'did you mean "thieves-of-egypt"'),
        ({"game": Path("no/rules.toml")}, "no/rules.toml"),
        ({"reward": "shaped"}, "needs gamma"),
        ({"max_steps": "9"}, "max_steps must be of type int"),
        ({"on_illegal": "skip"}, "on_illegal must be one of 'ignore', 'raise'"),
        ({"maxsteps": 9}, "unexpected keyword argument 'maxsteps'; choose from"),
    ],
)
def test_bad_options(options, message):
    with pytest.raises((ValueError, TypeError), match=message):
        gymnasium.make(THIEVES, **options)


def test_given_deal(patience):
    deal = json.loads(patience("deal", "--game=thieves-of-egypt", "--episodes=1", "--seed=7"))
    env = gymnasium.make(THIEVES, split="test")
    assert data_equivalence(env.reset(options={"deal": deal}), env.reset(seed=7), exact=True)
    with pytest.raises(ValueError, match="the deal is of thieves-of-egypt"):
        gymnasium.make("Patience/ThirtyNineSteps-v0").reset(options={"deal": deal})


def test_layout_names_rows_and_actions():
    env = gymnasium.make(THIEVES)
    layout, (rows, columns) = env.layout, env.observation_space.shape
    assert len(layout.pile_planes) == len(layout.global_planes) == columns
    assert layout.action_names[patience_gym.CONCEDE] == "concede"
    action = layout.action_names.index("t3-f")
    assert (layout.source_rows[action], layout.destination_rows[action]) == (2, rows - 1)


def test_pictures_show_each_move_at_one_size():
    env = gymnasium.make(THIEVES, render_mode="rgb_array")
    env.reset(seed=0)
    before = env.render()
    env.step(DRAW)
    assert before.shape == env.render().shape
    assert not np.array_equal(before, env.render())


def test_an_environment_from_before_a_fork_is_refused_instead_of_hanging():
    env = gymnasium.make(THIEVES)

    def child():
        with pytest.raises(RuntimeError, match="spawn"):
            env.reset()

    process = multiprocessing.get_context("fork").Process(target=child, daemon=True)
    process.start()
    process.join(60)
    assert process.exitcode == 0
