"""Recorded games as arrays, for imitation and offline learning."""

import json
import os
import warnings
from collections.abc import Iterable, Mapping
from contextlib import closing
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from patience_gym._core import Actions, PlainObservation, StrPath, observation_kind
from patience_gym._library import OUTCOME, Handle, Memory, ask

_GAMES_AT_ONCE = 100
"""So few that Ctrl-C is soon noticed."""


@dataclass(frozen=True, eq=False)
class Transitions:
    """A row for each action, game after game. The row after one shows what it led to."""

    observations: NDArray[Any]
    masks: NDArray[np.bool_]
    actions: NDArray[np.int64]
    rewards: NDArray[np.float64]
    terminated: NDArray[np.bool_]
    """Set at a game's last move if that won it, or left no legal move."""
    truncated: NDArray[np.bool_]
    """Set at any other last move, as where the player gave up."""
    games: NDArray[np.int64]
    """The row's game, as an index into the fields below."""

    final_observations: NDArray[Any]
    """What each game's last move led to."""
    won: NDArray[np.bool_]
    ids: tuple[str, ...]
    agents: tuple[str, ...]
    trained_on: Any = field(default=None, repr=False)
    """The record of the games' deals, which `evaluate` takes as `trained_on=data`."""

    rivals: NDArray[Any] | None = field(default=None, repr=False)
    """With macro actions, the position after each action of each row's mask, its own among them."""
    rival_rows: NDArray[np.int64] | None = field(default=None, repr=False)
    rival_actions: NDArray[np.int64] | None = field(default=None, repr=False)
    """The row and the action of each of those, as `masks.nonzero()` has them."""

    def __len__(self) -> int:
        return len(self.actions)


def load_games(
    source: StrPath | Iterable[Mapping[str, Any]],
    *,
    game: StrPath | None = None,
    agent: str | None = None,
    won_only: bool = False,
    episodes: int | None = None,
    observation: PlainObservation = "tensor",
    actions: Actions = "ordinary",
    rivals: bool = True,
    mask: Literal["useful", "legal"] = "legal",
    reward: Literal["cards", "win", "shaped"] = "cards",
    win_bonus: float = 0,
    gamma: float = 0,
    thoughtful: bool = False,
    allow_test_deals: bool = False,
) -> Transitions:
    """Replays a game file, an evaluation's folder or some records, and returns what a learner saw.

    `game`, `agent` and `won_only` choose among the games, and `episodes` takes the first so many.
    Those with no moves, such as the deals that the solver did not win, are left out. The other
    keywords are an environment's. Whatever the mask, rewards and ends are those under "legal".

    Macro actions make the games' moves that cannot be taken back, in their order. A game that they
    cannot follow stops there, with a warning. `rivals=False` saves the memory of the rivals.

    Games on test deals are refused, unless `allow_test_deals` is set.
    """
    kind, in_dict = observation_kind(observation)
    if in_dict:
        raise ValueError(f"the masks come by themselves, so observation cannot be {observation!r}")
    if episodes is not None and episodes < 1:
        raise ValueError(f"episodes must be at least 1, not {episodes}")
    settings = {
        "game": game,
        "agent": agent,
        "won_only": won_only,
        "episodes": episodes,
        "observation": kind,
        "actions": actions,
        "rivals": rivals,
        "mask": mask,
        "reward": reward,
        "win_bonus": win_bonus,
        "gamma": gamma,
        "thoughtful": thoughtful,
        "allow_test_deals": allow_test_deals,
    }
    if isinstance(source, str | os.PathLike):
        settings["path"] = source
    else:
        records = [source] if isinstance(source, Mapping) else source
        settings["records"] = "\n".join(json.dumps(record) for record in records)
    with closing(Handle(ask("recordings", **settings))) as handle:
        data = _write(handle)
    if cut := handle.description["cut"]:
        warnings.warn(f"macro actions do not follow {cut} of the games to the end", stacklevel=2)
    if outside := np.count_nonzero(~data.masks[np.arange(len(data)), data.actions]):
        text = f'{outside} of the {len(data)} actions are outside the mask; mask="legal" has all'
        warnings.warn(text, stacklevel=2)
    return data


def _write(handle: Handle) -> Transitions:
    about = handle.description
    lengths = about["lengths"]
    starts = np.cumsum([0, *lengths])
    rows = {
        "observations": handle.empty(starts[-1]),
        "masks": np.empty((starts[-1], len(about["action_names"])), np.bool_),
        "actions": np.empty(starts[-1], np.int64),
        "outcomes": np.empty(starts[-1], OUTCOME),
    }
    rival_starts = np.cumsum([0, *about["rivals"]])
    final, rivals = handle.empty(len(lengths)), handle.empty(rival_starts[-1])
    for first in range(0, len(lengths), _GAMES_AT_ONCE):
        end = min(first + _GAMES_AT_ONCE, len(lengths))
        parts = {name: array[starts[first] : starts[end]] for name, array in rows.items()}
        parts["rivals"] = rivals[rival_starts[first] : rival_starts[end]]
        handle.call("write", Memory().lend(**parts, final=final[first:end]), first=first, end=end)
    outcomes = rows.pop("outcomes")
    if len(rivals):
        rows["rival_rows"], rows["rival_actions"] = rows["masks"].nonzero()
        rows["rivals"] = rivals
    return Transitions(
        **rows,
        rewards=outcomes["reward"].copy(),
        terminated=outcomes["terminated"].copy(),
        truncated=outcomes["truncated"].copy(),
        games=np.repeat(np.arange(len(lengths)), lengths),
        final_observations=final,
        won=outcomes["end"][starts[1:] - 1] == about["ends"].index("won"),
        ids=tuple(about["ids"]),
        agents=tuple(about["agents"]),
        trained_on=about["trained_on"],
    )
