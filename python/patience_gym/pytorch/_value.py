"""The value networks of internal/nn/poolnet and internal/nn/sparsenet, in floats."""

from typing import Any

import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn.functional import embedding_bag, leaky_relu, pad

from patience_gym._cards import FeaturesLayout
from patience_gym.pytorch._groups import pool, sum_groups
from patience_gym.pytorch._model import Model, linear, tensors_of


class ValueModel(Model):
    """A value network. It is a callable as `Agent(name, network=...)` takes one."""

    table: nn.Parameter
    """A row for each token. Those that are no features stay zero."""

    def __init__(self, about: dict[str, Any]) -> None:
        super().__init__(about)
        self.layout, self.cards = FeaturesLayout._of(about), about["cards"]

    def forward(self, observations: Tensor | NDArray[Any]) -> Tensor:
        """Returns each position's score, which is the sum of its `values`."""
        return self.values(observations).sum(1)

    def values(self, observations: Tensor | NDArray[Any]) -> Tensor:
        """Returns for each position the chance of a win, and the share of cards that end at home.

        A network of `search` adds the share that end at home or on a parent.
        """
        observations = torch.as_tensor(observations, device=self.table.device)
        if observations.ndim != 2 or observations.dtype == torch.uint8:
            raise ValueError(f'it reads a batch of rows of observation="{self.observation}"')
        home, loose = observations[:, 0] - self.layout.home, observations[:, 1] - self.layout.loose
        gained = self._logits(observations).sigmoid()
        # Each head says how much is gained of what is left to gain.
        now = torch.stack([home // self.cards * self.cards, home, home + loose], 1) / self.cards
        now = now[:, : gained.shape[1]]
        return torch.addcmul(now, 1 - now, gained)

    def _logits(self, observations: Tensor) -> Tensor:
        raise NotImplementedError

    def _set_table(self, features: Tensor) -> None:
        self.table = nn.Parameter(pad(features, (0, 0, self.layout.feature, 0)))

    def _table(self) -> Tensor:
        """Returns the table, through which no gradient reaches the tokens that are no features."""
        if not torch.is_grad_enabled():
            return self.table
        return pad(self.table[self.layout.feature :], (0, 0, self.layout.feature, 0))


class PooledValue(ValueModel):
    def __init__(self, about: dict[str, Any]) -> None:
        super().__init__(about)
        t, self.ceiling = tensors_of(about), about["ceiling"]
        rows = torch.zeros(self.layout.size - self.layout.feature, t["table.weight"].shape[1])
        self._set_table(rows.index_copy(0, t["table.rows"].long(), t["table.weight"]))
        self.first, self.second, self.heads = (
            linear(t[f"{name}.weight"], t[f"{name}.bias"]) for name in ("first", "second", "heads")
        )

    def _logits(self, observations: Tensor) -> Tensor:
        sums, places = sum_groups(observations, self._table(), self.layout)
        x = pool(sums.relu(), places, len(observations), self.layout.kinds).flatten(1)
        for layer in (self.first, self.second, self.heads):
            x = layer(x.clamp(0, self.ceiling))
        return x

    def _tensors(self) -> dict[str, Tensor]:
        rows = self.table[self.layout.feature :]
        tensors = {"table.rows": torch.arange(len(rows)), "table.weight": rows}
        for name, layer in (("first", self.first), ("second", self.second), ("heads", self.heads)):
            tensors |= {f"{name}.weight": layer.weight.T, f"{name}.bias": layer.bias[None]}
        return tensors


class SparseValue(ValueModel):
    def __init__(self, about: dict[str, Any]) -> None:
        super().__init__(about)
        t, self.slope = tensors_of(about), about["slope"]
        self._set_table(t["sparse.weight"])
        self.bias = nn.Parameter(t["sparse.bias"])
        self.dense = linear(t["dense.weight"], t["dense.bias"])
        self.heads = linear(t["heads.weight"].T, t["heads.bias"])

    def _logits(self, observations: Tensor) -> Tensor:
        x = embedding_bag(observations.int(), self._table(), mode="sum") + self.bias
        logits: Tensor = self.heads(leaky_relu(self.dense(leaky_relu(x, self.slope)), self.slope))
        return logits

    def _tensors(self) -> dict[str, Tensor]:
        return {
            "sparse.weight": self.table[self.layout.feature :],
            "sparse.bias": self.bias,
            "dense.weight": self.dense.weight.T,
            "dense.bias": self.dense.bias,
            "heads.weight": self.heads.weight,
            "heads.bias": self.heads.bias,
        }
