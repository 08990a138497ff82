"""The first layer of a network that reads the features observation."""

import torch
from torch import Tensor, nn
from torch.nn.functional import embedding_bag

from patience_gym._cards import FeaturesLayout


def sum_groups(
    observations: Tensor, table: Tensor, layout: FeaturesLayout
) -> tuple[Tensor, Tensor]:
    """Returns the sum of a table's rows for each group, and its place among the batch's kinds.

    That is its row times `kinds + 1`, plus its kind. What is in no group has the kind `kinds`.
    """
    # The padding that all rows end in need not be read.
    used = int(observations.amax(0).count_nonzero()) if len(observations) else 1
    tokens = observations[:, 2:used].flatten().int()
    starts = ((tokens <= layout.end) & (tokens != layout.pad)).nonzero()[:, 0]
    places = starts // max(used - 2, 1) * (layout.kinds + 1) + tokens[starts] - layout.group
    return embedding_bag(tokens, table, starts.int(), mode="sum"), places


def pool(codes: Tensor, places: Tensor, rows: int, kinds: int) -> Tensor:
    """Returns the sum of the groups' codes for each row and kind."""
    sums = codes.new_zeros(rows * (kinds + 1), codes.shape[1]).index_add(0, places, codes)
    return sums.view(rows, kinds + 1, codes.shape[1])[:, :kinds]


class GroupBag(nn.Module):
    """It adds up each group's embeddings, rectifies the sum, and adds up the groups of each kind.

    A batch of observations gives `layout.kinds * width` numbers for each.
    """

    def __init__(self, layout: FeaturesLayout, width: int) -> None:
        super().__init__()
        self.layout = layout
        self.weight = nn.Parameter(torch.empty(layout.size, width).uniform_(-0.02, 0.02))

    def forward(self, observations: Tensor) -> Tensor:
        sums, places = sum_groups(observations, self.weight, self.layout)
        return pool(sums.relu(), places, len(observations), self.layout.kinds).flatten(1)
