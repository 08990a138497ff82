"""What a policy has learned from, as it states that to `evaluate`."""

import os
from collections.abc import Iterable, Mapping
from typing import Any, Protocol, TypeAlias, runtime_checkable

from patience_gym._core import StrPath

_KEYS = ("deals", "split", "seed", "episodes")


@runtime_checkable
class Learned(Protocol):
    """Something that knows its deals, as recorded games and a module from `load_policy` do."""

    @property
    def trained_on(self) -> Any: ...


TrainedOn: TypeAlias = "StrPath | Mapping[str, Any] | Learned | Iterable[TrainedOn] | None"


def lessons(trained_on: TrainedOn) -> list[Mapping[str, Any]]:
    """Returns the library's form of a statement, with each part once."""
    if trained_on is None:
        return []
    if isinstance(trained_on, Learned):
        return lessons(trained_on.trained_on)
    if isinstance(trained_on, str | os.PathLike):
        return lessons({"deals": trained_on})
    if isinstance(trained_on, Mapping):
        if "known" in trained_on:  # which the library itself has made
            return [trained_on]
        if unknown := [key for key in trained_on if key not in _KEYS]:
            raise ValueError(f"trained_on has no key {unknown[0]!r}; choose from {_KEYS}")
        return [{"split": "train", **trained_on}]
    if not isinstance(trained_on, Iterable):
        raise TypeError(f"trained_on cannot be a {type(trained_on).__name__}: name the deals")
    parts = [part for each in trained_on for part in lessons(each)]
    return [part for i, part in enumerate(parts) if part not in parts[:i]]
