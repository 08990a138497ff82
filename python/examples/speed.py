"""Times Patience's environments beside Gymnasium's CartPole-v1, in one run.

Each plays random actions that were chosen beforehand, so only stepping and resetting are
timed, with observations and masks. Copies are timed too. Rounds alternate, and the median
is reported.
"""

import copy
import statistics
import time
from collections.abc import Callable
from typing import Any

import gymnasium
import numpy as np

THIEVES = "patience_gym:Patience/ThievesOfEgypt-v0"
STEPS, BATCHES, COPIES, ROUNDS = 20_000, 300, 3000, 9

rng = np.random.default_rng(0)


def choose(masks: Any) -> Any:
    return (masks * (1 + rng.random(masks.shape))).argmax(-1)


def single(env_id: str, **options: Any) -> Callable[[], float]:
    env, actions = gymnasium.make(env_id, **options), []
    _, info = env.reset(seed=0)
    for _ in range(STEPS):
        actions.append(int(choose(info.get("action_mask", np.ones(2)))))
        *_, terminated, truncated, info = env.step(actions[-1])
        if terminated or truncated:
            _, info = env.reset()

    def rate() -> float:
        env.reset(seed=0)
        began = time.perf_counter()
        for action in actions:
            _, _, terminated, truncated, _ = env.step(action)
            if terminated or truncated:
                env.reset()
        return STEPS / (time.perf_counter() - began)

    return rate


def vector(n: int, **options: Any) -> Callable[[], float]:
    envs, actions = gymnasium.make_vec(THIEVES, n, on_illegal="raise", **options), []
    _, info = envs.reset(seed=0)
    for _ in range(BATCHES):
        actions.append(choose(info["action_mask"]))
        info = envs.step(actions[-1])[4]

    def rate() -> float:
        envs.reset(seed=0)
        began = time.perf_counter()
        for batch in actions:
            envs.step(batch)
        return n * BATCHES / (time.perf_counter() - began)

    return rate


def copies(how: Callable[[Any], object]) -> Callable[[], float]:
    env = gymnasium.make(THIEVES)
    _, info = env.reset(seed=0)
    for _ in range(20):
        info = env.step(env.action_space.sample(mask=info["action_mask"]))[4]

    def rate() -> float:
        began = time.perf_counter()
        for _ in range(COPIES):
            how(env)
        return COPIES / (time.perf_counter() - began)

    return rate


def main() -> None:
    timers = {
        "CartPole-v1": single("CartPole-v1"),
        "single": single(THIEVES),
        "vector of 256": vector(256),
        "vector of 256, copy=False": vector(256, copy=False),
        "vector of 1024": vector(1024),
        "cards, single": single(THIEVES, observation="cards"),
        "cards, vector of 256": vector(256, observation="cards"),
        "cards, vector of 1024": vector(1024, observation="cards"),
    }
    copiers = {"deepcopy": copies(copy.deepcopy), "resample": copies(lambda env: env.resample(1))}
    rounds = [[rate() for rate in (timers | copiers).values()] for _ in range(ROUNDS)]
    rates = [statistics.median(column) for column in zip(*rounds, strict=True)]
    for name, rate in zip(timers, rates, strict=False):
        print(f"{name:<28}{rate:>12,.0f} steps/s {rate / rates[0]:6.1f} x CartPole")
    for name, rate in zip(copiers, rates[len(timers) :], strict=True):
        print(f"{name:<28}{rate:>12,.0f} copies/s, each as long as {rates[1] / rate:.1f} steps")


if __name__ == "__main__":
    main()
