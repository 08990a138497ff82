"""A position as the player knows it: as plain data, and as the cards observation."""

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
