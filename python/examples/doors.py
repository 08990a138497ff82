"""Plays the shipped value network through each door that a network of your own would take.

It prints the win rates and the speeds that docs/speed.md gives. Run it on a quiet machine.
"""

import argparse
import json
import statistics
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

import patience_gym
from patience_gym import Agent, Games, PatienceVectorEnv, Tree, ValueNetwork
from patience_gym.pytorch import load_value

GAME = "thirty-nine-steps"
network = ValueNetwork(GAME)


def through_macro_actions(_: object, masks: NDArray[np.bool_], games: Games) -> NDArray[np.int64]:
    with Tree(games, ways=network.ways) as tree:
        children = tree.expand(tree.roots)
        actions = tree.actions(children.nodes)
        offered, scores = actions >= 0, np.where(masks, -1.0, -np.inf)
        rows, nodes = children.parents[offered], children.nodes[offered]
        scores[rows, actions[offered]] = network.scores(tree, nodes)
    return np.asarray(scores.argmax(1))


class ThroughTheTree:
    """It goes down the tree as far as it can, and only then plays the line."""

    def __init__(self) -> None:
        self.lines: dict[int, list[int]] = {}

    def __call__(self, _: object, masks: NDArray[np.bool_], games: Games) -> list[int]:
        for row in np.flatnonzero(games.begins):
            tree = Tree(games.env(int(row)), ways=network.ways)
            node = tree.roots[0]
            while len(children := tree.expand([node])):
                node = children.nodes[network.scores(tree, children.nodes).argmax()]
            self.lines[games.slot[row]] = [*tree.line(node), patience_gym.CONCEDE]
        return [self.lines[slot].pop(0) for slot in games.slot]


def expansions(game: str, rounds: int) -> None:
    """Times Tree.expand on one core, in turns with the benchmark, on positions like its own."""
    envs, rng = PatienceVectorEnv(1000, game=game), np.random.default_rng(0)
    _, infos = envs.reset(seed=0)
    for _ in range(700):
        masks = infos["action_mask"]
        infos = envs.step((masks * (1 + rng.random(masks.shape))).argmax(1))[4]

    def rate(observation: Any) -> float:
        children, seconds = 0, 0.0
        while seconds < 0.5:
            with Tree(envs, observation, workers=1) as tree:
                began = time.perf_counter()
                children += len(tree.expand(tree.roots))
                seconds += time.perf_counter() - began
        return children / seconds

    bench = [str(Path(sys.executable).with_name("patience")), "bench", "choices", "--game", game]
    ratios: dict[str, list[float]] = {"cards": [], "features": []}
    for _ in range(rounds):
        printed = subprocess.check_output([*bench, "--seconds=0.5", "--format=json"])
        choices = json.loads(printed)["rows"][0]["per_second"]
        for observation, found in ratios.items():
            found.append(rate(observation) / choices)
    for observation, found in ratios.items():
        print(f"{game}: expand with {observation}, {statistics.median(found):.2f} x choices")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--episodes", type=int, default=2000, help="the planner plays a quarter")
    parser.add_argument("--split", default="test")
    parser.add_argument("--rounds", type=int, default=7)
    options = parser.parse_args()

    def show(name: str, policy: Any, episodes: int, **settings: Any) -> None:
        began = time.perf_counter()
        r = patience_gym.evaluate(
            policy, GAME, deals="screened", split=options.split, episodes=episodes, **settings
        )
        rate = f"{r.win_rate:.1%} ({r.ci_low:.1%} to {r.ci_high:.1%})"
        print(f"{name}: {rate} of {episodes} in {time.perf_counter() - began:.0f} s", flush=True)

    n, own = options.episodes, {"with_games": True, "observation": "cards"}
    show("value", Agent("value"), n)
    show("macro actions", through_macro_actions, n, actions="macro", **own)
    show("the tree", ThroughTheTree(), n, mask="legal", **own)
    show("planner", Agent("planner"), n // 4)
    show("planner on the module", Agent("planner", network=load_value(GAME)), n // 4)
    for game in (GAME, "thieves-of-egypt"):
        expansions(game, options.rounds)


if __name__ == "__main__":
    main()
