"""The step limit, from our `max_steps` and Gymnasium's `max_episode_steps`."""

import operator
import sys

import gymnasium

from patience_gym._core import Options

MOST_STEPS = 1_000_000
"""The core's highest limit, which stands for none."""


def limited(options: Options, max_episode_steps: int | None) -> Options:
    """Returns the options with the lower of the two limits. Gymnasium's -1 is none."""
    if max_episode_steps is None:
        return options
    steps = operator.index(max_episode_steps)
    if steps < 1 and steps != -1:
        raise ValueError(f"max_episode_steps must be above 0, or -1 for no limit, not {steps}")
    own = options.get("max_steps") or MOST_STEPS
    return options | {"max_steps": own if steps == -1 else min(own, steps)}


def asked_of_make(env: object) -> int | None:
    """Returns the `max_episode_steps` of the call of `gymnasium.make` that is constructing `env`.

    `make_vec` passes that argument on, but `make` keeps it for a TimeLimit wrapper, which can
    only shorten an episode. Registering a limit instead would put that wrapper around every
    environment, and hide `action_masks` and `layout`.
    """
    frame = sys._getframe(1)
    while frame.f_back and frame.f_locals.get("self") is env:
        frame = frame.f_back
    if frame.f_code is not gymnasium.make.__code__:
        return None
    steps: int | None = frame.f_locals["max_episode_steps"]
    if steps is None:
        spec = frame.f_locals.get("env_spec")
        steps = spec and spec.max_episode_steps
    return steps
