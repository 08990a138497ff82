"""Patience's networks as PyTorch modules, and back again. This module needs PyTorch."""

from patience_gym._core import StrPath
from patience_gym._library import ask
from patience_gym.pytorch._cards import CardsPolicy
from patience_gym.pytorch._groups import GroupBag
from patience_gym.pytorch._model import Model, save
from patience_gym.pytorch._policy import (
    AfterstatesPolicy,
    FeaturesPolicy,
    FlatPolicy,
    PilesPolicy,
    Policy,
)
from patience_gym.pytorch._value import PooledValue, SparseValue, ValueModel

__all__ = ["GroupBag", "Model", "Policy", "ValueModel", "load_policy", "load_value", "save"]


def load_policy(game: StrPath = "thieves-of-egypt", model: StrPath | None = None) -> Policy:
    """Returns the game's shipped PPO model, or that of a model's file or a run's folder."""
    about = ask("policy", game=game, model=model)
    kinds: dict[str, type[Policy]] = {
        "flat": FlatPolicy,
        "afterstates": AfterstatesPolicy,
        "cards": CardsPolicy,
        "features": FeaturesPolicy,
    }
    return (kinds.get(about["network"]) or kinds.get(about["observation"], PilesPolicy))(about)


def load_value(game: StrPath = "thieves-of-egypt", model: StrPath | None = None) -> ValueModel:
    """Returns the game's shipped value network, or that of a model's file or a run's folder."""
    about = ask("value_model", game=game, model=model)
    return PooledValue(about) if about["observation"] == "features" else SparseValue(about)
