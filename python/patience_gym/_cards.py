"""A position as the player knows it: as plain data, and as the rows of cards and of features."""

from dataclasses import dataclass
from typing import Any, Self, TypedDict


class Position(TypedDict):
    """All that the player knows. Cards are written as in a game file."""

    tableau: list[list[str]]
    """The piles, each bottom card first."""
    waste: list[str]
    """Bottom card first."""
    stock: list[str]
    """Next card first, if its order is known. If not, it is empty and its cards are unseen."""
    unseen: list[str]
    """Sorted as Python sorts text."""
    foundations: list[list[str]]
    """Each from the Ace up."""
    redeals_left: int


@dataclass(frozen=True)
class CardsLayout:
    """The sections of the cards observation. All but the last hold cards, or 0 for none."""

    tableau: slice
    """`num_piles` piles of equal length, each top card first."""
    waste: slice
    """Top card first."""
    stock: slice
    """Next card first, if its order is known."""
    unseen: slice
    """In ascending order."""
    foundations: slice
    """The top card of each."""
    redeals_left: slice
    num_piles: int
    card_names: tuple[str, ...]
    """By value, which is 16 * suit + rank, the card's name; "" where there is no such card."""

    @classmethod
    def _of(cls, about: dict[str, Any]) -> Self:
        sections = {name: slice(*span) for name, span in about["sections"].items()}
        return cls(**sections, num_piles=about["piles"], card_names=tuple(about["card_names"]))


@dataclass(frozen=True)
class FeaturesLayout:
    """The tokens of the features observation, whose row is a sentence for an embedding bag.

    It is `home loose`, then each group's token and its features, then `end`, then `pad`s.
    """

    size: int
    """The number of distinct tokens."""
    pad: int
    group: int
    """Plus its kind, the token that begins a group: of a pile, a suit, a key or the whole."""
    end: int
    home: int
    """Plus the number of cards on the foundations, the first token."""
    loose: int
    """Plus the number of cards that lie on a parent in a pile's top run, the second token."""
    feature: int
    """The token of feature 0. All higher ones are features too."""

    @property
    def kinds(self) -> int:
        """The number of kinds of group."""
        return self.end - self.group

    @classmethod
    def _of(cls, about: dict[str, Any]) -> Self:
        return cls(**about["tokens"])
