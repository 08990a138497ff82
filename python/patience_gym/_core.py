"""What the single environment, the vector environment and evaluation share."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal, TypedDict

import numpy as np
from gymnasium import spaces
from numpy.typing import ArrayLike, NDArray

from patience_gym._library import OUTCOME, Handle, Memory

StrPath = str | os.PathLike[str]
Frame = str | NDArray[np.uint8]
RENDER_METADATA: dict[str, Any] = {"render_modes": ["ansi", "rgb_array"], "render_fps": 4}


class Options(TypedDict, total=False):
    """The keywords of both environments; docs/python.md describes them."""

    game: StrPath
    deals: StrPath
    split: Literal["train", "validation", "test"]
    pool: int
    mask: Literal["useful", "legal"]
    reward: Literal["cards", "win", "shaped"]
    win_bonus: float
    gamma: float
    max_steps: int
    thoughtful: bool
    on_illegal: Literal["ignore", "raise"]
    observation: Literal["tensor", "dict"]
    render_mode: Literal["ansi", "rgb_array"] | None


@dataclass(frozen=True)
class Layout:
    """What a game's observations and actions mean."""

    id: str
    """The environment's versioned id."""
    pile_planes: tuple[str, ...]
    """The columns of the rows for the piles, the waste and the stock."""
    global_planes: tuple[str, ...]
    """The columns of the last row."""
    action_names: tuple[str, ...]
    source_rows: tuple[int, ...]
    """For each action, the observation's row for the place that its cards leave."""
    destination_rows: tuple[int, ...]
    """Likewise for the place that they go to; the foundations' row is the last."""


def _choose(name: str, value: object, *valid: object) -> object:
    if value not in valid:
        raise ValueError(f"{name} must be one of {', '.join(map(repr, valid))}, not {value!r}")
    return value


class Batch:
    """An object in the library, and the arrays that it works on."""

    def __init__(self, kind: str, settings: dict[str, Any]) -> None:
        self.handle = Handle(kind, settings)
        about, n = self.handle.description, settings["num_envs"]
        self.actions = np.zeros(n, np.int64)
        self.dense = np.zeros((n, *about["shape"]), np.float32)
        self.masks = np.zeros((n, len(about["action_names"])), np.int8)
        self.outcomes = np.zeros(n, OUTCOME)
        self.memory = Memory().lend(
            actions=self.actions, dense=self.dense, masks=self.masks, outcomes=self.outcomes
        )

    def set_actions(self, actions: ArrayLike, n: int) -> None:
        actions = np.asarray(actions)
        if actions.dtype.kind not in "iu":
            raise TypeError(f"actions must be integers, not {actions.dtype}")
        if actions.shape != (n,):
            raise ValueError(f"actions must have the shape ({n},), not {actions.shape}")
        self.actions[:n] = actions


class Environments(Batch):
    """Environments in the library. A pickle holds their whole state."""

    def __init__(self, options: Options, num_envs: int, workers: int, autoreset: str) -> None:
        self._arguments = (options, num_envs, workers, autoreset)
        settings: dict[str, Any] = {"game": "thieves-of-egypt", "split": "train", **options}
        if unknown := sorted(settings.keys() - Options.__annotations__.keys()):
            valid = ", ".join(Options.__annotations__)
            raise TypeError(f"unknown option {unknown[0]!r}; choose from {valid}")

        def take(name: str, default: object, *others: object) -> object:
            return _choose(name, settings.pop(name, default), default, *others)

        self.in_dict = take("observation", "tensor", "dict") == "dict"
        self._render_mode = take("render_mode", None, *RENDER_METADATA["render_modes"])
        settings["lenient"] = take("on_illegal", "ignore", "raise") == "ignore"
        settings.update(num_envs=num_envs, workers=workers, autoreset=autoreset)
        super().__init__("environments", settings)

        about = self.handle.description
        self.ends: tuple[str, ...] = tuple(about["ends"])
        self.layout = Layout(
            about["id"],
            tuple(about["pile_planes"]),
            tuple(about["global_planes"]),
            tuple(about["action_names"]),
            *zip(*about["action_rows"], strict=True),
        )
        self.final_dense = np.zeros(self.dense.shape if autoreset == "SameStep" else 0, np.float32)
        self.memory.lend(final_dense=self.final_dense)
        self._seeded = False

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), self._arguments, (self.handle.call("save"), self._seeded)

    def __setstate__(self, saved: tuple[str, bool]) -> None:
        state, self._seeded = saved
        self.handle.call("restore", self.memory, state=state)

    def spaces(self) -> tuple[spaces.Space[Any], spaces.Space[Any]]:
        """Returns one environment's observation and action spaces."""
        n = self.masks.shape[1]
        observations: spaces.Space[Any] = spaces.Box(0, 1, self.dense.shape[1:], np.float32)
        if self.in_dict:
            observations = spaces.Dict(observation=observations, action_mask=spaces.MultiBinary(n))
        return observations, spaces.Discrete(n)

    def observation(self, dense: NDArray[np.float32], mask: NDArray[np.int8]) -> Any:
        return {"observation": dense, "action_mask": mask} if self.in_dict else dense

    def reset(
        self, seed: int | None, options: Mapping[str, Any] | None, rng: np.random.Generator
    ) -> None:
        if unknown := sorted((options or {}).keys() - {"deal"}):
            raise ValueError(f"unknown reset option {unknown[0]!r}; the only one is 'deal'")
        if seed is None and not self._seeded:
            seed = int(rng.integers(2**63))
        self.handle.call("reset", self.memory, seed=seed, **(options or {}))
        self._seeded = True

    def render(self, slot: int) -> Frame | None:
        if self._render_mode == "ansi":
            return str(self.handle.call("text", slot=slot))
        if self._render_mode == "rgb_array":
            pixels = np.empty(self.handle.description["picture"], np.uint8)
            self.handle.call("picture", Memory().lend(pixels=pixels), slot=slot)
            return pixels
        return None
