"""The single environment."""

import copy
import dataclasses
import operator
from typing import Any, Self, SupportsIndex, Unpack

import gymnasium
import numpy as np
from gymnasium.envs.registration import EnvSpec
from gymnasium.utils import seeding
from numpy.typing import NDArray

from patience_gym._cards import CardsLayout, Position
from patience_gym._core import RENDER_METADATA, Environments, Options, with_mask
from patience_gym._limit import MOST_STEPS, asked_of_make, limited
from patience_gym._seeding import Seeded, narrow


class PatienceEnv(Seeded, gymnasium.Env[Any, Any]):
    """One game of patience after another. docs/python.md describes the options."""

    metadata = RENDER_METADATA

    def __init__(self, **options: Unpack[Options]) -> None:
        options = limited(options, asked_of_make(self))
        self._core = Environments(options, num_envs=1, workers=1, autoreset="")
        self.layout = self._core.layout
        self.render_mode = options.get("render_mode")
        self.observation_space, self.action_space = self._core.spaces()
        # Gymnasium's vector environments write their autoreset mode into this.
        self.metadata = dict(self.metadata)

    @property
    def spec(self) -> EnvSpec | None:
        """How it was made, with the step limit that wrappers such as TimeAwareObservation need."""
        return vars(self).get("spec")

    @spec.setter
    def spec(self, spec: EnvSpec | None) -> None:
        steps = self._core.handle.description["max_steps"]
        if spec is not None and steps == MOST_STEPS:
            spec = dataclasses.replace(spec, kwargs=spec.kwargs | {"max_steps": steps})
        elif spec is not None:
            spec = dataclasses.replace(spec, max_episode_steps=steps)
        vars(self)["spec"] = spec

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        """Begins the next deal, the first of `seed`, or `options["deal"]`.

        That is a deal's id or a game file's record. `options["moves"]` plays a record's moves: all
        if it is True, or else so many.
        """
        self._core.reset(self._deal_seed(seed), options)
        super().reset(seed=seed)
        self._core.warn_of_close_seeds([seed])
        outcome: Any = self._core.outcomes.item()
        _, total, steps, cards, end, *_ = outcome
        return self._observe(total, steps, cards, end, False)

    def step(self, action: SupportsIndex) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        """Plays any legal action, whether or not the mask allows it."""
        core = self._core
        core.actions[0] = operator.index(action)
        core.handle.step(core.memory)
        outcome: Any = core.outcomes.item()
        reward, total, steps, cards, end, terminated, truncated, illegal = outcome
        if illegal:
            core.warn_of_conceding()
        observation, info = self._observe(total, steps, cards, end, illegal)
        return observation, reward, terminated, truncated, info

    def _observe(
        self, total: float, steps: int, cards: int, end: int, illegal: bool
    ) -> tuple[Any, dict[str, Any]]:
        core = self._core
        mask = core.masks[0].copy()
        return with_mask(core.observations[0].copy(), mask, core.in_dict), {
            "action_mask": mask,
            "return": total,
            "steps": steps,
            "cards": cards,
            "end": core.ends[end],
            "illegal": illegal,
            "is_success": core.ends[end] == "won",
        }

    def action_masks(self) -> NDArray[np.bool_]:
        """Returns the present mask."""
        mask: NDArray[np.bool_] = self._core.masks[0].astype(np.bool_)
        return mask

    @property
    def cards_layout(self) -> CardsLayout:
        """What the values of the cards observation mean."""
        return self._core.cards_layout

    def position(self) -> Position:
        """Returns all that the player knows, and nothing else."""
        return self._core.position(0)

    def resample(self, seed: int) -> Self:
        """Returns a copy for a fair search, which a deep copy is not: that knows the stock.

        The copy's unseen cards are in a new order, which depends only on `seed` and on what the
        player knows. Its later deals are those of `seed`.
        """
        generator, seed = seeding.np_random(operator.index(seed))
        twin = object.__new__(type(self))
        vars(twin).update(vars(self))
        twin._core = self._core.derive("resample", seed=narrow(seed))
        twin._core.seeded = True
        twin._np_random, twin._np_random_seed = generator, seed
        twin.metadata, twin.action_space = dict(self.metadata), copy.copy(self.action_space)
        twin.action_space.seed(seed)
        return twin

    def render(self) -> Any:
        """Returns the player's view as text or as a picture, as `render_mode` says."""
        return self._core.render(0)

    def close(self) -> None:
        """Frees the environment."""
        self._core.handle.close()
