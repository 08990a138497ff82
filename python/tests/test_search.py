import copy
import json
import pickle
import subprocess
import sys
from pathlib import Path

import gymnasium
import pytest

import patience_gym
from patience_gym import PatienceEnv, ValueNetwork, macro_moves, solve

ROOT = Path(__file__).parents[2]


def begin(index, **options):
    env = PatienceEnv(**{"mask": "legal", "on_illegal": "raise"} | options)
    env.reset(options={"deal": f"shuffled/validation/0/{index}"})
    return env


def test_the_solvers_actions_win_from_the_present_position():
    env = begin(0)
    for _ in range(3):
        env.step(0)
    before = env.position()
    verdict, actions = solve(gymnasium.wrappers.RecordEpisodeStatistics(env), thoughtful=True)
    assert (verdict, env.position()) == ("winnable", before)
    assert [env.step(action)[4]["end"] for action in actions][-1] == "won"
    assert solve(env) == ("winnable", [])


def test_the_solvers_other_verdicts_are_the_commands(patience):
    game = "thirty-nine-steps"
    assert solve(begin(0, game=game)) == ("unwinnable", [])
    table = patience("solve", "--game", game, "--split=validation", "--episodes=1", "--format=json")
    assert json.loads(table)["rows"][0]["unwinnable"] == 1
    assert solve(begin(0).resample(0), nodes=1) == ("unknown", [])


def test_the_solver_is_not_shown_real_unseen_cards_unasked():
    env = begin(0)
    sample = env.resample(0)
    for real in (env, env.clone(), pickle.loads(pickle.dumps(env))):
        with pytest.raises(ValueError, match=r"49 unseen cards.*resample.*thoughtful=True"):
            solve(real)
    for fair in (
        sample,
        copy.deepcopy(env),
        pickle.loads(pickle.dumps(sample)),
        begin(0, thoughtful=True),
    ):
        assert solve(fair, nodes=1).verdict == "unknown"
    sample.reset()
    with pytest.raises(ValueError, match="unseen cards"):
        solve(sample)


def test_a_line_that_the_solver_gives_wins_in_its_environment():
    assert solve(begin(0, max_steps=20), thoughtful=True) == ("unknown", [])
    over = begin(0, max_steps=1)
    over.step(0)
    assert solve(over, thoughtful=True).verdict == "winnable"
    ends = set()
    for index in range(40):
        env = PatienceEnv(game="thirty-nine-steps-mini")
        env.reset(options={"deal": f"screened/validation/0/{index}"})
        try:
            actions = solve(env).actions
        except ValueError as refusal:
            ends.add(str(refusal).rpartition("; ")[2])
        else:
            ends.update([env.step(action)[4]["end"] for action in actions][-1:])
    assert ends == {"won", 'use mask="legal"'}


@pytest.mark.parametrize("game", ["thieves-of-egypt", "thirty-nine-steps-classic"])
def test_the_best_scored_macro_moves_are_the_value_agents_game(game):
    network, agent, env = (
        pickle.loads(pickle.dumps(ValueNetwork(game))),
        patience_gym.Agent("value"),
        begin(0, game=game),
    )
    while moves := network.macro_moves(env):
        assert [actions for actions, _ in moves] == macro_moves(env)
        assert moves == network.macro_moves(env.resample(1))
        for actions, _ in moves:  # Each can be played.
            trial = copy.deepcopy(env)
            for action in actions:
                trial.step(action)
        actions, value = max(moves, key=lambda move: move[1].score)
        known = not env.position()["unseen"]
        for action in actions:
            assert agent(env) == action
            env.step(action)
        if known:
            assert network(env) == pytest.approx(tuple(value), abs=1e-5)
    assert network(env).win == network(env).cards == 1


def test_a_network_says_how_many_ways_it_was_trained_with(patience):
    settings = ["--steps=100", "--episodes=0", "--set=validation.episodes=0", "--set=search.ways=5"]
    patience("train", "--algo=search", *settings, "--out=run")
    assert ValueNetwork(model="run").ways == 5


def test_what_does_not_fit_is_refused():
    network = ValueNetwork()
    with pytest.raises(ValueError, match="is for thieves-of-egypt, not thirty-nine-steps"):
        network(begin(0, game="thirty-nine-steps"))
    with pytest.raises(ValueError, match="trained by ppo"):
        ValueNetwork(model=ROOT / "agents/models/ppo/thieves-of-egypt.safetensors")
    for ask in (macro_moves, network.macro_moves):
        with pytest.raises(ValueError, match='make the environment with mask="legal"'):
            ask(begin(0, mask="useful"))
    for ask in (solve, macro_moves, network, network.macro_moves):
        with pytest.raises(gymnasium.error.ResetNeeded):
            ask(PatienceEnv())
        with pytest.raises(gymnasium.error.ResetNeeded):
            ask(pickle.loads(pickle.dumps(PatienceEnv())))
        with pytest.raises(TypeError, match="single"):
            ask(patience_gym.PatienceVectorEnv(2))


def test_the_example_of_fair_search_wins(patience):
    example = [sys.executable, ROOT / "python/examples/search.py"]
    subprocess.run([*example, "--episodes=6", "--split=validation", "--out=run"], check=True)
    (row,) = json.loads(patience("eval", "run", "--format=json"))["rows"]
    assert row["wins"] >= 5
    assert not row.get("thoughtful")
