"""The network for the cards observation. internal/nn/policynet/tokens.go explains the tokens."""

from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import embedding, pad

from patience_gym._cards import CardsLayout
from patience_gym.pytorch._policy import PlacesPolicy

KING, SUITS, GRID_START = 13, 4, 3
RUN_DEPTHS, SEATS, TALON_DEPTHS, GAPS = 5, 3, 7, 8
ON_PARENT, ON_OTHER, ON_TABLE = range(SEATS)

SITE_HOME, SITE_UNSEEN, SITE_TABLEAU = range(3)
SITE_STOCK = SITE_TABLEAU + RUN_DEPTHS * SEATS * 2
SITE_WASTE = SITE_STOCK + TALON_DEPTHS
SITES = SITE_WASTE + 2 * TALON_DEPTHS

ITSELF, TWIN, RELATIONS = 0, 1, 7
TOKEN_RANK = RELATIONS * SITES
TOKEN_OVER_HIGH = TOKEN_RANK + KING
TOKEN_OVER_LOW = TOKEN_OVER_HIGH + GAPS

TOKEN_STOCK = 10
TOKEN_HEIGHT = TOKEN_STOCK + 27


def _rank(cards: Tensor) -> Tensor:
    return cards % 16


class CardsPolicy(PlacesPolicy):
    run_moves: bool
    fits: Tensor
    """By child and parent."""
    related: Tensor
    """By relation from the twin on, card and other card."""
    copies: Tensor
    """By card."""
    talon_depths: Tensor
    starts: Tensor
    """Where each place begins in the observation, and where the last one ends."""
    members: Tensor
    """By place and index in the observation."""

    def __init__(self, about: dict[str, Any]) -> None:
        super().__init__(about)
        self.layout = layout = CardsLayout._of(about)
        self.decks, self.run_moves = about["decks"], about["run_moves"]
        exists = torch.tensor([name != "" for name in layout.card_names])
        fits, same = torch.tensor(about["fits"]), torch.eye(len(exists), dtype=torch.bool)
        equal = torch.tensor(about["equals"]) & ~same
        related = torch.stack([same, equal, fits, fits.T, same.roll(-1, 1), same.roll(1, 1)])
        depths = range(layout.waste.stop - layout.waste.start)
        height = layout.tableau.stop // layout.num_piles
        starts = [*range(0, layout.tableau.stop + 1, height), layout.stock.start, layout.stock.stop]
        self._constant("fits", fits)
        self._constant("related", related.float())
        self._constant("copies", exists * self.decks)
        grouped = [min(depth, depth.bit_length() + 1, TALON_DEPTHS - 1) for depth in depths]
        self._constant("talon_depths", torch.tensor(grouped, dtype=torch.int64))
        self._constant("starts", starts)
        index = torch.arange(layout.stock.stop)
        inside = (self.starts[:-1, None] <= index) & (index < self.starts[1:, None])
        self._constant("members", inside.float())

    def _sites(self, observations: Tensor) -> Tensor:
        """Returns the site of every value up to the foundations."""
        piles = torch.unflatten(
            observations[:, self.layout.tableau], 1, (self.layout.num_piles, -1)
        )
        beneath = pad(piles[..., 1:], (0, 1))
        on_parent = self.fits[piles, beneath].long()
        seats = torch.where(
            beneath == 0, ON_TABLE, torch.where(on_parent == 1, ON_PARENT, ON_OTHER)
        )
        runs = pad((1 - on_parent).cumsum(-1)[..., :-1], (1, 0)).clamp(max=RUN_DEPTHS - 1)
        tableau = SITE_TABLEAU + (runs * SEATS + seats) * 2 + pad(on_parent[..., :-1], (1, 0))
        redeal = observations[:, self.layout.redeals_left].clamp(max=1)
        waste = SITE_WASTE + redeal * TALON_DEPTHS + self.talon_depths
        stock = (SITE_STOCK + self.talon_depths).expand_as(waste)
        return torch.cat([tableau.flatten(1), waste, stock, torch.full_like(waste, SITE_UNSEEN)], 1)

    def _card_codes(self, observations: Tensor) -> Tensor:
        """Returns the code of every card on show, and zeros where there is none."""
        encoder = self.layers["encoder"]
        table, sites = encoder.get_parameter("weight").T, self._sites(observations)
        cards = observations[:, : sites.shape[1]]
        # How many copies of each card are at each site. Those not found are home.
        counts = table.new_zeros(len(cards), len(self.copies) * SITES)
        counts = counts.scatter_add(1, cards * SITES + sites, (cards > 0).to(table.dtype))
        counts = torch.unflatten(counts, 1, (-1, SITES))
        counts[..., SITE_HOME] = self.copies - counts.sum(2)
        by_relation = torch.unflatten(table[TWIN * SITES : TOKEN_RANK], 0, (-1, SITES))
        relatives = torch.einsum("rco,bos,rsh->bch", self.related, counts, by_relation)

        cards, sites = cards[:, : self.layout.stock.stop], sites[:, : self.layout.stock.stop]
        # A card's own copy was counted as its twin.
        own = table[ITSELF * SITES :][:SITES] - by_relation[0]
        if self.decks == 1:
            own = own + by_relation[0, SITE_HOME]
        sums = relatives.gather(1, cards[..., None].expand(-1, -1, table.shape[1]))
        sums = sums + embedding(sites, own) + embedding(TOKEN_RANK + _rank(cards) - 1, table)
        tops = torch.unflatten(observations[:, self.layout.foundations], 1, (-1, self.decks))
        for token, top in ((TOKEN_OVER_HIGH, tops[..., 0]), (TOKEN_OVER_LOW, tops[..., -1])):
            heights = top.new_zeros(len(top), SUITS).scatter_add(1, top // 16, _rank(top))
            gaps = (_rank(cards) - heights.gather(1, cards // 16)).clamp(0, GAPS - 1)
            sums = sums + embedding(token + gaps, table)
        return (sums + encoder.get_parameter("bias")).relu() * (cards > 0)[..., None]

    def _whole(self, observations: Tensor) -> Tensor:
        layout, layer = self.layout, self.layers["global"]
        stock = (observations[:, layout.stock.start : layout.unseen.stop] > 0).sum(1, keepdim=True)
        tokens = [
            observations[:, layout.redeals_left],
            TOKEN_STOCK + (stock + 3) // 4,
            TOKEN_HEIGHT + _rank(observations[:, layout.foundations]),
        ]
        sums = embedding(torch.cat(tokens, 1), layer.get_parameter("weight").T).sum(1)
        return (sums + layer.get_parameter("bias")).relu()

    def _depths(self, observations: Tensor, game: Tensor, action: Tensor) -> Tensor:
        """Returns how many cards lie on the one that each action moves."""
        source, destination = self.source[action], self.destination[action]
        top, target = (_rank(observations[game, self.starts[p]]) for p in (source, destination))
        grid = (self.layout.num_piles + 1) ** 2
        # With one grid, only a King may fill a space. Further grids move longer runs there.
        to_space = (
            KING - top if len(self.source) == GRID_START + grid else (action - GRID_START) // grid
        )
        is_run = (source < self.layout.num_piles) & (self.kinds[action, 0] > 0) & self.run_moves
        return torch.where(target == 0, to_space, target - top - 1).clamp(min=0) * is_run

    def _score(self, observations: Tensor, game: Tensor, action: Tensor) -> tuple[Tensor, Tensor]:
        observations = observations.long()
        cards = self._card_codes(observations)
        padded = pad(cards, (0, 0, 0, 1))

        def card(game: Tensor, place: Tensor, depth: Tensor | int) -> Tensor:
            index = self.starts[place] + depth
            return padded[game, torch.where(index < self.starts[place + 1], index, -1)]

        everyone, places = (
            torch.arange(n, device=cards.device) for n in (len(cards), len(self.members))
        )
        codes = self._hidden("place", self.members @ cards, card(everyone[:, None], places, 0))
        source, depth = self.source[action], self._depths(observations, game, action)
        covered = card(game, self.destination[action], 0) * (1 - self.kinds[action, 1:2])
        touched = [card(game, source, depth), card(game, source, depth + 1), covered]
        return self._heads(codes, self._whole(observations), touched, game, action)
