"""What the modules of all model files share, and the way back to a file."""

import base64
import os
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from patience_gym._core import PlainObservation, StrPath
from patience_gym._lessons import TrainedOn, lessons
from patience_gym._library import ask


class Model(nn.Module):
    """The network of a model file."""

    observation: PlainObservation
    """What it reads, as an environment's option."""
    ways: int
    """The number of ways to freeze cards that it was trained with, or 0 for all."""
    trained_on: list[Any]
    """The deals that it has learned from. Append those that you fine-tune it on."""

    def __init__(self, about: dict[str, Any]) -> None:
        super().__init__()
        self.observation, self.trained_on = about["observation"], [about["trained_on"]]
        self.ways = about["ways"]
        self._origin = {"rules": about["rules"], "parent": about["trained_on"]}

    def _tensors(self) -> dict[str, Tensor]:
        """Returns the weights as the model's file names and shapes them."""
        raise NotImplementedError

    def _constant(self, name: str, value: Any) -> None:
        """Keeps a tensor that follows from the game, and moves from device to device with it."""
        self.register_buffer(name, torch.as_tensor(value), persistent=False)


def tensors_of(about: dict[str, Any]) -> dict[str, Tensor]:
    """Returns a model's tensors, by name."""
    return {
        t["name"]: torch.tensor(np.frombuffer(base64.b64decode(t["data"]), "<f4")).view(t["shape"])
        for t in about["tensors"]
    }


def linear(weight: Tensor, bias: Tensor) -> nn.Linear:
    """Returns a layer whose weight is given as inputs by outputs."""
    layer = nn.Linear(len(weight), weight.shape[1], device="meta")
    layer.weight, layer.bias = nn.Parameter(weight.T.contiguous()), nn.Parameter(bias.flatten())
    return layer


def save(module: Model, path: StrPath, *, trained_on: TrainedOn = None) -> None:
    """Writes a module from `load_value` or `load_policy` as a model file, for every command.

    The file names the model that the module began as, and has the deals of that model, of the
    module's `trained_on` and of the keyword.
    """
    if not isinstance(module, Model):
        raise TypeError(
            f"only a module from load_value or load_policy can be saved as a model, not a "
            f"{type(module).__name__}: play another with Agent(name, network=module)"
        )
    tensors = []
    for name, tensor in module._tensors().items():
        data = tensor.detach().float().cpu().numpy().astype("<f4").tobytes()
        tensors.append(
            {"name": name, "shape": list(tensor.shape), "data": base64.b64encode(data).decode()}
        )
    learned = lessons([module.trained_on, trained_on])
    ask("write_model", path=os.fspath(path), **module._origin, trained_on=learned, tensors=tensors)
