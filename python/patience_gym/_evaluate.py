"""Evaluation of a Python policy, as an ordinary evaluation run."""

import functools
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, field, fields
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from patience_gym._agent import Agent
from patience_gym._core import (
    Actions,
    Batch,
    Observation,
    Options,
    StrPath,
    choose,
    observation_kind,
    with_mask,
)
from patience_gym._env import PatienceEnv
from patience_gym._lessons import Learned, TrainedOn, lessons
from patience_gym._library import BRIEF, Handle, ask


class Games:
    """Which game each row of a policy's call is of. It is valid during that call."""

    index: NDArray[np.int64]
    """The game's place among the evaluation's deals, from 0."""
    slot: NDArray[np.int64]
    """A number below `batch_size` that the game has to itself until it ends."""
    begins: NDArray[np.bool_]
    """Whether this is the game's first step."""

    def __init__(self, handle: Handle, blank: Callable[[], PatienceEnv]) -> None:
        self._handle: Handle | None = handle
        self._blank = blank
        self.index, self.slot, steps = np.array(handle.call("games", BRIEF), np.int64).T
        self.begins = steps == 0

    def __len__(self) -> int:
        return len(self.index)

    def _present(self) -> Handle:
        if self._handle is None:
            raise RuntimeError("these games have moved on: use those of the present call")
        return self._handle

    def env(self, row: int) -> PatienceEnv:
        """Returns a new environment at the row's position, to search in.

        It is already a resample, so nothing that is done with it can show the true stock.
        """
        record, actions, seed = self._present().call("sample", BRIEF, slot=row)
        env = self._blank()
        env.reset(seed=0, options={"deal": record, "moves": True})
        for action in actions:
            env.step(action)
        return env.resample(seed)


Policy = Callable[[Any, NDArray[np.bool_]], ArrayLike]
PolicyWithGames = Callable[[Any, NDArray[np.bool_], Games], ArrayLike]


@dataclass(frozen=True)
class Evaluation:
    """A row of `patience eval`. Printing it gives the table, with its notes.

    On `screened` deals, `win_rate` is not the game's. `pass_share` is then the share of shuffles
    that pass, and `game_win_rate` the product of the two. On other deals those fields are None.
    """

    game: str
    deals: str
    agent: str
    episodes: int
    wins: int
    win_rate: float
    ci_low: float
    ci_high: float
    mean_cards: float
    mean_steps: float
    ms_per_episode: float
    table: str = field(repr=False)
    thoughtful: bool = False
    pass_share: float | None = None
    game_win_rate: float | None = None
    game_ci_low: float | None = None
    game_ci_high: float | None = None
    illegal_actions: int = 0

    def __str__(self) -> str:
        return self.table


def evaluate(
    policy: Policy | PolicyWithGames | Agent,
    game: StrPath = "thieves-of-egypt",
    *,
    name: str | None = None,
    version: int = 1,
    out: StrPath | None = None,
    resume: bool = False,
    episodes: int | None = None,
    deals: StrPath = "shuffled",
    split: Literal["train", "validation", "test"] = "test",
    seed: int = 0,
    actions: Actions | None = None,
    ways: int | None = None,
    mask: Literal["useful", "legal"] | None = None,
    max_steps: int | None = None,
    thoughtful: bool = False,
    batch_size: int = 256,
    observation: Observation | None = None,
    on_illegal: Literal["raise", "ignore"] = "raise",
    with_games: bool = False,
    trained_on: TrainedOn = None,
) -> Evaluation:
    """Plays `policy` on the deals that `patience eval` plays with the same settings.

    `policy(observations, masks)` returns an action for each of at most `batch_size` games;
    which game is in which row changes from call to call. For a policy that remembers or searches,
    `with_games=True` adds a third argument, `Games`. An `Agent` plays its own moves as it does on
    the command line, and the keywords about actions and observations mean nothing to it.

    It may play any legal action, or give up with CONCEDE. An illegal one raises
    IllegalActionError or, with `on_illegal="ignore"`, takes a step, moves nothing and is counted.

    `trained_on` states the deals that it learned from, and the table then counts those that it
    plays. A policy, or the object that it is a method of, may have that as an attribute instead.
    A module from `load_policy` does, and its `actions`, `ways`, `mask` and `observation` are then
    the defaults, in place of an environment's.

    The run is kept in the new folder `out`, with the policy under `name`, or "python". After an
    interruption, `resume` continues it, unless it was begun under another `version`: raise that
    whenever the policy changes.
    """
    if episodes is not None and episodes < 1:
        raise ValueError(f"episodes must be at least 1, not {episodes}")
    if version < 1:
        raise ValueError(f"version must be at least 1, not {version}")
    candidates = (policy, getattr(policy, "__self__", None))
    owner = next((each for each in candidates if isinstance(each, Learned)), None)
    own_observation: Observation = getattr(owner, "observation", "tensor")
    own_mask: Literal["useful", "legal"] = getattr(owner, "mask", "useful")
    shows = observation or own_observation
    kind, in_dict = observation_kind(shows)
    rules: Options = {"game": game, "mask": mask or own_mask, "thoughtful": thoughtful}
    model = owner if str(getattr(owner, "actions", "")) == "macro" else None
    rules["actions"] = actions or ("macro" if model else "ordinary")
    rules["ways"] = getattr(model, "ways", 0) if ways is None else ways
    if max_steps is not None:
        rules["max_steps"] = max_steps
    blank = functools.cache(
        lambda: PatienceEnv(**rules | {"observation": shows, "on_illegal": on_illegal})
    )
    agent = policy if isinstance(policy, Agent) else None
    about = ask(
        "evaluation",
        **rules,
        **({"agent": agent.spec, **agent._guide.settings} if agent else {}),
        name=name,
        play_version=version,
        out=out,
        resume=resume,
        episodes=episodes,
        deals=deals,
        split=split,
        seed=seed,
        observation=kind,
        lenient=choose("on_illegal", on_illegal, "raise", "ignore") == "ignore",
        num_envs=batch_size,
        trained_on=lessons([owner, trained_on]),
    )
    with closing(Handle(about)) as handle:
        if agent:
            agent._guide.finish(handle.call("play"))
        else:
            with_games = with_games or getattr(owner, "with_games", False)
            _play(policy, Batch(handle, batch_size), in_dict, blank if with_games else None)
        answer = handle.call("finish")
    row = answer["result"]["rows"][0] | {
        "table": answer["table"],
        "illegal_actions": answer["illegal"],
    }
    return Evaluation(**{f.name: row[f.name] for f in fields(Evaluation) if f.name in row})


def _play(
    policy: Callable[..., ArrayLike],
    batch: Batch,
    in_dict: bool,
    blank: Callable[[], PatienceEnv] | None,
) -> None:
    """Plays all the games. With `blank`, which makes an environment, the policy gets `Games`."""
    while n := batch.handle.call("advance", batch.memory):
        masks = batch.masks[:n].copy()
        shown = with_mask(batch.observations[:n].copy(), masks, in_dict)
        games = [Games(batch.handle, blank)] if blank else []
        batch.set_actions(policy(shown, masks.astype(np.bool_), *games), n)
        for stale in games:
            stale._handle = None
