"""What the single environment, the vector environment and evaluation share."""

import functools
import itertools
import os
import weakref
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, Self, TypedDict

import numpy as np
from gymnasium import spaces
from gymnasium.utils import seeding
from numpy.typing import ArrayLike, NDArray

from patience_gym._cards import CardsLayout, FeaturesLayout, Position
from patience_gym._library import BRIEF, COPY, OUTCOME, RESET, RESET_SEEDED, Handle, Memory, ask
from patience_gym._limit import step_limit

StrPath = str | os.PathLike[str]
Frame = str | NDArray[np.uint8]
RENDER_METADATA: dict[str, Any] = {"render_modes": ["ansi", "rgb_array"], "render_fps": 4}

CONCEDE = 2
"""The action that gives up. A mask allows it only for a deal with no move at all."""


PlainObservation = Literal["tensor", "dense", "cards", "buried", "features", "sparse"]
Observation = PlainObservation | Literal["dict", "cards_dict"]
Actions = Literal["ordinary", "macro"]

_OBSERVATIONS = {
    "tensor": ("dense", False),
    "dense": ("dense", False),
    "dict": ("dense", True),
    "cards": ("cards", False),
    "cards_dict": ("cards", True),
    "buried": ("buried", False),
    "features": ("features", False),
    "sparse": ("sparse", False),
}
"""The library's name for each observation, and whether it comes in a dict with the mask."""


class Options(TypedDict, total=False):
    """The keywords of both environments; docs/python.md describes them."""

    game: StrPath
    deals: StrPath
    split: Literal["train", "validation", "test"]
    pool: int
    shuffle: bool
    actions: Actions
    ways: int
    mask: Literal["useful", "legal"]
    reward: Literal["cards", "win", "shaped"]
    win_bonus: float
    gamma: float
    max_steps: int
    max_episode_steps: int | None
    thoughtful: bool
    on_illegal: Literal["ignore", "raise"]
    observation: Observation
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
    """Likewise for the place that they go to; the foundations' row is the last.

    A macro action that builds does not say where, and has its source here too.
    """

    def __deepcopy__(self, _: dict[int, Any]) -> Self:
        return self


@dataclass
class Player:
    """An agent in one environment."""

    number: int
    alive: list[int] | None = None
    """The numbers of all such, until the library has been told them."""
    quick: object = None
    """The spec for which the library has said that a quick operation will do."""


_player_numbers = itertools.count(1)


def choose(name: str, value: object, *valid: object) -> object:
    if value not in valid:
        raise ValueError(f"{name} must be one of {', '.join(map(repr, valid))}, not {value!r}")
    return value


def observation_kind(name: object) -> tuple[str, bool]:
    return _OBSERVATIONS[str(choose("observation", name, *_OBSERVATIONS))]


def with_mask(observation: NDArray[Any], mask: NDArray[np.int8], in_dict: bool) -> Any:
    return {"observation": observation, "action_mask": mask} if in_dict else observation


def narrow(seed: int | None) -> int | None:
    """Returns the deals' seed for one of Gymnasium's, whose own have 128 bits."""
    if seed is None:
        return None
    if not isinstance(seed, int) or seed < 0:
        seeding.np_random(seed)  # which raises the error that Gymnasium's users know
    if seed < 2**64:
        return int(seed)
    return int(np.random.SeedSequence(seed).generate_state(1, np.uint64)[0])


def _opening(options: Mapping[str, Any]) -> dict[str, Any]:
    """Returns the library's arguments for the options of a reset."""
    if unknown := sorted(options.keys() - {"deal", "moves", "position"}):
        valid = "'deal', 'moves', 'position'"
        raise ValueError(f"unknown reset option {unknown[0]!r}; choose from {valid}")
    if "position" in options:
        if len(options) > 1:
            raise ValueError("the reset option 'position' does not go with 'deal' or 'moves'")
        return dict(options)
    moves = options.get("moves", False)
    if not isinstance(moves, int | np.integer | np.bool_) or moves < 0:
        raise ValueError(f"moves must be True, False or a number of moves, not {moves!r}")
    if "deal" not in options:
        if moves:
            raise ValueError("the reset option 'moves' needs 'deal', a record that has them")
        return {}
    if moves and isinstance(options["deal"], str):
        raise ValueError("an id names a deal and no moves: give 'deal' the game's record")
    every = isinstance(moves, bool | np.bool_) and moves
    return {"deal": options["deal"], "moves": -1 if every else int(moves)}


