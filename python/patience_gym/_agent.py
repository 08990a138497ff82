"""The built-in agents."""

from typing import Any, overload

import gymnasium
import numpy as np
from gymnasium.vector import VectorEnv
from numpy.typing import NDArray

from patience_gym._base import Base
from patience_gym._core import Observation, StrPath
from patience_gym._library import ACT
from patience_gym._limit import of_wrappers
from patience_gym._network import Guide, Network


class Agent:
    """A built-in agent, named as on the command line: "greedy", "planner:budget=500" or a path.

    It sees only the player's view, and may be asked at any step, whoever played the last.
    It reads its files when it is first asked in an environment. One that plays moves outside the
    "useful" mask refuses an environment with that mask, which would end games that it wins.

    "value" and "planner" may be guided by `network`: any callable from a batch of observations to
    a score for each. It reads "cards", unless `observation` or its own attribute of that name says
    otherwise. A PyTorch module is given a tensor on its device, and anything else an array.
    """

    def __init__(
        self, spec: StrPath, network: Network | None = None, observation: Observation | None = None
    ) -> None:
        self.spec, self._guide = spec, Guide(network, observation)

    @property
    def trained_on(self) -> Any:
        """What its network says that it has learned from, if it does."""
        return getattr(self._guide.network, "trained_on", None)

    @overload
    def __call__(self, env: gymnasium.Env[Any, Any]) -> int: ...
    @overload
    def __call__(self, env: VectorEnv[Any, Any, Any]) -> NDArray[np.int64]: ...
    def __call__(
        self, env: gymnasium.Env[Any, Any] | VectorEnv[Any, Any, Any]
    ) -> int | NDArray[np.int64]:
        """Returns the agent's action in `env`, or one for each slot of a native vector.

        It is CONCEDE where the agent gives up or the episode is over.
        """
        bare = env.unwrapped
        if not isinstance(bare, Base):
            raise TypeError(f"{bare} is not one of Patience's own environments")
        core, steps = bare._core, of_wrappers(env)
        player, single = core.player(self), isinstance(bare, gymnasium.Env)
        if single and player.quick == self.spec:
            core.memory.number, core.memory.max_steps = player.number, steps or 0
            core.handle.quick(ACT, core.memory)
            return int(core.memory.number)
        alive, player.alive = player.alive, None
        asked = {"agent": self.spec, "max_steps": steps, **self._guide.settings}
        answer = core.handle.call("act", None, player=player.number, players=alive, **asked)
        player.quick = self.spec if answer.get("quick") else None
        actions = self._guide.finish(answer)
        return int(actions[0]) if single else np.array(actions, np.int64)
