"""Masked PPO (Schulman et al., 2017) in PyTorch on Thieves of Egypt, from random weights."""

import argparse
import time

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

import patience_gym

ENVS, HORIZON, MINIBATCH, EPOCHS = 128, 32, 512, 1
GAMMA, LAMBDA, CLIP, ENTROPY, RATE = 0.997, 0.9, 0.2, 0.01, 2e-3
WIDTH = 64


class Network(nn.Module):
    """One encoder reads every pile; an action is scored from its two ends and a summary."""

    def __init__(self, layout: patience_gym.Layout) -> None:
        super().__init__()
        self.sources = torch.tensor(layout.source_rows)
        self.destinations = torch.tensor(layout.destination_rows)
        self.pile = nn.Sequential(nn.Linear(len(layout.pile_planes), WIDTH), nn.ReLU())
        self.table = nn.Sequential(nn.Linear(len(layout.global_planes), WIDTH), nn.ReLU())
        self.summary = nn.Sequential(nn.Linear(2 * WIDTH, WIDTH), nn.ReLU())
        self.score = nn.Sequential(nn.Linear(3 * WIDTH, WIDTH), nn.ReLU(), nn.Linear(WIDTH, 1))
        self.value = nn.Sequential(nn.Linear(WIDTH, WIDTH), nn.ReLU(), nn.Linear(WIDTH, 1))

    def forward(self, observations: Tensor, masks: Tensor) -> tuple[Tensor, Tensor]:
        """Returns the actions' log-probabilities and the positions' values."""
        piles, table = self.pile(observations[:, :-1]), self.table(observations[:, -1])
        summary = self.summary(torch.cat([piles.mean(1), table], 1))
        rows = torch.cat([piles, table[:, None]], 1)
        # Only the few actions that the masks allow are scored.
        game, action = masks.nonzero(as_tuple=True)
        ends = rows[game, self.sources[action]], rows[game, self.destinations[action]]
        logits = torch.full(masks.shape, -1e9)
        logits[game, action] = self.score(torch.cat([*ends, summary[game]], 1))[:, 0]
        return logits.log_softmax(1), self.value(summary)[:, 0]


@torch.no_grad()
def collect(
    network: Network, envs: patience_gym.PatienceVectorEnv, observations: Tensor, wins: list[bool]
) -> tuple[list[Tensor], Tensor]:
    """Plays HORIZON steps. Returns the samples, and the observations to go on from."""
    steps, values, rewards, goes_on = [], [], [], []
    for _ in range(HORIZON):
        masks = torch.from_numpy(envs.action_masks())
        log_p, value = network(observations, masks)
        # Inverse sampling; the threshold is above 0, so a masked action is never drawn.
        cumulative = log_p.exp().cumsum(1)
        actions = torch.searchsorted(cumulative, (1 - torch.rand(ENVS, 1)) * cumulative[:, -1:])
        steps.append((observations, masks, actions, log_p.gather(1, actions)[:, 0]))
        after, paid, terminated, truncated, info = envs.step(actions[:, 0].numpy())
        observations, reward = torch.from_numpy(after), torch.from_numpy(paid).float()
        for slot in np.flatnonzero(truncated):  # A game that was cut short still had a future.
            final = torch.from_numpy(info["final_obs"][slot])[None]
            reward[slot] += GAMMA * network(final, masks[:1])[1][0]
        if (ended := terminated | truncated).any():
            wins.extend(info["final_info"]["end"][ended] == "won")
        values.append(value)
        rewards.append(reward)
        goes_on.append(torch.from_numpy(~ended))

    values.append(network(observations, torch.from_numpy(envs.action_masks()))[1])
    advantages = [torch.zeros(ENVS)] * (HORIZON + 1)
    for t in reversed(range(HORIZON)):
        future = values[t + 1] + LAMBDA * advantages[t + 1]
        advantages[t] = rewards[t] + GAMMA * goes_on[t] * future - values[t]
    columns = [*zip(*steps, strict=True), advantages[:-1], values[:-1]]
    return [torch.cat(list(column)) for column in columns], observations


def update(network: Network, optimizer: torch.optim.Optimizer, samples: list[Tensor]) -> None:
    for _ in range(EPOCHS):
        for batch in torch.randperm(ENVS * HORIZON).split(MINIBATCH):  # type: ignore[no-untyped-call]
            observations, masks, actions, old, advantage, old_value = (x[batch] for x in samples)
            log_p, value = network(observations, masks)
            ratio = (log_p.gather(1, actions)[:, 0] - old).exp()
            scaled = (advantage - advantage.mean()) / (advantage.std() + 1e-8)
            gain = torch.min(ratio * scaled, ratio.clamp(1 - CLIP, 1 + CLIP) * scaled)
            entropy = -(log_p.exp() * log_p).sum(1)
            loss = 0.5 * (value - old_value - advantage) ** 2 - gain - ENTROPY * entropy
            optimizer.zero_grad()
            loss.mean().backward()
            nn.utils.clip_grad_norm_(network.parameters(), 0.5)
            optimizer.step()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=2_000_000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--split", default="test", help="of the closing evaluation")
    parser.add_argument("--out", help="a folder for the closing evaluation's run")
    options = parser.parse_args()

    torch.manual_seed(options.seed)
    envs = patience_gym.PatienceVectorEnv(
        ENVS, game="thieves-of-egypt", win_bonus=1, autoreset_mode="SameStep", workers=1
    )
    network = Network(envs.layout)
    optimizer = torch.optim.Adam(network.parameters(), RATE, fused=True)
    observations = torch.from_numpy(envs.reset(seed=options.seed)[0])
    wins: list[bool] = []
    rounds, began = options.steps // (ENVS * HORIZON), time.monotonic()
    for done in range(1, rounds + 1):
        optimizer.param_groups[0]["lr"] = RATE * (1 - (done - 1) / rounds)
        samples, observations = collect(network, envs, observations, wins)
        update(network, optimizer, samples)
        if done % 50 == 0 or done == rounds:
            steps, seconds = done * ENVS * HORIZON, time.monotonic() - began
            recent = f"{sum(wins[-1000:])} wins in the last {len(wins[-1000:])} games"
            print(f"{steps:>9} steps {seconds:4.0f} s  {recent}", flush=True)

    @torch.no_grad()
    def policy(observations: NDArray[np.float32], masks: NDArray[np.bool_]) -> NDArray[np.int64]:
        log_p, _ = network(torch.from_numpy(observations), torch.from_numpy(masks))
        return np.asarray(log_p.argmax(1))

    print(
        patience_gym.evaluate(
            policy, name="pytorch-ppo", episodes=2000, split=options.split, out=options.out
        )
    )


if __name__ == "__main__":
    main()
