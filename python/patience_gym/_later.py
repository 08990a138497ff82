"""Attributes that are made only if they are asked for.

To make or copy a NumPy generator costs five steps, and few copies of an environment use one.
"""

import copy
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import numpy as np
from gymnasium import spaces
from gymnasium.utils import seeding


class Later:
    """An attribute that its owner's `_later` says how to make, or else None."""

    def __set_name__(self, _: type, name: str) -> None:
        self._name = name

    def __get__(self, owner: Any, _: type | None = None) -> Any:
        make = None if owner is None else owner._later.get(self._name)
        return vars(owner).setdefault(self._name, make()) if make else None


def snapshot(value: object) -> Callable[[], Any]:
    """Returns a way to make a copy of a space or a generator as it is now."""
    if value is None:
        return type(None)
    if isinstance(value, np.random.Generator):
        return partial(_generator, value, value.bit_generator.state)
    if type(value) in (spaces.Box, spaces.Discrete, spaces.MultiBinary):
        return partial(_space, type(value), vars(value).copy(), snapshot(vars(value)["_np_random"]))
    if type(value) is spaces.Dict:
        parts = {name: snapshot(part) for name, part in value.spaces.items()}
        return partial(_dict, parts)
    return partial(copy.deepcopy, copy.deepcopy(value))


def _generator(like: np.random.Generator, state: Mapping[str, Any]) -> np.random.Generator:
    generator = copy.deepcopy(like)
    generator.bit_generator.state = state
    return generator


def _space(kind: type, attributes: dict[str, Any], generator: Callable[[], Any]) -> Any:
    space: Any = object.__new__(kind)
    vars(space).update(copy.deepcopy(attributes | {"_np_random": None}), _np_random=generator())
    return space


def _dict(parts: dict[str, Callable[[], Any]]) -> spaces.Dict:
    return spaces.Dict([(name, make()) for name, make in parts.items()])


def seeded_generator(seed: int) -> np.random.Generator:
    return seeding.np_random(seed)[0]


def seeded(make: Callable[[], Any], seed: int) -> Callable[[], Any]:
    """Returns a way to make the same space with a seed."""
    if isinstance(make, partial) and make.func is _seeded_space:
        make = make.args[0]
    return partial(_seeded_space, make, seed)


def _seeded_space(make: Callable[[], Any], seed: int) -> Any:
    space = make()
    space.seed(seed)
    return space
