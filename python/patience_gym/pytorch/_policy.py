"""The networks of internal/nn/policynet, but for that of the cards."""

import math
from typing import Any, Literal

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn.functional import pad

from patience_gym._cards import FeaturesLayout
from patience_gym._core import Actions
from patience_gym._tree import Tree
from patience_gym.pytorch._groups import pool, sum_groups
from patience_gym.pytorch._model import Model, linear, tensors_of


class Policy(Model):
    """A policy and its value. It has a `Linear` in `layers` for each layer of its model."""

    actions: Actions
    mask: Literal["useful", "legal"]
    """The options of the environment that it was trained in."""

    def __init__(self, about: dict[str, Any]) -> None:
        super().__init__(about)
        self.actions, self.mask = about["actions"], about["mask"]
        tensors = tensors_of(about)
        names = [name.removesuffix(".bias") for name in tensors if name.endswith(".bias")]
        self.layers = nn.ModuleDict(
            {name: linear(tensors[f"{name}.weight"], tensors[f"{name}.bias"]) for name in names}
        )

    def _tensors(self) -> dict[str, Tensor]:
        return {name: p.T if p.ndim == 2 else p for name, p in self.layers.named_parameters()}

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
    """For each action, its flags, such as whether it goes to a pile or goes home."""

    def __init__(self, about: dict[str, Any]) -> None:
        super().__init__(about)
        source, destination = torch.tensor(about["action_rows"]).T
        home = destination == about["piles"] + 2
        self._constant("source", source)
        self._constant("destination", torch.where(home, source, destination))
        self._constant("kinds", torch.tensor(about["flags"], dtype=torch.float32))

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


def _groups(policy: Policy, layout: FeaturesLayout, observations: Tensor) -> tuple[Tensor, Tensor]:
    """Returns the code of each pile's group, and the sum of each kind's for each row."""
    encoder = policy.layers["encoder"]
    sums, places = sum_groups(observations, encoder.get_parameter("weight").T.contiguous(), layout)
    groups = (sums + encoder.get_parameter("bias")).relu()
    pooled = pool(groups, places, len(observations), layout.kinds)
    return groups[places % (layout.kinds + 1) == 0], pooled.flatten(1)


class FeaturesPolicy(PlacesPolicy):
    def __init__(self, about: dict[str, Any]) -> None:
        super().__init__(about)
        self.layout, self.piles = FeaturesLayout._of(about), about["piles"]

    def _score(self, observations: Tensor, game: Tensor, action: Tensor) -> tuple[Tensor, Tensor]:
        piles, whole = _groups(self, self.layout, observations)
        # The waste and the stock have no codes of their own.
        codes = pad(torch.unflatten(piles, 0, (len(observations), self.piles)), (0, 0, 0, 2))
        return self._heads(codes, whole, [], game, action)


class AfterstatesPolicy(Policy):
    """It scores an action by the position that it leads to, and so needs more than the mask."""

    with_games = True

    def __init__(self, about: dict[str, Any]) -> None:
        super().__init__(about)
        self.layout = FeaturesLayout._of(about)

    def score(self, observations: Tensor) -> tuple[Tensor, Tensor]:
        """Returns for each position the logit of an action that leads there, and its value."""
        _, pooled = _groups(self, self.layout, observations)
        x = self._hidden("judge", self._hidden("summary", pooled))
        return self.layers["policy"](x)[:, 0], self.layers["value"](x)[:, 0]

    def _score(self, observations: Tensor, game: Tensor, action: Tensor) -> tuple[Tensor, Tensor]:
        raise TypeError(
            "an afterstates network reads the positions that the actions lead to: give those "
            "to `score`, as a Tree or the rivals of load_games have them"
        )

    @torch.no_grad()
    def act(
        self, observations: NDArray[Any], masks: NDArray[Any], games: Any = None
    ) -> NDArray[np.int64]:
        """It needs the `Games` of an evaluation, or else the environment or the vector."""
        if games is None:
            return super().act(observations, masks)
        with Tree(games, "features", ways=self.ways) as tree:
            children = tree.expand(tree.roots)
            actions = tree.actions(children.nodes)
        offered = (actions >= 0) & masks[children.parents, actions].astype(np.bool_)
        logits = np.where(masks, np.finfo(np.float32).min, -np.inf)
        rivals = torch.as_tensor(children.observations[offered])
        scores, _ = self.score(rivals.to(next(self.parameters()).device))
        logits[children.parents[offered], actions[offered]] = scores.cpu().numpy()
        return np.asarray(logits.argmax(1))
