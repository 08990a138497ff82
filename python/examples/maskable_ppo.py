"""MaskablePPO of sb3-contrib on Thieves of Egypt, on the native vector."""

import argparse
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from sb3_contrib import MaskablePPO

import patience_gym
from patience_gym.sb3 import PatienceVecEnv


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=2_000_000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--split", default="test", help="of the closing evaluation")
    parser.add_argument("--out", help="a folder for the closing evaluation's run")
    options = parser.parse_args()

    torch.set_num_threads(1)  # The network is too small to share out.
    torch.distributions.Distribution.set_default_validate_args(False)  # They cost much time.
    model = MaskablePPO(
        "MlpPolicy",
        PatienceVecEnv(256, game="thieves-of-egypt", win_bonus=1, workers=1),
        learning_rate=lambda left: 1e-3 * left,
        n_steps=32,
        batch_size=512,
        n_epochs=1,
        gamma=0.999,
        gae_lambda=0.95,
        ent_coef=0.005,
        seed=options.seed,
        verbose=1,
    )
    model.learn(options.steps, log_interval=50)

    def policy(observations: NDArray[np.float32], masks: NDArray[np.bool_]) -> Any:
        return model.predict(observations, action_masks=masks, deterministic=True)[0]

    print(
        patience_gym.evaluate(
            policy, name="maskable-ppo", episodes=2000, split=options.split, out=options.out
        )
    )


if __name__ == "__main__":
    main()
