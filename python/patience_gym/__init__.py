"""Gymnasium environments for Thieves of Egypt and Thirty Nine Steps, on Patience's Go core."""

import gymnasium

from patience_gym import _limit
from patience_gym._agent import Agent
from patience_gym._cards import CardsLayout, FeaturesLayout, Position
from patience_gym._core import CONCEDE, Layout
from patience_gym._env import PatienceEnv
from patience_gym._evaluate import Evaluation, Games, evaluate
from patience_gym._library import ClosedError, IllegalActionError, TreeFullError
from patience_gym._search import Solution, Value, ValueNetwork, macro_moves, solve
from patience_gym._transitions import Transitions, load_games
from patience_gym._tree import Nodes, Tree
from patience_gym._vector import PatienceVectorEnv

__all__ = [
    "CONCEDE",
    "GAMES",
    "Agent",
    "CardsLayout",
    "ClosedError",
    "Evaluation",
    "FeaturesLayout",
    "Games",
    "IllegalActionError",
    "Layout",
    "Nodes",
    "PatienceEnv",
    "PatienceVectorEnv",
    "Position",
    "Solution",
    "Transitions",
    "Tree",
    "TreeFullError",
    "Value",
    "ValueNetwork",
    "evaluate",
    "load_games",
    "macro_moves",
    "solve",
]

# Listed here so that an import does not start the Go runtime, which cannot be forked.
GAMES = {
    "Patience/ThievesOfEgypt-v0": "thieves-of-egypt",
    "Patience/ThirtyNineSteps-v0": "thirty-nine-steps",
    "Patience/ThirtyNineStepsStock-v0": "thirty-nine-steps-stock",
    "Patience/ThirtyNineStepsMini-v0": "thirty-nine-steps-mini",
    "Patience/ThirtyNineStepsClassic-v0": "thirty-nine-steps-classic",
}
"""The game of each registered id."""

for _id, _game in GAMES.items():
    # The environment enforces the order of calls and the step limit itself, so make() need not
    # hide action_masks() behind wrappers.
    gymnasium.register(
        _id,
        entry_point="patience_gym:PatienceEnv",
        vector_entry_point="patience_gym:PatienceVectorEnv",
        kwargs={"game": _game},
        max_episode_steps=_limit.DEFAULT,
        additional_wrappers=_limit.WRAPPERS,
        order_enforce=False,
        disable_env_checker=True,
    )
