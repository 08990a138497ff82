import itertools
import json
from pathlib import Path

import gymnasium
import numpy as np
import pytest

import patience_gym
from patience_gym import CONCEDE, Agent, evaluate

THIEVES = "Patience/ThievesOfEgypt-v0"


def last_allowed(_, masks):
    return masks.shape[1] - 1 - masks[:, ::-1].argmax(axis=1)


def test_run_is_an_ordinary_one(patience):
    result = evaluate(last_allowed, name="mine", out=Path("mine"), episodes=40, batch_size=16)
    (row,) = json.loads(patience("eval", "mine", "--format=json"))["rows"]
    assert (row["agent"], row["episodes"], row["wins"]) == ("mine", 40, result.wins)
    assert str(result) == patience("eval", "mine")

    patience("eval", "--game=thieves-of-egypt", "--agent=greedy", "--episodes=40", "--out=greedy")
    verdict = patience("compare", "mine", "greedy")
    assert "mine" in verdict
    assert "greedy" in verdict


@pytest.mark.parametrize("env_id", [THIEVES, "Patience/ThirtyNineStepsMini-v0"])
def test_counts_are_those_of_the_environment(env_id):
    env, ends = gymnasium.make(env_id, split="test"), []
    for episode in range(30):
        _, info = env.reset(seed=None if episode else 5)
        while info["end"] == "playing":
            info = env.step(last_allowed(None, env.action_masks()[None])[0])[4]
        ends.append(info)
    result = evaluate(last_allowed, patience_gym.GAMES[env_id], episodes=30, seed=5, batch_size=7)
    assert result.wins == sum(info["end"] == "won" for info in ends)
    assert result.mean_cards == pytest.approx(np.mean([info["cards"] for info in ends]))


def test_screened_deals_give_the_games_rate() -> None:
    result = evaluate(last_allowed, episodes=5, deals="screened", split="validation")
    assert result.pass_share is not None
    assert result.game_win_rate == pytest.approx(result.pass_share * result.win_rate)
    assert result.game_ci_high == pytest.approx(result.ci_high, abs=0.001)
    assert "screened deals" in str(result)
    assert evaluate(last_allowed, episodes=1, split="validation").pass_share is None


def test_another_version_does_not_resume() -> None:
    evaluate(last_allowed, episodes=1, split="validation", out="run")
    with pytest.raises(ValueError, match=r"the version of python .* is 1, not 2"):
        evaluate(last_allowed, episodes=1, split="validation", out="run", resume=True, version=2)


def test_policy_may_give_up():
    assert evaluate(lambda _, masks: [CONCEDE] * len(masks), episodes=3).mean_steps == 0


def test_illegal_action_names_its_deal():
    with pytest.raises(patience_gym.IllegalActionError, match="deal shuffled/test/0/0, move 1"):
        evaluate(lambda _, masks: [1] * len(masks), episodes=3)


