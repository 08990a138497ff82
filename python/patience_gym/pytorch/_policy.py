"""The networks of internal/nn/policynet that read a tensor, and what all of them share."""

import math
from typing import Any, Literal

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn


class Policy(nn.Module):
    """A policy and its value. It has a `Linear` in `layers` for each layer of its model."""

    observation: Literal["dense", "buried", "cards"]
    """What it reads, as an environment's option."""
    mask: Literal["useful", "legal"]
    """The mask that it was trained under."""
    trained_on: list[Any]
    """The deals that it has learned from, for `evaluate`. Append those that you fine-tune it on."""

    def __init__(self, about: dict[str, Any]) -> None:
        super().__init__()
        self.observation, self.mask = about["observation"], about["mask"]
        self.trained_on = [about["trained_on"]]
        self.layers = nn.ModuleDict()
        params = torch.tensor(about["params"], dtype=torch.float32)
        for layer in about["layers"]:
            weight, bias, outputs = layer["Weight"], layer["Bias"], layer["Out"]
            linear = nn.Linear(layer["In"], outputs, device="meta")
            linear.weight = nn.Parameter(
                params[weight:bias].view(-1, outputs).T.contiguous().clone()
            )
            linear.bias = nn.Parameter(params[bias : bias + outputs].clone())
            self.layers[layer["Name"]] = linear

    def forward(self, observations: Tensor, masks: Tensor) -> tuple[Tensor, Tensor]:
        """Returns a batch's logits and values. A masked action has the lowest finite logit."""
        game, action = masks.nonzero(as_tuple=True)
        allowed, values = self._score(observations, game, action)
        logits = allowed.new_full(masks.shape, torch.finfo(allowed.dtype).min)
        return logits.index_put((game, action), allowed), values[:, 0]

    @torch.no_grad()
    def act(self, observations: NDArray[Any], masks: NDArray[Any]) -> NDArray[np.int64]:
        """Returns the likeliest actions. It is a policy as `patience_gym.evaluate` takes one."""
        device = next(self.parameters()).device
        logits, _ = self(*(torch.as_tensor(x, device=device) for x in (observations, masks)))
        return np.asarray(logits.argmax(1).cpu())

    def _score(self, observations: Tensor, game: Tensor, action: Tensor) -> tuple[Tensor, Tensor]:
        """Returns the logit of each pair of a game and an action, and a column of values."""
        raise NotImplementedError

    def _hidden(self, name: str, *inputs: Tensor) -> Tensor:
        return torch.relu(self.layers[name](torch.cat(inputs, -1)))

    def _constant(self, name: str, value: Any) -> None:
        """Keeps a tensor that follows from the game, and moves from device to device with it."""
        self.register_buffer(name, torch.as_tensor(value), persistent=False)


class FlatPolicy(Policy):
    def _score(self, observations: Tensor, game: Tensor, action: Tensor) -> tuple[Tensor, Tensor]:
        summary = self._hidden("summary", self._hidden("encoder", observations.flatten(1)))
        return self.layers["policy"](summary)[game, action], self.layers["value"](summary)


class PlacesPolicy(Policy):
    """A network that has a code for each place: the piles, the waste and the stock."""

    source: Tensor
    destination: Tensor
    """For each action, its places. The source stands in for a foundation."""
    kinds: Tensor
    """For each action, whether it goes to a pile, goes home, or turns the stock or the waste."""

    def __init__(self, about: dict[str, Any]) -> None:
        super().__init__(about)
        source, destination = torch.tensor(about["action_rows"]).T
        to_pile, home = destination < about["piles"], destination == about["piles"] + 2
        self._constant("source", source)
        self._constant("destination", torch.where(home, source, destination))
        self._constant("kinds", torch.stack([to_pile, home, ~to_pile & ~home], 1).float())

    def _heads(
        self, codes: Tensor, whole: Tensor, touched: list[Tensor], game: Tensor, action: Tensor
    ) -> tuple[Tensor, Tensor]:
        """Scores actions by the places' codes, the whole position's row, and what each touches."""
        pooled = codes.sum(1) / math.sqrt(codes.shape[1])
        summary = self._hidden("summary", pooled, codes[:, -2], codes[:, -1], whole)
        ends = [codes[game, self.source[action]], codes[game, self.destination[action]]]
        moves = self._hidden("action", *touched, *ends, summary[game], self.kinds[action])
        logits = self.layers["policy"](self._hidden("judge", moves))
        return logits[:, 0], self.layers["value"](self._hidden("critic", summary))


class PilesPolicy(PlacesPolicy):
    def _score(self, observations: Tensor, game: Tensor, action: Tensor) -> tuple[Tensor, Tensor]:
        rows = observations[:, :-1]
        touched = [rows[game, self.source[action]], rows[game, self.destination[action]]]
        return self._heads(
            self._hidden("encoder", rows), observations[:, -1], touched, game, action
        )
