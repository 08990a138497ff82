"""The network for the cards observation. internal/nn/policynet/tokens.go explains the tokens."""

from types import SimpleNamespace
from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import embedding, pad

from patience_gym._cards import CardsLayout
from patience_gym.pytorch._policy import PlacesPolicy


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
        self.numbering = SimpleNamespace(**about["numbering"])
        self.decks, self.run_moves = about["decks"], about["run_moves"]
        exists = torch.tensor([name != "" for name in layout.card_names])
        fits, same = torch.tensor(about["fits"]), torch.eye(len(exists), dtype=torch.bool)
        equal = torch.tensor(about["equals"]) & ~same
        related = torch.stack([same, equal, fits, fits.T, same.roll(-1, 1), same.roll(1, 1)])
        height = layout.tableau.stop // layout.num_piles
        starts = [*range(0, layout.tableau.stop + 1, height), layout.stock.start, layout.stock.stop]
        self._constant("fits", fits)
        self._constant("related", related.float())
        self._constant("copies", exists * self.decks)
        grouped = self.numbering.depth_groups[: layout.waste.stop - layout.waste.start]
        self._constant("talon_depths", torch.tensor(grouped, dtype=torch.int64))
        self._constant("starts", starts)
        index = torch.arange(layout.stock.stop)
        inside = (self.starts[:-1, None] <= index) & (index < self.starts[1:, None])
        self._constant("members", inside.float())

    def _rank(self, cards: Tensor) -> Tensor:
        return cards % int(self.numbering.suit_step)

    def _piles(self, observations: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """Returns the piles' cards, the card beneath each, and whether that is its parent."""
        piles = torch.unflatten(
            observations[:, self.layout.tableau], 1, (self.layout.num_piles, -1)
        )
        beneath = pad(piles[..., 1:], (0, 1))
        return piles, beneath, self.fits[piles, beneath].long()

    def _sites(self, observations: Tensor) -> Tensor:
        """Returns the site of every value up to the foundations."""
        n, (_, beneath, on_parent) = self.numbering, self._piles(observations)
        seats = torch.where(
            beneath == 0, n.on_table, torch.where(on_parent == 1, n.on_parent, n.on_other)
        )
        runs = pad((1 - on_parent).cumsum(-1)[..., :-1], (1, 0)).clamp(max=n.run_depths - 1)
        tableau = n.site_tableau + (runs * n.seats + seats) * 2 + pad(on_parent[..., :-1], (1, 0))
        redeal = observations[:, self.layout.redeals_left].clamp(max=1)
        waste = n.site_waste + redeal * n.talon_depths + self.talon_depths
        stock = (n.site_stock + self.talon_depths).expand_as(waste)
        return torch.cat(
            [tableau.flatten(1), waste, stock, torch.full_like(waste, n.site_unseen)], 1
        )

    def _card_codes(self, observations: Tensor) -> Tensor:
        """Returns the code of every card on show, and zeros where there is none."""
        n, encoder = self.numbering, self.layers["encoder"]
        table, sites = encoder.get_parameter("weight").T, self._sites(observations)
        cards = observations[:, : sites.shape[1]]
        # How many copies of each card are at each site. Those not found are home.
        counts = table.new_zeros(len(cards), len(self.copies) * n.sites)
        counts = counts.scatter_add(1, cards * n.sites + sites, (cards > 0).to(table.dtype))
        counts = torch.unflatten(counts, 1, (-1, n.sites))
        counts[..., n.site_home] = self.copies - counts.sum(2)
        by_relation = torch.unflatten(table[n.twin * n.sites : n.token_rank], 0, (-1, n.sites))
        relatives = torch.einsum("rco,bos,rsh->bch", self.related, counts, by_relation)

        cards, sites = cards[:, : self.layout.stock.stop], sites[:, : self.layout.stock.stop]
        # A card's own copy was counted as its twin.
        own = table[n.itself * n.sites :][: n.sites] - by_relation[0]
        if self.decks == 1:
            own = own + by_relation[0, n.site_home]
        sums = relatives.gather(1, cards[..., None].expand(-1, -1, table.shape[1]))
        sums = sums + embedding(sites, own) + embedding(n.token_rank + self._rank(cards) - 1, table)
        tops = torch.unflatten(observations[:, self.layout.foundations], 1, (-1, self.decks))
        for token, top in ((n.token_over_high, tops[..., 0]), (n.token_over_low, tops[..., -1])):
            heights = top.new_zeros(len(top), n.suits).scatter_add(
                1, top // n.suit_step, self._rank(top)
            )
            gaps = (self._rank(cards) - heights.gather(1, cards // n.suit_step)).clamp(
                0, n.gaps - 1
            )
            sums = sums + embedding(token + gaps, table)
        return (sums + encoder.get_parameter("bias")).relu() * (cards > 0)[..., None]

    def _whole(self, observations: Tensor) -> Tensor:
        n, layout, layer = self.numbering, self.layout, self.layers["global"]
        stock = (observations[:, layout.stock.start : layout.unseen.stop] > 0).sum(1, keepdim=True)
        tokens = [
            observations[:, layout.redeals_left],
            n.token_stock + (stock + 3) // 4,
            n.token_height + self._rank(observations[:, layout.foundations]),
        ]
        sums = embedding(torch.cat(tokens, 1), layer.get_parameter("weight").T).sum(1)
        return (sums + layer.get_parameter("bias")).relu()

    def _depths(self, observations: Tensor, game: Tensor, action: Tensor) -> Tensor:
        """Returns how many cards lie on the one that each action moves."""
        n, source, destination = self.numbering, self.source[action], self.destination[action]
        if self.actions == "macro":
            return self._macro_depths(observations, game, action)
        top, target = (
            self._rank(observations[game, self.starts[p]]) for p in (source, destination)
        )
        grid = (self.layout.num_piles + 1) ** 2
        # With one grid, only a King may fill a space. Further grids move longer runs there.
        to_space = (
            n.king - top
            if len(self.source) == n.first_cell + grid
            else (action - n.first_cell) // grid
        )
        is_run = (source < self.layout.num_piles) & (self.kinds[action, n.to_pile] > 0)
        is_run &= self.run_moves
        return torch.where(target == 0, to_space, target - top - 1).clamp(min=0) * is_run

    def _macro_depths(self, observations: Tensor, game: Tensor, action: Tensor) -> Tensor:
        """A pile's action takes its head, or else the highest card of the run that can go home."""
        n, source = self.numbering, self.source[action]
        piles, _, on_parent = self._piles(observations)
        pile = source.clamp(max=self.layout.num_piles - 1)
        cards, head = piles[game, pile], on_parent[game, pile].cumprod(1).sum(1)
        tops = observations[game, self.layout.foundations]
        in_run = torch.arange(cards.shape[1], device=cards.device) <= head[:, None]
        needed = (cards[..., None] == tops[:, None] + 1).any(2) | (self._rank(cards) == 1)
        highest = (needed & in_run).byte().argmax(1)
        return torch.where(self.kinds[action, n.of_run] > 0, highest, head) * (source == pile)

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
        goes_home = self.kinds[action, self.numbering.to_foundation, None]
        covered = card(game, self.destination[action], 0) * (1 - goes_home)
        touched = [card(game, source, depth), card(game, source, depth + 1), covered]
        return self._heads(codes, self._whole(observations), touched, game, action)
