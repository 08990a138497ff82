"""A value network that learns Thirty Nine Steps from random weights, and then guides the planner.

Each round plays some deals down a Tree, always to the child that the network scores highest, and
fits the network to the λ-returns of the positions that it chose.
"""

import argparse
import time
from typing import Any

import gymnasium
import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

import patience_gym
from patience_gym import Agent, CardsLayout, Tree
from patience_gym.pytorch import GroupBag

GAME, CARDS = "thirty-nine-steps", 104
DEALS, WIDTH, LAMBDA, RATE, MINIBATCH = 64, 32, 0.5, 0.002, 256


class PileBag(nn.Module):
    """For the cards: each pile has a code, from an embedding of each card at each depth."""

    def __init__(self, layout: CardsLayout, width: int) -> None:
        super().__init__()
        self.layout, self.height = layout, layout.tableau.stop // layout.num_piles
        self.cards = nn.EmbeddingBag(64 * self.height, 3 * width, mode="sum")
        self.foundations = nn.EmbeddingBag(64, width, mode="sum")
        nn.init.uniform_(self.cards.weight, -0.05, 0.05)
        nn.init.uniform_(self.foundations.weight, -0.05, 0.05)

    def forward(self, observations: Tensor) -> Tensor:
        piles = observations[:, self.layout.tableau].reshape(-1, self.height).int()
        codes = self.cards(piles + 64 * torch.arange(self.height, dtype=torch.int32)).relu()
        home = self.foundations(observations[:, self.layout.foundations].int())
        return torch.cat([codes.view(len(home), self.layout.num_piles, -1).sum(1), home], 1)


def play(network: nn.Module, tree: Tree) -> tuple[NDArray[Any], NDArray[np.float32]]:
    """Plays out every root, and returns the positions that were chosen and their λ-returns."""
    steps, nodes, games = [], tree.roots, tree.roots
    while len(children := tree.expand(nodes)):
        with torch.no_grad():
            scores = network(torch.from_numpy(children.observations))[:, 0].numpy()
        order = np.lexsort((-scores, children.parents))
        parents, firsts = np.unique(children.parents[order], return_index=True)
        best, games = order[firsts], games[np.searchsorted(nodes, parents)]
        # Wins are rare, so cards that get home or out of the way count as well.
        final = children.won + (2 * children.cards + children.loose) / CARDS
        steps.append((games, children.observations[best], scores[best], final[best]))
        nodes = children.nodes[best]
    targets, later = [], np.full(len(tree.roots), np.nan)
    for games, _, scores, final in reversed(steps):
        targets.append(np.where(np.isnan(later[games]), final, later[games]))
        later[games] = (1 - LAMBDA) * scores + LAMBDA * targets[-1]
    return np.concatenate([step[1] for step in steps]), np.concatenate(targets[::-1], dtype="f4")


def train(observation: Any, seconds: float) -> tuple[nn.Module, int]:
    """Returns a trained network, and the number of deals that it has played."""
    envs: Any = gymnasium.make_vec("Patience/ThirtyNineSteps-v0", DEALS, deals="screened")
    first = (
        GroupBag(envs.features_layout, WIDTH)
        if observation == "features"
        else PileBag(envs.cards_layout, WIDTH)
    )
    network = nn.Sequential(
        first, nn.LayerNorm(4 * WIDTH), nn.Linear(4 * WIDTH, WIDTH), nn.ReLU(), nn.Linear(WIDTH, 1)
    )
    optimizer = torch.optim.Adam(network.parameters(), fused=True)
    began, deals = time.monotonic(), 0
    while (left := 1 - (time.monotonic() - began) / seconds) > 0:
        envs.reset(seed=None if deals else 0)
        with Tree(envs, observation, ways=2) as tree:
            positions, targets = map(torch.from_numpy, play(network, tree))
        deals, optimizer.param_groups[0]["lr"] = deals + DEALS, RATE * left
        for batch in torch.split(torch.randperm(len(targets)), MINIBATCH):
            loss = nn.functional.mse_loss(network(positions[batch])[:, 0], targets[batch])
            optimizer.zero_grad()
            torch.autograd.backward(loss)
            optimizer.step()
    return network, deals


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--observation", default="features", choices=["features", "cards"])
    parser.add_argument("--minutes", type=float, default=9)
    parser.add_argument("--episodes", type=int, default=2000, help="the planner plays a tenth")
    parser.add_argument("--split", default="test")
    options = parser.parse_args()
    torch.manual_seed(0)
    network, deals = train(options.observation, 60 * options.minutes)
    print(f"Trained on {deals} deals.")
    for name, episodes in (("value", options.episodes), ("planner", options.episodes // 10)):
        result = patience_gym.evaluate(
            Agent(name, network=network, observation=options.observation),
            GAME,
            deals="screened",
            split=options.split,
            episodes=max(episodes, 1),
            trained_on={"deals": "screened", "episodes": deals},
        )
        print(result)


if __name__ == "__main__":
    main()