def test_resume_after_the_policy_fails():
    calls = {"whole": 0, "first": 0, "rest": 0}

    def counted(key, limit=None):
        def policy(observations, masks):
            calls[key] += 1
            if calls[key] == limit:
                raise KeyboardInterrupt
            return last_allowed(observations, masks)

        return policy

    settings = {"episodes": 12, "batch_size": 2}
    whole = evaluate(counted("whole"), **settings)
    with pytest.raises(KeyboardInterrupt):
        evaluate(counted("first", calls["whole"] // 2), out="run", **settings)
    resumed = evaluate(counted("rest"), out="run", resume=True, **settings)
    assert calls["rest"] < calls["whole"]
    assert (resumed.wins, resumed.mean_steps) == (whole.wins, whole.mean_steps)


@pytest.mark.parametrize("name", ["greedy", "heuristic"])
@pytest.mark.filterwarnings("ignore:step.CONCEDE")
def test_agent_plays_as_on_the_command_line(patience, name):
    patience("eval", "--game=thieves-of-egypt", f"--agent={name}", "--episodes=4", "--record=games")
    agent, envs = Agent(name), gymnasium.make_vec(THIEVES, 4, split="test", mask="legal")
    envs.reset(seed=0)
    played, going = [[] for _ in range(4)], np.ones(4, bool)
    while going.any():
        actions = agent(envs)
        going &= actions != CONCEDE
        for slot in np.flatnonzero(going):
            played[slot].append(envs.layout.action_names[actions[slot]])
        envs.step(actions)
    games = map(json.loads, Path("games").read_text().splitlines())
    assert played == [[move.partition("x")[0] for move in game["moves"]] for game in games]


def test_agent_errors():
    env = gymnasium.wrappers.RecordEpisodeStatistics(gymnasium.make(THIEVES))
    with pytest.raises(gymnasium.error.ResetNeeded):
        Agent("greedy")(env)
    _, info = env.reset(seed=0)
    assert info["action_mask"][Agent("greedy")(env)]
    with pytest.raises(ValueError, match='did you mean "greedy"'):
        Agent("gready")(env)
    with pytest.raises(ValueError, match="thoughtful environment"):
        Agent("greedy:thoughtful=true")(env)
    with pytest.raises(TypeError):
        Agent("greedy")(gymnasium.make("CartPole-v1"))


VALIDATION = {"split": "validation", "episodes": 7, "batch_size": 3}


def test_a_policy_is_told_each_rows_game_and_when_it_begins():
    steps, owners = {}, {}

    def policy(observations, masks, games):
        assert len(set(games.slot)) == len(games) == len(masks)
        for index, slot, begins in zip(games.index, games.slot, games.begins, strict=True):
            assert begins == (index not in steps)
            if begins:
                steps[index], owners[slot] = 0, index
            assert owners[slot] == index
            steps[index] += 1
        # Game i draws i cards, and gives up.
        return [0 if steps[index] <= index else patience_gym.CONCEDE for index in games.index]

    result = patience_gym.evaluate(policy, with_games=True, **VALIDATION)
    assert (sorted(steps), sorted(owners), result.mean_steps) == ([*range(7)], [0, 1, 2], 3)


def test_the_environment_for_a_search_is_at_the_position_but_has_another_stock():
    kept, guesses = [], []

    def policy(observations, masks, games):
        kept.append(games)
        env = games.env(0)
        assert np.array_equal(env.action_masks(), masks[0])
        assert np.array_equal(observations["action_mask"], masks)
        top = observations["observation"][0, env.cards_layout.waste][0]
        assert env.position()["waste"][-1:] == ([env.cards_layout.card_names[top]] if top else [])
        assert env.step(0)[4]["steps"] == len(kept)
        guesses.append((env.cards_layout.card_names[top], env.position()["waste"][-1]))
        return [0]

    options = VALIDATION | {"episodes": 1, "max_steps": 30, "observation": "cards_dict"}
    patience_gym.evaluate(policy, with_games=True, **options)
    right = sum(guess == true for (_, guess), (true, _) in itertools.pairwise(guesses))
    assert (len(guesses), right < 6) == (30, True)
    with pytest.raises(RuntimeError, match="moved on"):
        kept[0].env(0)


def test_illegal_actions_can_be_counted(patience):
    def policy(observations, masks):  # It draws all 49 cards, and never stops trying.
        return np.zeros(len(masks), np.int64)

    options = VALIDATION | {"max_steps": 60, "mask": "legal"}
    result = patience_gym.evaluate(policy, on_illegal="ignore", out="run", **options)
    assert (result.illegal_actions, result.mean_steps) == (7 * 11, 49)
    assert "python chose 77 illegal actions" in patience("eval", "run")
    assert "python plays under the legal mask" in str(result)
    with pytest.raises(ValueError, match="on_illegal"):
        patience_gym.evaluate(policy, out="run", resume=True, **options)


def test_a_policy_states_the_deals_that_it_learned_from(patience):
    def notes(policy=last_allowed, **options):
        return " ".join(str(evaluate(policy, episodes=6, max_steps=5, **options)).split())

    greedy = ["eval", "--game=thieves-of-egypt", "--agent=greedy", "--episodes=2"]
    patience(*greedy, "--split=validation", "--record=g.jsonl")
    patience(*greedy, "--record=test.jsonl")
    data = patience_gym.load_games("g.jsonl")
    pool = {"split": "validation", "episodes": 4}
    for trained_on, count in [(data, 2), (Path("g.jsonl"), 2), (pool, 4), ([data, pool], 4)]:
        assert f"was trained on {count} of these 6" in notes(
            split="validation", trained_on=trained_on
        )
        assert "Warning" not in notes(trained_on=trained_on)

    class Policy:
        trained_on = patience_gym.load_games("test.jsonl", allow_test_deals=True)

        def act(self, observations, masks):
            return last_allowed(observations, masks)

    assert "learned from test deals" in notes(Policy().act, split="train", out="run")
    assert "learned from test deals" in patience("eval", "run")
    assert "learned from test deals" in notes(trained_on="test.jsonl", split="train")
    for wrong, message in [("screened", "has no end"), ({"pol": 3}, "no key 'pol'"), (7, "int")]:
        with pytest.raises((ValueError, TypeError), match=message):
            notes(trained_on=wrong)