class Batch:
    """An object in the library, and the arrays that it works on."""

    def __init__(self, handle: Handle, n: int) -> None:
        self.handle, about = handle, handle.description
        self.work_on(
            np.zeros(n, np.int64),
            np.zeros((n, *about["shape"]), about["dtype"]),
            np.zeros((n, len(about["action_names"])), np.int8),
            np.zeros(n, OUTCOME),
        )

    def work_on(self, *arrays: NDArray[Any]) -> None:
        self.actions, self.observations, self.masks, self.outcomes = arrays
        vars(self).pop("fields", None)
        self.memory = Memory().lend(
            actions=self.actions,
            observations=self.observations,
            masks=self.masks,
            outcomes=self.outcomes,
        )

    @functools.cached_property
    def fields(self) -> dict[str, NDArray[Any]]:
        return {name: self.outcomes[name] for name in OUTCOME.names or ()}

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
            # TorchRL knows this error by Python's own words for it.
            raise TypeError(
                f"got an unexpected keyword argument {unknown[0]!r}; choose from {valid}"
            )
        settings["max_steps"] = step_limit(settings)
        settings.pop("max_episode_steps", None)

        def take(name: str, default: object, *others: object) -> object:
            return choose(name, settings.pop(name, default), default, *others)

        kind, self.in_dict = observation_kind(settings.get("observation", "tensor"))
        self._render_mode = take("render_mode", None, *RENDER_METADATA["render_modes"])
        settings["lenient"] = take("on_illegal", "ignore", "raise") == "ignore"
        settings.update(observation=kind, num_envs=num_envs, workers=workers, autoreset=autoreset)
        self._adopt(Handle(ask("environments", **settings)), num_envs)

        about = self.handle.description
        self.ends: tuple[str, ...] = tuple(about["ends"])
        self.end_names = np.array(self.ends, dtype=object)
        self.successes = self.end_names == "won"
        self.everyone = np.ones(num_envs, np.bool_)
        self.layout = Layout(
            about["id"],
            tuple(about["pile_planes"]),
            tuple(about["global_planes"]),
            tuple(about["action_names"]),
            *zip(*about["action_rows"], strict=True),
        )
        self.cards_layout, self.features_layout = CardsLayout._of(about), FeaturesLayout._of(about)
        self.seeded = False

    def _adopt(self, handle: Handle, n: int) -> None:
        super().__init__(handle, n)
        if self._arguments[3] == "SameStep":
            self.final = np.zeros_like(self.observations)
            self.memory.lend(final=self.final)

    @functools.cached_property
    def _players(self) -> weakref.WeakKeyDictionary[object, Player]:
        return weakref.WeakKeyDictionary()

    def __deepcopy__(self, _: dict[int, Any]) -> Self:
        """Copies the episodes but for the true order of the unseen cards. It reads no file."""
        return self.derive(COPY)

    @property
    def options(self) -> Options:
        return self._arguments[0]

    def limit(self, max_episode_steps: int) -> None:
        """Changes that option."""
        options: Options = self.options | {"max_episode_steps": max_episode_steps}
        self.handle.call("limit", BRIEF, max_steps=step_limit(options))
        self._arguments = (options, *self._arguments[1:])

    def derive(self, op: int, seed: int = 0) -> Self:
        """Returns the environments that a quick operation makes of these."""
        twin = object.__new__(type(self))
        vars(twin).update(vars(self))
        vars(twin).pop("_players", None)
        twin._adopt(self.handle, len(self.actions))
        twin.memory.number = seed
        self.handle.quick(op, twin.memory)
        twin.handle = Handle(self.handle.description, twin.memory.number)
        return twin

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), self._arguments, (self.handle.call("save"), self.seeded)

    def __setstate__(self, saved: tuple[str, bool]) -> None:
        state, self.seeded = saved
        self.handle.call("restore", state=state)
        self.handle.call("observe", self.memory)

    def spaces(self) -> tuple[spaces.Space[Any], spaces.Space[Any]]:
        """Returns one environment's observation and action spaces."""
        n, one = self.masks.shape[1], self.observations[0]
        highest = max(self.handle.description["limit"] - 1, 1)
        observations: spaces.Space[Any] = spaces.Box(0, highest, one.shape, one.dtype.type)
        if self.in_dict:
            observations = spaces.Dict(observation=observations, action_mask=spaces.MultiBinary(n))
        return observations, spaces.Discrete(n)

    def observation(self) -> Any:
        """Returns a copy of the first slot's observation."""
        observation = self.observations[0].copy()
        return with_mask(observation, self.masks[0].copy(), True) if self.in_dict else observation

    def info(self, outcome: Any, mask: NDArray[np.int8]) -> dict[str, Any]:
        """Returns the `info` of one slot, given its outcome as a tuple."""
        _, total, steps, cards, end, _, _, illegal = outcome
        return {
            "action_mask": mask,
            "return": total,
            "steps": steps,
            "cards": cards,
            "end": self.ends[end],
            "illegal": illegal,
            "is_success": self.ends[end] == "won",
        }

    def position(self, slot: int) -> Position:
        position: Position = self.handle.call("position", BRIEF, slot=slot)
        position["unseen"].sort()
        return position

    def reset(
        self,
        seed: int | None,
        options: Mapping[str, Any] | None,
        seeds: Sequence[int | None] | None = None,
        slots: NDArray[np.bool_] | None = None,
    ) -> None:
        """Resets `slots`, or all. Each takes its own of `seeds` if it has one, or else `seed`."""
        if options or seeds is not None or slots is not None:
            self.handle.call(
                "reset",
                self.memory,
                seed=narrow(seed),
                seeds=None if seeds is None else [narrow(own) for own in seeds],
                slots=None if slots is None else slots.tolist(),
                **_opening(options or {}),
            )
        else:
            self.memory.number = narrow(seed) or 0
            self.handle.quick(RESET if seed is None else RESET_SEEDED, self.memory)
        self.seeded = True

    def player(self, agent: object) -> Player:
        """Returns how the library knows an agent, whose spec it opens once for each object."""
        if (player := self._players.get(agent)) is None:
            player = self._players[agent] = Player(next(_player_numbers))
            player.alive = [other.number for other in self._players.values()]
        return player

    def render(self, slot: int) -> Frame | None:
        if self._render_mode == "ansi":
            return str(self.handle.call("text", slot=slot))
        if self._render_mode == "rgb_array":
            pixels = np.empty(self.handle.description["picture"], np.uint8)
            self.handle.call("picture", Memory().lend(pixels=pixels), slot=slot)
            return pixels
        return None
