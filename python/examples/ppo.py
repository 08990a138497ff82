"""Masked PPO (Schulman et al., 2017) in PyTorch on Thieves of Egypt, from random weights."""

import argparse
import time

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

import patience_gym

ENVS, HORIZON, MINIBATCH, WIDTH = 256, 32, 256, 32
GAMMA, LAMBDA, CLIP, ENTROPY, VALUE_WEIGHT, RATE = 0.999, 0.9, 0.2, 0.005, 2.0, 3e-3


class Network(nn.Module):
    """One encoder reads every pile; an action is scored from its two ends and a summary."""

    def __init__(self, layout: patience_gym.Layout, sample: Tensor) -> None:
        super().__init__()
        self.ends = torch.tensor([layout.source_rows, layout.destination_rows]).T
        # Inputs are centred on the sample's means, without which learning is much slower.
        self.pile_mean, self.table_mean = sample[:, :-1].mean((0, 1)), sample[:, -1].mean(0)
        self.pile = nn.Linear(len(layout.pile_planes), WIDTH)
        self.table = nn.Linear(len(layout.global_planes), WIDTH)
        self.summary = nn.Sequential(
            nn.LayerNorm(2 * WIDTH), nn.Linear(2 * WIDTH, WIDTH), nn.Tanh()
        )
        self.score = nn.Sequential(nn.Linear(3 * WIDTH, WIDTH), nn.ReLU(), nn.Linear(WIDTH, 1))
        self.value = nn.Linear(WIDTH, 1)

    def forward(self, observations: Tensor, masks: Tensor) -> tuple[Tensor, Tensor]:
        """Returns the actions' log-probabilities and the positions' values."""
        bias = self.pile.bias - self.pile.weight @ self.pile_mean
        rows = nn.functional.linear(observations, self.pile.weight, bias).relu()
        table = self.table(observations[:, -1] - self.table_mean)
        summary = self.summary(torch.cat([rows.mean(1), table], 1))
        # Only the few actions that the masks allow are scored.
        game, action = masks.nonzero(as_tuple=True)
        index = game[:, None] * rows.shape[1] + self.ends[action]
        ends = rows.flatten(0, 1).index_select(0, index.flatten()).view(len(game), -1)
        logits = torch.full(masks.shape, -1e9)
        logits[game, action] = self.score(torch.cat([ends, summary.index_select(0, game)], 1))[:, 0]
        return logits.log_softmax(1), self.value(summary)[:, 0]


@torch.no_grad()
def collect(
    network: Network, envs: patience_gym.PatienceVectorEnv, observations: Tensor, wins: list[bool]
) -> tuple[list[Tensor], Tensor]:
    """Plays HORIZON steps. Returns the samples, and the observations to go on from."""
    steps, outcomes = [], []
    for _ in range(HORIZON):
        masks = torch.from_numpy(envs.action_masks())
        log_p, value = network(observations, masks)
        # The threshold is above 0, so a masked action is never drawn.
        cumulative = log_p.softmax(1).cumsum(1)
        actions = torch.searchsorted(cumulative, (1 - torch.rand(ENVS, 1)) * cumulative[:, -1:])
        steps.append((observations, masks, actions, log_p.gather(1, actions)[:, 0], value))
        after, paid, terminated, truncated, info = envs.step(actions[:, 0].numpy())
        observations, reward = torch.from_numpy(after), torch.from_numpy(paid).float()
        for slot in np.flatnonzero(truncated):  # A game that was cut short still had a future.
            final = torch.from_numpy(info["final_obs"][slot])[None]
            reward[slot] += GAMMA * network(final, masks[:1])[1][0]
        if (ended := terminated | truncated).any():
            wins.extend(info["final_info"]["end"][ended] == "won")
        outcomes.append((reward, torch.from_numpy(~ended), masks.sum(1) > 1, value))

    # These are GAE's returns. A forced move is not learned from, so its λ is 1.
    future = network(observations, torch.from_numpy(envs.action_masks()))[1]
    returns: list[Tensor] = []
    for reward, goes_on, chosen, value in reversed(outcomes):
        returns.insert(0, reward + GAMMA * goes_on * future)
        future = returns[0].lerp(value, (1 - LAMBDA) * chosen)
    return [torch.cat(list(x)) for x in (*zip(*steps, strict=True), returns)], observations


def update(network: Network, optimizer: torch.optim.Optimizer, samples: list[Tensor]) -> None:
    """Makes one pass over the steps that had a choice."""
    chosen = (samples[1].sum(1) > 1).nonzero()[:, 0]
    for batch in chosen[torch.randperm(len(chosen))].tensor_split(len(chosen) // MINIBATCH):
        observations, masks, actions, old, old_value, target = (
            x.index_select(0, batch) for x in samples
        )
        log_p, value = network(observations, masks)
        ratio = (log_p.gather(1, actions)[:, 0] - old).exp()
        advantage = target - old_value
        advantage = (advantage - advantage.mean()) / (advantage.std() + 1e-8)
        gain = torch.min(ratio * advantage, ratio.clamp(1 - CLIP, 1 + CLIP) * advantage)
        entropy = -(log_p.softmax(1) * log_p).sum(1)
        loss = VALUE_WEIGHT * (value - target) ** 2 - gain - ENTROPY * entropy
        optimizer.zero_grad()
        loss.mean().backward()
        nn.utils.clip_grad_norm_(network.parameters(), 1.0, foreach=True)
        optimizer.step()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=2_400_000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--split", default="test", help="of the closing evaluation")
    parser.add_argument("--out", help="a folder for the closing evaluation's run")
    options = parser.parse_args()

    torch.set_num_threads(1)  # The network is too small to share out.
    torch.manual_seed(options.seed)
    envs = patience_gym.PatienceVectorEnv(
        ENVS, game="thieves-of-egypt", win_bonus=1, autoreset_mode="SameStep", workers=1
    )
    observations = torch.from_numpy(envs.reset(seed=options.seed)[0])
    network = Network(envs.layout, observations)
    optimizer = torch.optim.Adam(network.parameters(), RATE, fused=True)
    wins: list[bool] = []
    rounds, began = options.steps // (ENVS * HORIZON), time.monotonic()
    for done in range(1, rounds + 1):
        optimizer.param_groups[0]["lr"] = RATE * (1 - (done - 1) / rounds)
        samples, observations = collect(network, envs, observations, wins)
        update(network, optimizer, samples)
        if done % 20 == 0 or done == rounds:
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
