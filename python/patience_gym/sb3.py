"""A vector of environments for Stable-Baselines3, which this module needs."""

import time
from typing import Any, Unpack

import gymnasium
import numpy as np
from gymnasium import spaces
from numpy.typing import ArrayLike
from stable_baselines3.common.monitor import Monitor
from stable_baselines3.common.vec_env import DummyVecEnv
from stable_baselines3.common.vec_env.base_vec_env import VecEnvIndices, VecEnvStepReturn

from patience_gym._core import Batch, Environments, Options
from patience_gym._env import PatienceEnv
from patience_gym._library import STEP, Handle, ask

__all__ = ["PatienceVecEnv"]


class _Group(Batch):
    """Single environments that one call steps together.

    Their arrays become rows of its own, so each may still be used by itself.
    """

    MOST = 65_536

    def __init__(self, members: list[Environments], workers: int) -> None:
        self.members = members
        about = ask("join", members=[member.handle for member in members], workers=workers)
        super().__init__(Handle(about), len(members))
        arrays = (self.actions, self.observations, self.masks, self.outcomes)
        for row, member in enumerate(members):
            member.work_on(*(array[row : row + 1] for array in arrays))
        self.handle.call("observe", self.memory)

    def step(self, actions: ArrayLike) -> list[dict[str, Any]]:
        """Plays an action in every member, and returns their infos. It resets none."""
        self.set_actions(actions, len(self.members))
        self.handle.quick(STEP, self.memory)
        return list(map(self.members[0].info, self.outcomes.tolist(), self.masks.copy()))


class PatienceVecEnv(DummyVecEnv):
    """A DummyVecEnv of PatienceEnvs, whose games are all stepped by one call on all cores.

    It takes an environment's options, and reports episodes as a Monitor does. It gives cards and
    tokens as float32: Stable-Baselines3 stores an observation in the type of its space, even
    after VecNormalize has made fractions of it.
    """

    def __init__(self, num_envs: int = 1, *, workers: int = 0, **options: Unpack[Options]) -> None:
        if not 1 <= num_envs <= _Group.MOST:
            raise ValueError(f"num_envs must be from 1 to {_Group.MOST}, not {num_envs}")
        # Each slot is a copy, so that files are read once.
        super().__init__([PatienceEnv(**options).clone] * num_envs)
        self.observation_space = _in_floats(self.observation_space)
        for key, buffer in self.buf_obs.items():
            if key != "action_mask":
                self.buf_obs[key] = buffer.astype(np.float32)
        self._workers, self._began = workers, time.monotonic()
        self._join()

    def _join(self) -> None:
        self._joined = [env.unwrapped for env in self.envs]
        cores = [env._core for env in self._joined if isinstance(env, PatienceEnv)]
        self._group = _Group(cores, self._workers)

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_group"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._join()

    def step_wait(self) -> VecEnvStepReturn:
        starts = list(self.reset_infos)
        # A slot that has since been wrapped or replaced must be stepped through what is there.
        result = self._step_together() if self.envs == self._joined else super().step_wait()
        _, _, ended, infos = result
        for slot in np.flatnonzero(ended):
            info, start = infos[slot], starts[slot]
            info["episode"] = {
                "r": round(info["return"] - start.get("return", 0), 6),
                "l": info["steps"] - start.get("steps", 0),
                "t": round(time.monotonic() - self._began, 6),
            }
            final = info["terminal_observation"]
            if isinstance(final, dict):
                final["observation"] = final["observation"].astype(np.float32)
            else:
                info["terminal_observation"] = final.astype(np.float32)
        return result

    def _step_together(self) -> VecEnvStepReturn:
        group = self._group
        infos = group.step(self.actions)
        self.buf_rews[:], truncated = group.fields["reward"], group.fields["truncated"]
        self.buf_dones[:] = group.fields["terminated"] | truncated
        for info, cut in zip(infos, truncated.tolist(), strict=True):
            info["TimeLimit.truncated"] = cut
        for slot in np.flatnonzero(self.buf_dones):
            infos[slot]["terminal_observation"] = group.members[slot].observation()
            _, self.reset_infos[slot] = self.envs[slot].reset()
        for key, buffer in self.buf_obs.items():
            source = group.masks if key == "action_mask" else group.observations
            self.buf_obs[key] = source.astype(buffer.dtype, copy=False)
        self.buf_infos = infos
        return self._obs_from_buf(), self.buf_rews.copy(), self.buf_dones.copy(), list(infos)

    def env_method(
        self, method_name: str, *args: Any, indices: VecEnvIndices = None, **kwargs: Any
    ) -> list[Any]:
        # MaskablePPO asks this at every step, and the masks lie side by side.
        if method_name == "action_masks" and indices is None and self.envs == self._joined:
            return list(self._group.masks.astype(np.bool_))
        return super().env_method(method_name, *args, indices=indices, **kwargs)

    def close(self) -> None:
        self._group.handle.close()
        super().close()

    def env_is_wrapped(
        self,
        wrapper_class: type[gymnasium.Wrapper[Any, Any, Any, Any]],
        indices: VecEnvIndices = None,
    ) -> list[bool]:
        """Also claims a Monitor, whose reports of episodes it makes."""
        wrapped = super().env_is_wrapped(wrapper_class, indices)
        return [found or wrapper_class is Monitor for found in wrapped]


def _in_floats(space: spaces.Space[Any]) -> spaces.Space[Any]:
    if isinstance(space, spaces.Dict):
        return spaces.Dict([(key, _in_floats(part)) for key, part in space.items()])
    if isinstance(space, spaces.Box):
        return spaces.Box(space.low.astype(np.float32), space.high.astype(np.float32))
    return space
