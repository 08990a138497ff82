"""The tree of macro moves, for searches in batches."""

import operator
from dataclasses import dataclass
from typing import Any, Self, SupportsIndex

import gymnasium
import numpy as np
from gymnasium.vector import VectorEnv
from numpy.typing import ArrayLike, NDArray

from patience_gym._base import Base
from patience_gym._core import PlainObservation, observation_kind
from patience_gym._evaluate import Games
from patience_gym._library import BRIEF, Handle, Memory

# It mirrors env.Node.
_ABOUT = np.dtype(
    {
        "names": ["parents", "keys", "cards", "loose", "won", "blind"],
        "formats": ["i8", "u8", "i8", "i8", "?", "?"],
    },
    align=True,
)


@dataclass(frozen=True, eq=False)
class Nodes:
    """Some nodes of a tree, with a row in each array for each."""

    nodes: NDArray[np.int64]
    parents: NDArray[np.int64]
    """A root is its own parent."""
    observations: NDArray[Any]
    won: NDArray[np.bool_]
    blind: NDArray[np.bool_]
    """Whether the last move drew an unseen card, which lies face down and ends the tree."""
    cards: NDArray[np.int64]
    """The number on the foundations."""
    loose: NDArray[np.int64]
    """The number that lie on a parent in a pile's top run."""
    keys: NDArray[np.uint64]
    """They are equal for the nodes of one root that are one position."""

    def __len__(self) -> int:
        return len(self.nodes)


def node_array(nodes: ArrayLike) -> NDArray[np.int64]:
    array = np.atleast_1d(nodes)
    if array.ndim != 1 or (array.dtype.kind not in "iu" and array.size > 0):
        raise TypeError(f"nodes must be a row of integers, not {array.shape} of {array.dtype}")
    return np.ascontiguousarray(array, np.int64)


class Tree:
    """A search tree over macro moves, from the present position of each slot of `env`.

    That is an environment, a native vector, or the `Games` of an evaluation, and may go on
    afterwards. The tree holds only what the player knows, has every way to freeze cards, and keeps
    their suits open. It may grow to `max_nodes`, by default five million, and writes observations
    on all cores or on `workers`. It is freed when it is closed or collected.

    `ways`, unless 0, keeps only so many ways for each move, those that bury least. It may then
    miss a win.
    """

    roots: NDArray[np.int64]

    def __init__(
        self,
        env: gymnasium.Env[Any, Any] | VectorEnv[Any, Any, Any] | Games,
        observation: PlainObservation = "cards",
        *,
        max_nodes: int | None = None,
        ways: int = 0,
        workers: int = 0,
    ) -> None:
        kind, in_dict = observation_kind(observation)
        if in_dict:
            raise ValueError(f"a node has no mask, so observation cannot be {observation!r}")
        if max_nodes is not None and max_nodes < 1:
            raise ValueError(f"max_nodes must be at least 1, not {max_nodes}")
        bare = getattr(env, "unwrapped", env)
        if not isinstance(bare, Base | Games):
            raise TypeError(f"{bare} is not one of Patience's own environments")
        owner = bare._present() if isinstance(bare, Games) else bare._core.handle
        settings = {"observation": kind, "workers": workers, "max_nodes": max_nodes, "ways": ways}
        self._handle = Handle(owner.call("tree", BRIEF, **settings))
        self.roots = np.arange(self._handle.description["roots"])

    def __len__(self) -> int:
        return int(self._handle.call("size", BRIEF))

    def expand(self, nodes: ArrayLike) -> Nodes:
        """Returns all the children of each node in turn. They are the same each time.

        A node that is won or blind, or has no macro move, has none.
        """
        nodes = node_array(nodes)
        children = np.empty(self._handle.call("expand", Memory().lend(nodes=nodes)), np.int64)
        self._handle.call("children", Memory().lend(nodes=children))
        return self.observe(children)

    def observe(self, nodes: ArrayLike) -> Nodes:
        """Returns of any nodes, such as the roots, what `expand` does of children."""
        nodes = node_array(nodes)
        about, observations = np.empty(len(nodes), _ABOUT), self._handle.empty(len(nodes))
        self._handle.call(
            "nodes", Memory().lend(nodes=nodes, about=about, observations=observations)
        )
        fields = {name: about[name].copy() for name in _ABOUT.names or ()}
        return Nodes(nodes=nodes, observations=observations, **fields)

    def line(self, node: SupportsIndex) -> list[int]:
        """Returns the ordinary actions that lead to a node from its root.

        They settle which suits are frozen where, so play a long line and not its first macro move.
        """
        line: list[int] = self._handle.call("line", BRIEF, node=operator.index(node))
        return line

    def actions(self, nodes: ArrayLike) -> NDArray[np.int64]:
        """Returns the macro action that leads to each node from its parent, or -1 if none does."""
        nodes = node_array(nodes)
        actions = np.empty_like(nodes)
        self._handle.call("actions", Memory().lend(nodes=nodes, actions=actions))
        return actions

    def close(self) -> None:
        """Frees the tree."""
        self._handle.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
