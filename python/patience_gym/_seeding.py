"""Gymnasium's contract for seeds, on a core whose deals have seeds of 64 bits."""

from typing import TYPE_CHECKING

import numpy as np
from gymnasium.utils import seeding

if TYPE_CHECKING:
    from patience_gym._core import Environments


def narrow(seed: int | None) -> int | None:
    """Returns the deals' seed for one of Gymnasium's, whose own have 128 bits."""
    if seed is None:
        return None
    if not isinstance(seed, int) or seed < 0:
        seeding.np_random(seed)  # which raises the error that Gymnasium's users know
    if seed < 2**64:
        return int(seed)
    return int(np.random.SeedSequence(seed).generate_state(1, np.uint64)[0])


class Seeded:
    """Ties an environment's deals to its `np_random` and `np_random_seed`."""

    _core: "Environments"
    _np_random: np.random.Generator | None
    _np_random_seed: int | None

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
