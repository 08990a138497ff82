"""The native vector environment."""

import dataclasses
from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import Any, Unpack

import numpy as np
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from patience_gym._base import Base
from patience_gym._core import RENDER_METADATA, Environments, Options, with_mask
from patience_gym._library import STEP, Memory

_PRESENCE_KEYS = ("_return", "_steps", "_cards", "_illegal", "_action_mask", "_end", "_is_success")


class PatienceVectorEnv(Base, VectorEnv[Any, Any, Any]):
    """Many games, stepped on all cores by one call. Use it from one thread at a time.

    With `copy=False`, each step overwrites the observations and masks of the last.
    `workers=0` uses every core; results do not depend on it.
    """

    _own_seeds: Mapping[int, int] = MappingProxyType({})
    """By slot, the seed that it was given in a list."""

    def __init__(
        self,
        num_envs: int = 1,
        *,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        copy: bool = True,
        workers: int = 0,
        **options: Unpack[Options],
    ) -> None:
        mode = AutoresetMode(autoreset_mode)
        self._core = Environments(options, num_envs, workers, mode.value)
        self._copy = copy
        self._same_step = mode is AutoresetMode.SAME_STEP
        self.num_envs = num_envs
        self.layout = self._core.layout
        self.metadata = {**RENDER_METADATA, "autoreset_mode": mode}
        self.render_mode = options.get("render_mode")
        self.single_observation_space, self.single_action_space = self._core.spaces()
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)

    @property
    def autoreset_mode(self) -> AutoresetMode:
        """As Gymnasium's own vectors have it, for TorchRL among others."""
        return AutoresetMode(self.metadata["autoreset_mode"])

    def reset(
        self,
        *,
        seed: int | Sequence[int | None] | None = None,
        options: dict[str, Any] | None = None,
    ) -> tuple[Any, dict[str, Any]]:
        """Begins the next deals in every slot, or in those of `options["reset_mask"]`.

        The slots share out the deals of one `seed`. Given a list, each plays as a single
        environment does with its own.
        """
        options = dict(options or {})
        slots = np.array(options.pop("reset_mask", np.ones(self.num_envs, np.bool_)))
        if slots.dtype != np.bool_ or slots.shape != (self.num_envs,):
            raise ValueError(
                f"reset_mask must be {self.num_envs} bools, not {slots.shape} of {slots.dtype}"
            )
        common, listed = (None, list(seed)) if isinstance(seed, Sequence) else (seed, None)
        self._renew()
        self._core.reset(self._deal_seed(common), options, listed, slots)
        super().reset(seed=common)
        if common is not None:
            self._own_seeds = {i: own for i, own in self._own_seeds.items() if not slots[i]}
        given = {i: own for i, own in enumerate(listed or ()) if slots[i] and own is not None}
        self._own_seeds = {**self._own_seeds, **given}
        self._core.outcomes[~slots] = 0
        return self._observe(slots)

    def step(
        self, actions: ArrayLike
    ) -> tuple[Any, NDArray[np.float64], NDArray[np.bool_], NDArray[np.bool_], dict[str, Any]]:
        """Plays an action in every slot. If one is refused, no slot moves."""
        core = self._core
        core.set_actions(actions, self.num_envs)
        self._renew()
        core.handle.quick(STEP, core.memory)
        fields = core.fields
        rewards = fields["reward"].copy()
        terminated, truncated = fields["terminated"].copy(), fields["truncated"].copy()
        final = {}
        if self._same_step and (ended := terminated | truncated).any():
            final = self._final(ended)
            core.outcomes[ended] = 0
        observations, infos = self._observe(core.everyone.copy())
        infos.update(final)
        return observations, rewards, terminated, truncated, infos

    def _renew(self) -> None:
        """Has the library write the next observations and masks to new arrays, if `copy` is on."""
        core = self._core
        if self._copy:
            core.observations = core.memory.replace("observations", core.observations)
            core.masks = core.memory.replace("masks", core.masks)

    def _observe(self, present: NDArray[np.bool_]) -> tuple[Any, dict[str, Any]]:
        core = self._core
        infos = self._infos(core.masks, present)
        return with_mask(core.observations, core.masks, core.in_dict), infos

    def _infos(self, masks: NDArray[np.int8], present: NDArray[np.bool_]) -> dict[str, Any]:
        fields = self._core.fields
        ends = fields["end"].astype(np.intp)
        return {
            "return": fields["return"].copy(),
            "steps": fields["steps"].copy(),
            "cards": fields["cards"].copy(),
            "illegal": fields["illegal"].copy(),
            "action_mask": masks,
            "end": self._core.end_names[ends],
            "is_success": self._core.successes[ends],
            **dict.fromkeys(_PRESENCE_KEYS, present),
        }

    def _final(self, ended: NDArray[np.bool_]) -> dict[str, Any]:
        """Returns what Gymnasium expects of the slots that were reset in this step."""
        core = self._core
        masks = np.zeros_like(core.masks)
        observations = np.full(self.num_envs, None, dtype=object)
        for slot in np.flatnonzero(ended):
            observations[slot] = with_mask(core.final[slot].copy(), masks[slot], core.in_dict)
        return {
            "final_obs": observations,
            "_final_obs": ended,
            "final_info": self._infos(masks, ended),
            "_final_info": ended,
        }

    def action_masks(self) -> NDArray[np.bool_]:
        """Returns the present masks, a row for each slot."""
        masks = np.empty(self._core.masks.shape, np.bool_)  # the caller may have changed the last
        self._core.handle.call("masks", Memory().lend(masks=masks))
        return masks

    def render(self) -> tuple[Any, ...] | None:
        """Returns every slot's view, as `render_mode` says."""
        if self.render_mode is None:
            return None
        return tuple(self._core.render(slot) for slot in range(self.num_envs))

    def call(self, name: str, *args: Any, **kwargs: Any) -> tuple[Any, ...]:
        """Returns each slot's result of a method, or its attribute, as Gymnasium's vectors do."""
        core, slots = self._core, range(self.num_envs)
        if name == "action_masks":
            return tuple(self.action_masks(*args, **kwargs))
        if name == "render":
            return tuple(core.render(slot, *args, **kwargs) for slot in slots)
        if name == "position":
            return tuple(core.position(slot) for slot in slots)
        if name == "np_random_seed":
            return tuple(self._own_seeds.get(slot, self.np_random_seed) for slot in slots)
        if name in ("observation_space", "action_space"):
            return (getattr(self, f"single_{name}"),) * self.num_envs
        if name == "spec":  # without the keywords that only a vector takes
            spec = self.spec and dataclasses.replace(self.spec, kwargs=dict(core.options))
            return (spec,) * self.num_envs
        layouts = ("cards_layout", "features_layout", "layout")
        if name in (*layouts, "metadata", "np_random", "render_mode"):
            return (getattr(self, name),) * self.num_envs
        raise AttributeError(
            f"a slot of the native vector has no {name!r}; for whole environments, "
            'use vectorization_mode="sync"'
        )

    def get_attr(self, name: str) -> tuple[Any, ...]:
        """Returns each slot's attribute; see `call`."""
        return self.call(name)

    def close_extras(self, **_: Any) -> None:
        """Frees the environments."""
        if hasattr(self, "_core"):  # Gymnasium closes even one whose options were refused.
            self._core.handle.close()
