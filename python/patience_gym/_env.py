"""The single environment."""

import copy
import operator
from collections.abc import Callable, Mapping
from functools import partial
from types import MappingProxyType
from typing import Any, Self, SupportsIndex, Unpack

import gymnasium
import numpy as np
from gymnasium.envs.registration import EnvSpec
from numpy.typing import NDArray

from patience_gym._base import Base
from patience_gym._cards import Position
from patience_gym._core import RENDER_METADATA, Environments, Options, narrow
from patience_gym._later import Later, seeded, seeded_generator, snapshot
from patience_gym._library import RESAMPLE, STEP
from patience_gym._limit import is_given

_SHARED = {"_later", "_np_random_seed", "layout", "metadata", "render_mode", "spec"}
"""What a deep copy need not copy: it never changes, or `_twin` has seen to it."""


class PatienceEnv(Base, gymnasium.Env[Any, Any]):
    """One game of patience after another. docs/python.md describes the options."""

    metadata = RENDER_METADATA
    action_space: Any = Later()
    observation_space: Any = Later()
    _np_random: Any = Later()
    _later: Mapping[str, Callable[[], Any]] = MappingProxyType({})

    def __init__(self, **options: Unpack[Options]) -> None:
        self._core = Environments(options, num_envs=1, workers=1, autoreset="")
        self.layout = self._core.layout
        self.render_mode = options.get("render_mode")
        self.observation_space, self.action_space = self._core.spaces()
        # Gymnasium's vector environments write their autoreset mode into this.
        self.metadata = dict(self.metadata)

    def _take_spec(self, spec: EnvSpec) -> EnvSpec:
        core, steps = self._core, spec.max_episode_steps
        # `make` assigns a spec with no limit, and only then shows whether it has one. Our
        # default must not cut short the episodes of a TimeLimit that it may put around us.
        if steps is not None or not is_given(core.options.get("max_episode_steps")):
            core.limit(steps or -1)
        return super()._take_spec(spec)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        """Begins the next deal, the first of `seed`, or what `options` give.

        "deal" is a deal's id or a game file's record. "moves" plays a record's moves: all if it is
        True, or else so many. "position" is what `position()` gives, or a board as text. Its unseen
        cards are shuffled anew each time, as the seed decides.
        """
        self._core.reset(self._deal_seed(seed), options)
        if seed is not None:
            self._seed_later(seed)
        return self._observe(self._core.outcomes.item())

    def _seed_later(self, seed: int) -> None:
        vars(self).pop("_np_random", None)
        self._later = {**self._later, "_np_random": partial(seeded_generator, seed)}
        self._np_random_seed = seed

    def step(self, action: SupportsIndex) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        """Plays any legal action, whether or not the mask allows it, or gives up with CONCEDE."""
        core = self._core
        core.actions[0] = operator.index(action)
        core.handle.quick(STEP, core.memory)
        outcome: Any = core.outcomes.item()
        observation, info = self._observe(outcome)
        reward, _, _, _, _, terminated, truncated, _ = outcome
        return observation, reward, terminated, truncated, info

    def _observe(self, outcome: Any) -> tuple[Any, dict[str, Any]]:
        core = self._core
        return core.observation(), core.info(outcome, core.masks[0].copy())

    def action_masks(self) -> NDArray[np.bool_]:
        """Returns the present mask."""
        mask: NDArray[np.bool_] = self._core.masks[0].astype(np.bool_)
        return mask

    def position(self) -> Position:
        """Returns all that the player knows, and nothing else."""
        return self._core.position(0)

    def resample(self, seed: int) -> Self:
        """Returns one of the games that the player cannot tell from this one, for a fair search.

        The copy's unseen cards are in a new order, which depends only on `seed` and on what the
        player knows. Its later deals are those of `seed`.
        """
        seed = operator.index(seed)
        twin = self._twin()
        twin._core = self._core.derive(RESAMPLE, narrow(seed) or 0)
        twin._core.seeded = True
        twin._seed_later(seed)
        twin._later = {**twin._later, "action_space": seeded(twin._later["action_space"], seed)}
        return twin

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        twin = memo[id(self)] = self._twin()
        for name in vars(twin).keys() - _SHARED:
            vars(twin)[name] = copy.deepcopy(vars(twin)[name], memo)
        return twin

    def __getstate__(self) -> dict[str, Any]:
        # A pickle outlasts a release, so it holds the objects and not our ways to make them.
        made = {name: getattr(self, name) for name in self._later}
        return {name: value for name, value in (vars(self) | made).items() if name != "_later"}

    def _twin(self) -> Self:
        """Returns a shallow copy, but for the spaces, the generator and the metadata."""
        twin = object.__new__(type(self))
        own, later = vars(twin), dict(self._later)
        own.update(vars(self), metadata=dict(self.metadata), _later=later)
        for name in own.keys() & {"action_space", "observation_space", "_np_random"}:
            later[name] = snapshot(own.pop(name))
        return twin

    def render(self) -> Any:
        """Returns the player's view as text or as a picture, as `render_mode` says."""
        return self._core.render(0)

    def close(self) -> None:
        """Frees the environment."""
        self._core.handle.close()
