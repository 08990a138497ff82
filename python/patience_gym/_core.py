"""What the single environment, the vector environment and evaluation share."""

import itertools
import os
import weakref
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, Self, TypedDict

import numpy as np
from gymnasium import spaces
from numpy.typing import ArrayLike, NDArray

from patience_gym._library import OUTCOME, Handle, Memory, warn
from patience_gym._seeding import narrow

StrPath = str | os.PathLike[str]
Frame = str | NDArray[np.uint8]
RENDER_METADATA: dict[str, Any] = {"render_modes": ["ansi", "rgb_array"], "render_fps": 4}

CONCEDE = 2
"""The action that gives up. An environment takes it only for a deal with no move at all."""


class Options(TypedDict, total=False):
    """The keywords of both environments; docs/python.md describes them."""

    game: StrPath
    deals: StrPath
    split: Literal["train", "validation", "test"]
    pool: int
    shuffle: bool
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

    def __deepcopy__(self, _: dict[int, Any]) -> Self:
        return self


_player_numbers = itertools.count(1)


def _choose(name: str, value: object, *valid: object) -> object:
    if value not in valid:
        raise ValueError(f"{name} must be one of {', '.join(map(repr, valid))}, not {value!r}")
    return value


class Batch:
    """An object in the library, and the arrays that it works on."""

    def __init__(self, kind: str, settings: dict[str, Any]) -> None:
        self._adopt(Handle.open(kind, settings), settings["num_envs"])

    def _adopt(self, handle: Handle, n: int) -> None:
        self.handle, about = handle, handle.description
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
        self._order_chosen = "shuffle" in options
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
        self.seeded = False

    def _adopt(self, handle: Handle, n: int) -> None:
        super()._adopt(handle, n)
        same_step = self._arguments[3] == "SameStep"
        self.final_dense = np.zeros(self.dense.shape if same_step else 0, np.float32)
        self.memory.lend(final_dense=self.final_dense)
        self._players: weakref.WeakKeyDictionary[object, int] = weakref.WeakKeyDictionary()

    def __deepcopy__(self, _: dict[int, Any]) -> Self:
        """Copies the episodes, and shares the rules and deals instead of reading them again."""
        twin = object.__new__(type(self))
        vars(twin).update(vars(self))
        twin._adopt(self.handle.clone(), len(self.actions))
        twin.handle.call("observe", twin.memory)
        return twin

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), self._arguments, (self.handle.call("save"), self.seeded)

    def __setstate__(self, saved: tuple[str, bool]) -> None:
        state, self.seeded = saved
        self.handle.call("restore", state=state)
        self.handle.call("observe", self.memory)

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
        self,
        seed: int | None,
        options: Mapping[str, Any] | None,
        seeds: Sequence[int | None] | None = None,
        slots: NDArray[np.bool_] | None = None,
    ) -> None:
        """Resets `slots`, or all. Each takes its own of `seeds` if it has one, or else `seed`."""
        if unknown := sorted((options or {}).keys() - {"deal"}):
            raise ValueError(f"unknown reset option {unknown[0]!r}; the only one is 'deal'")
        self.handle.call(
            "reset",
            self.memory,
            seed=narrow(seed),
            seeds=None if seeds is None else [narrow(own) for own in seeds],
            slots=None if slots is None else slots.tolist(),
            **(options or {}),
        )
        self.seeded = True

    def warn_of_close_seeds(self, seeds: Sequence[int | None]) -> None:
        """Warns if these seeds may be among 0, 1, 2 and so on, and those are not independent."""
        deals = self.handle.description["deals"]
        if deals > 1 and not self._order_chosen and any(seeds):
            warn(
                f"among these {deals} deals a seed only picks where to start, so environments "
                "seeded 0, 1, 2 play the same deals one episode apart. Pass shuffle=True for "
                "independent orders, or shuffle=False to keep this one"
            )

    def warn_of_conceding(self) -> None:
        """Warns if the last step ignored CONCEDE, which an agent would then repeat to no end."""
        if (self.outcomes["illegal"] & (self.actions == CONCEDE)).any():
            warn(
                "step(CONCEDE) was ignored as an illegal action: the episode goes on until its "
                "step limit. When an agent gives up, call reset(), with reset_mask for a vector"
            )

    def act(self, agent: object, spec: StrPath) -> list[int]:
        """Returns each slot's action by `spec`, which is opened once for each `agent`."""
        alive = None
        if agent not in self._players:
            self._players[agent] = next(_player_numbers)
            alive = list(self._players.values())
        number = self._players[agent]
        actions: list[int] = self.handle.call("act", agent=spec, player=number, players=alive)
        return actions

    def render(self, slot: int) -> Frame | None:
        if self._render_mode == "ansi":
            return str(self.handle.call("text", slot=slot))
        if self._render_mode == "rgb_array":
            pixels = np.empty(self.handle.description["picture"], np.uint8)
            self.handle.call("picture", Memory().lend(pixels=pixels), slot=slot)
            return pixels
        return None
