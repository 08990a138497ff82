"""Single environments that one call steps together."""

from typing import Any

from numpy.typing import ArrayLike

from patience_gym._core import Batch, Environments
from patience_gym._library import STEP, Handle


class Group(Batch):
    """Its members' arrays become rows of its own, so each may still be used by itself."""

    MOST = 65_536

    def __init__(self, members: list[Environments], workers: int) -> None:
        self.members = members
        self._adopt(Handle.join([member.handle for member in members], workers), len(members))
        arrays = (self.actions, self.observations, self.masks, self.outcomes)
        for row, member in enumerate(members):
            member.work_on(*(array[row : row + 1] for array in arrays))
        self.handle.call("observe", self.memory)

    def step(self, actions: ArrayLike) -> list[dict[str, Any]]:
        """Plays an action in every member, and returns their infos. It resets none."""
        self.set_actions(actions, len(self.members))
        self.handle.quick(STEP, self.memory)
        return list(map(self.members[0].info, self.outcomes.tolist(), self.masks.copy()))
