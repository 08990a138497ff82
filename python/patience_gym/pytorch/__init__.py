"""PPO's networks as PyTorch modules, to study or fine-tune. This module needs PyTorch."""

from patience_gym._core import StrPath
from patience_gym._library import ask
from patience_gym.pytorch._cards import CardsPolicy
from patience_gym.pytorch._policy import FlatPolicy, PilesPolicy, Policy

__all__ = ["Policy", "load_policy"]


def load_policy(game: StrPath = "thieves-of-egypt", model: StrPath | None = None) -> Policy:
    """Returns the game's shipped PPO model, or that of a model's file or a run's folder."""
    about = ask("policy", game=game, model=model)
    if about["observation"] == "cards":
        return CardsPolicy(about)
    return FlatPolicy(about) if about["network"] == "flat" else PilesPolicy(about)
