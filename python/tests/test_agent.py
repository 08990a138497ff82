import json
import signal
import subprocess
import sys
import time
from pathlib import Path

import gymnasium
import numpy as np
import pytest

from patience_gym import CONCEDE, Agent

THIEVES = "Patience/ThievesOfEgypt-v0"


def make(**options):
    return gymnasium.make(THIEVES, mask="legal", max_steps=60, **options)


def game(env, agent, **reset):
    env.reset(**reset)
    actions = []
    while (action := agent(env)) != CONCEDE:
        env.step(action)
        actions.append(action)
    return actions


def test_random_plays_as_in_an_evaluation_whatever_came_before(patience):
    arguments = ["--game=thieves-of-egypt", "--episodes=2", "--max-steps=60", "--record=g.jsonl"]
    patience("eval", "--agent=random", *arguments)
    records = [json.loads(line) for line in Path("g.jsonl").read_text().splitlines()]
    env, agent = make(split="test"), Agent("random")
    given = game(env, agent, options={"deal": records[1]})
    for _ in range(2):
        for record, reset in zip(records, [{"seed": 0}, {}], strict=True):
            draws = [action == 0 for action in game(env, agent, **reset)]
            assert draws == [move == "draw" for move in record["moves"]]
    assert game(env, agent, options={"deal": records[1]}) == given


def test_an_agent_made_for_every_move_plays_as_one():
    want = game(make(), Agent("random"), seed=0)
    assert game(make(), lambda env: Agent("random")(env), seed=0) == want


def test_each_agent_reads_its_own_file():
    env, weights = make(), Path("weights.toml")
    old, new = (Agent("heuristic:weights=weights.toml") for _ in range(2))
    weights.write_text("[weights]\nbreaks = -5\n")
    before = game(env, old, seed=0)
    weights.write_text("[weights]\nbreaks = 5\n")
    assert game(env, new, seed=0) == game(make(), new, seed=0) != before
    assert game(env, old, seed=0) == before


def test_a_folder_with_an_agents_name_is_warned_of():
    Path("greedy").mkdir()
    with pytest.warns(UserWarning, match="write ./greedy for the folder"):
        game(make(), Agent("greedy"), seed=0)


def test_an_ignored_concession_is_explained():
    env, envs = make(), gymnasium.make_vec(THIEVES, 2)
    for each, action in ((env, CONCEDE), (envs, [0, CONCEDE])):
        each.reset(seed=0)
        with pytest.warns(UserWarning, match="call reset"):
            assert np.any(each.step(action)[4]["illegal"])


def test_ctrl_c_stops_a_search_and_the_environment_goes_on():
    script = """
import gymnasium, patience_gym
env = gymnasium.make("Patience/ThirtyNineSteps-v0", deals="screened", split="validation")
agent = patience_gym.Agent("planner:budget=1000000,solver=false")
env.reset(seed=0)
try:
    print(flush=True)
    agent(env)  # which takes minutes
except KeyboardInterrupt:
    print(env.step(patience_gym.Agent("greedy")(env))[4]["steps"])
"""
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE) as child:
        try:
            child.stdout.readline()
            time.sleep(0.5)
            child.send_signal(signal.SIGINT)
            assert child.communicate(timeout=20)[0] == b"1\n"
        finally:
            child.kill()
