"""A fair tree search on Thieves of Egypt, whose result goes through `evaluate`.

The unseen cards are sampled several times. In each sample the search goes through the tree of
macro moves to a fixed depth, and the value network scores its leaves. The macro move with the
best mean over the samples is played. No step of this knows the true order of the stock.
"""

import argparse
import copy

import numpy as np
from numpy.typing import NDArray

import patience_gym
from patience_gym import Games, PatienceEnv, ValueNetwork


def after(env: PatienceEnv, actions: list[int]) -> PatienceEnv:
    """Returns a copy of a sample that has played the actions, as far as its episode lasts."""
    env = copy.deepcopy(env)  # It knows the sample's stock, which is only a guess.
    for action in actions:
        if env.action_masks().any():
            env.step(action)
    return env


class Search:
    """A policy that remembers, for each game, the rest of the macro move that it has chosen."""

    def __init__(self, samples: int, depth: int) -> None:
        self.network, self.samples, self.depth = ValueNetwork("thieves-of-egypt"), samples, depth
        self.plans: dict[int, list[int]] = {}

    def best(self, sample: PatienceEnv, depth: int) -> float:
        """Returns the best score that so many more macro moves reach."""
        moves = self.network.macro_moves(sample)
        if not moves:
            return self.network(sample).score
        if depth == 1:
            return max(value.score for _, value in moves)
        return max(self.best(after(sample, actions), depth - 1) for actions, _ in moves)

    def plan(self, env: PatienceEnv) -> list[int]:
        moves = patience_gym.macro_moves(env)
        if len(moves) < 2:
            return moves[0] if moves else [patience_gym.CONCEDE]
        count = self.samples if env.position()["unseen"] else 1
        samples = [env.resample(seed) for seed in range(count)]
        return max(
            moves, key=lambda m: sum(self.best(after(s, m), self.depth - 1) for s in samples)
        )

    def __call__(self, _: object, masks: NDArray[np.bool_], games: Games) -> list[int]:
        actions = []
        for row, slot in enumerate(games.slot):
            if games.begins[row] or not self.plans[slot]:
                self.plans[slot] = self.plan(games.env(row))
            actions.append(self.plans[slot].pop(0))
        return actions


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--episodes", type=int, default=50)
    parser.add_argument("--samples", type=int, default=4)
    parser.add_argument("--depth", type=int, default=2, choices=range(2, 6))
    parser.add_argument("--split", default="test")
    parser.add_argument("--out", help="a folder for the evaluation's run")
    options = parser.parse_args()
    result = patience_gym.evaluate(
        Search(options.samples, options.depth),
        name="tree-search",
        episodes=options.episodes,
        split=options.split,
        out=options.out,
        mask="legal",
        observation="cards",
        with_games=True,
    )
    print(result)


if __name__ == "__main__":
    main()
