"""The native vector environment for Stable-Baselines3, which this module needs."""

import time
from collections.abc import Sequence
from typing import Any, Unpack

import gymnasium
import numpy as np
from numpy.typing import NDArray
from stable_baselines3.common.monitor import Monitor
from stable_baselines3.common.vec_env.base_vec_env import VecEnv, VecEnvIndices, VecEnvStepReturn

from patience_gym._core import Options
from patience_gym._vector import PatienceVectorEnv

__all__ = ["PatienceVecEnv"]

_INFO = ("return", "steps", "cards", "end", "illegal", "is_success")


class PatienceVecEnv(VecEnv):
    """A VecEnv whose games are all stepped by one call. It takes an environment's options.

    It has the masks that MaskablePPO asks for, and reports episodes as a Monitor does. Only a slot
    whose episode has ended gets an info with anything in it. The slots share out the deals of one
    seed.
    """

    def __init__(self, num_envs: int = 1, *, workers: int = 0, **options: Unpack[Options]) -> None:
        self.vector = PatienceVectorEnv(
            num_envs, autoreset_mode="SameStep", workers=workers, **options
        )
        self._began = time.monotonic()
        super().__init__(
            num_envs, self.vector.single_observation_space, self.vector.single_action_space
        )

    def reset(self) -> Any:
        """Begins the next deal in every slot, with what `seed` and `set_options` were given."""
        seed, options = self._seeds[0], self._options
        self._reset_seeds()
        self._reset_options()
        observations, _ = self.vector.reset(seed=seed)
        for slot, own in enumerate(options):
            if own:
                alone = {"reset_mask": np.arange(self.num_envs) == slot}
                observations, _ = self.vector.reset(options=own | alone)
        return observations

    def step_async(self, actions: NDArray[Any]) -> None:
        self._actions = actions

    def step_wait(self) -> VecEnvStepReturn:
        observations, rewards, terminated, truncated, about = self.vector.step(self._actions)
        ended = terminated | truncated
        infos: list[dict[str, Any]] = [{} for _ in range(self.num_envs)]
        for slot in np.flatnonzero(ended):
            info = infos[slot]
            info.update({key: about["final_info"][key].item(slot) for key in _INFO})
            seconds = time.monotonic() - self._began
            info["episode"] = {"r": info["return"], "l": info["steps"], "t": seconds}
            info["terminal_observation"] = about["final_obs"][slot]
            info["TimeLimit.truncated"] = bool(truncated[slot])
        return observations, rewards.astype(np.float32), ended, infos

    def close(self) -> None:
        self.vector.close()

    def get_images(self) -> Sequence[NDArray[Any] | None]:
        return self.vector.call("render")

    def get_attr(self, attr_name: str, indices: VecEnvIndices = None) -> list[Any]:
        """Returns each slot's attribute, of those that the native vector's `call` knows."""
        if attr_name in ("action_masks", "position", "render"):
            return [
                lambda slot=slot: self.vector.call(attr_name)[slot]
                for slot in self._get_indices(indices)
            ]
        return self.env_method(attr_name, indices=indices)

    def set_attr(self, attr_name: str, value: Any, indices: VecEnvIndices = None) -> None:
        raise AttributeError(
            f"cannot set {attr_name!r}: a slot's settings are fixed when it is made"
        )

    def env_method(
        self, method_name: str, *args: Any, indices: VecEnvIndices = None, **kwargs: Any
    ) -> list[Any]:
        results = self.vector.call(method_name, *args, **kwargs)
        return [results[slot] for slot in self._get_indices(indices)]

    def env_is_wrapped(
        self,
        wrapper_class: type[gymnasium.Wrapper[Any, Any, Any, Any]],
        indices: VecEnvIndices = None,
    ) -> list[bool]:
        """Claims a Monitor, whose reports of episodes it makes, and no other wrapper."""
        return [wrapper_class is Monitor for _ in self._get_indices(indices)]
