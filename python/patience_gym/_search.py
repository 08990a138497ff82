"""What a search is built from: the solver, the macro moves and the value network."""

from typing import Any, Literal, NamedTuple

import gymnasium
import numpy as np
from numpy.typing import ArrayLike, NDArray

from patience_gym._core import Observation, StrPath
from patience_gym._env import PatienceEnv
from patience_gym._library import BRIEF, Handle, Memory, ask
from patience_gym._limit import of_wrappers
from patience_gym._network import Guide, Network
from patience_gym._tree import Tree, node_array


def _handle(env: gymnasium.Env[Any, Any]) -> Handle:
    bare = getattr(env, "unwrapped", env)
    if not isinstance(bare, PatienceEnv):
        raise TypeError(f"{bare} is not one of Patience's own single environments")
    return bare._core.handle


class Solution(NamedTuple):
    """What the solver found out about a position."""

    verdict: Literal["winnable", "unwinnable", "unknown"]
    actions: list[int]
    """They win if the verdict is "winnable". Otherwise there are none."""


def solve(
    env: gymnasium.Env[Any, Any],
    *,
    nodes: int | None = None,
    thoughtful: bool = False,
    network: Network | None = None,
    observation: Observation | None = None,
) -> Solution:
    """Decides the present position of `env` with all cards known, and leaves it as it is.

    While real cards are unseen it is refused: a fair player asks about `env.resample(seed)`, and
    `thoughtful=True` shows it their true order. `nodes` is its budget of positions, by default that
    of `patience solve`. A line is no answer if it is longer than the steps that are left, and is
    refused if the "useful" mask would end the episode before it does.

    `network` orders the search for a win, as it guides an `Agent`. No proof rests on it.
    """
    if nodes is not None and nodes < 1:
        raise ValueError(f"nodes must be at least 1, not {nodes}")
    asked = {"nodes": nodes, "thoughtful": thoughtful, "max_steps": of_wrappers(env)}
    guide = Guide(network, observation)
    return Solution(**guide.finish(_handle(env).call("solve", None, **guide.settings, **asked)))


def macro_moves(env: gymnasium.Env[Any, Any]) -> list[list[int]]:
    """Returns the actions of each macro move, from what the player knows.

    A macro move is one move that cannot be taken back, with those that prepare it and the safe
    cards that then go home. With `actions="macro"`, each is one action. Ordinary actions need
    `mask="legal"`, and are refused where cards freeze, since one move's could lose a win there.
    """
    moves: list[list[int]] = _handle(env).call("macros", BRIEF)["moves"]
    return moves


class Value(NamedTuple):
    """What a value network expects, if it plays on from a position."""

    win: float
    """The chance of a win."""
    cards: float
    """The share of the cards that end at home."""
    score: float
    """What the built-in agents rank positions by: cards count in it as well as the win."""


class ValueNetwork:
    """The game's shipped value network, or that of a model's file or a training run's folder.

    It sees only what the player knows.
    """

    ways: int
    """The number of ways to freeze cards that it was trained with, or 0 for all."""

    def __init__(self, game: StrPath = "thieves-of-egypt", model: StrPath | None = None) -> None:
        self._arguments = (game, model)
        self._handle = Handle(ask("valuer", game=game, model=model))
        self.ways = self._handle.description["ways"]

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), self._arguments

    def __call__(self, env: gymnasium.Env[Any, Any]) -> Value:
        """Returns the value of the present position of `env`."""
        return Value(**_handle(env).call("value", BRIEF, valuer=self._handle)[0])

    def macro_moves(self, env: gymnasium.Env[Any, Any]) -> list[tuple[list[int], Value]]:
        """Returns the actions of each macro move, and the value of the position after them.

        After the draw of an unseen card, that is the value before the card is turned.
        """
        answer = _handle(env).call("macros", BRIEF, valuer=self._handle)
        return list(zip(answer["moves"], (Value(**v) for v in answer["values"]), strict=True))

    def scores(self, tree: Tree, nodes: ArrayLike) -> NDArray[np.float32]:
        """Returns the score of each of a tree's nodes."""
        nodes = node_array(nodes)
        scores = np.empty(len(nodes), np.float32)
        tree._handle.call("scores", Memory().lend(nodes=nodes, values=scores), valuer=self._handle)
        return scores
