"""What the single environment and the native vector have alike."""

import copy
from typing import Self

import numpy as np
from gymnasium.envs.registration import EnvSpec
from gymnasium.utils import seeding

from patience_gym._cards import CardsLayout, FeaturesLayout
from patience_gym._core import Environments
from patience_gym._library import CLONE
from patience_gym._limit import stating


class Base:
    """The owner of environments in the library, whose deals it ties to its `np_random`."""

    _core: Environments
    _np_random: np.random.Generator | None
    _np_random_seed: int | None

    @property
    def spec(self) -> EnvSpec | None:
        """How it was made. The step limit that it states is the one that holds."""
        return vars(self).get("spec")

    @spec.setter
    def spec(self, spec: EnvSpec | None) -> None:
        vars(self)["spec"] = spec and self._take_spec(spec)

    def _take_spec(self, spec: EnvSpec) -> EnvSpec:
        return stating(spec, self._core.options)

    @property
    def cards_layout(self) -> CardsLayout:
        """What the values of the cards observation mean."""
        return self._core.cards_layout

    @property
    def features_layout(self) -> FeaturesLayout:
        """What the values of the features observation mean."""
        return self._core.features_layout

    def clone(self) -> Self:
        """Returns an exact copy, which knows the true order of the unseen cards.

        A deep copy does not: unless it is of a resample, it has those cards in a new order.
        """
        return copy.deepcopy(self, {id(self._core): self._core.derive(CLONE)})

    @property
    def np_random(self) -> np.random.Generator:
        """The generator. Once another is assigned, the next reset draws its seed from that."""
        if self._np_random is None:
            self._np_random, self._np_random_seed = seeding.np_random()
        return self._np_random

    @np_random.setter
    def np_random(self, value: np.random.Generator) -> None:
        self._np_random, self._np_random_seed = value, -1
        self._core.seeded = False

    def _deal_seed(self, seed: int | None) -> int | None:
        """Returns the seed that a reset starts the deals of, or None if they go on."""
        if seed is not None or self._core.seeded:
            return seed
        generator = self.np_random
        if self._np_random_seed in (None, -1):
            return int(generator.integers(2**63))
        return self._np_random_seed
