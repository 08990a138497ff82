"""The step limit, from our `max_steps` and Gymnasium's `max_episode_steps`.

The core holds the limit, so that `info["end"]`, the agents and every copy know of it.
"""

import dataclasses
import operator
from collections.abc import Mapping
from typing import Any

import gymnasium
from gymnasium.envs.registration import EnvSpec, WrapperSpec
from gymnasium.wrappers import TimeLimit

MOST_STEPS = 1_000_000
"""The core's highest limit, which stands for none."""


class Default(int):
    """The limit that our ids are registered with. Unlike a given one, `max_steps` may raise it."""


def is_given(max_episode_steps: int | None) -> bool:
    return max_episode_steps is not None and not isinstance(max_episode_steps, Default)


def step_limit(options: Mapping[str, Any]) -> int | None:
    """Returns the lower of the two limits, or None for the core's default. -1 is no limit."""
    own: int | None = options.get("max_steps")
    if not is_given(options.get("max_episode_steps")):
        return own
    steps = operator.index(options["max_episode_steps"])
    if steps < 1 and steps != -1:
        raise ValueError(f"max_episode_steps must be above 0, or -1 for no limit, not {steps}")
    return min(own or MOST_STEPS, MOST_STEPS if steps == -1 else steps)


def stating(spec: EnvSpec, options: Mapping[str, Any]) -> EnvSpec:
    """Returns the spec with the limit that holds under the options."""
    steps = step_limit(options) or DEFAULT
    endless = steps == MOST_STEPS and options.get("max_episode_steps") == -1
    return dataclasses.replace(spec, max_episode_steps=None if endless else steps)


def hand_over(env: gymnasium.Env[Any, Any]) -> gymnasium.Env[Any, Any]:
    """Gives the core the limit that `gymnasium.make` has chosen, in place of its TimeLimit.

    That wrapper could not lengthen an episode, and would hide `position` and the other calls.
    """
    bare, steps = env.unwrapped, None
    if isinstance(env, TimeLimit) and env.spec:
        steps, env = env.spec.max_episode_steps, env.env
    if bare.spec:
        bare.spec = dataclasses.replace(
            bare.spec, max_episode_steps=steps, additional_wrappers=WRAPPERS
        )
    # A wrapper that was asked for, such as the checker, has kept a copy of the earlier spec.
    wrapper = env
    while isinstance(wrapper, gymnasium.Wrapper) and wrapper.spec and bare.spec:
        wrapper.spec.max_episode_steps = bare.spec.max_episode_steps
        wrapper.spec.additional_wrappers = wrapper.spec.additional_wrappers or WRAPPERS
        wrapper = wrapper.env
    return env


def of_wrappers(env: object) -> int | None:
    """Returns the limit that the wrappers around an environment state, if it has any."""
    spec = env.spec if isinstance(env, gymnasium.Wrapper) else None
    return spec.max_episode_steps if spec else None


class _ForMakeOnly(tuple[WrapperSpec, ...]):
    """Wrappers that `make` applies, and that the native vector has no need of.

    `make_vec` would refuse that vector if it counted any. It passes the limit as a keyword instead.
    """

    def __len__(self) -> int:
        return 0


DEFAULT = Default(1000)
WRAPPERS = _ForMakeOnly([WrapperSpec("StepLimit", f"{__name__}:{hand_over.__name__}", {})])
