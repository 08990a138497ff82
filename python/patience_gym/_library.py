"""The binding to the Go library, cmd/libpatience."""

import ctypes
import itertools
import json
import os
import shutil
import sys
import tempfile
import weakref
from pathlib import Path
from typing import Any, Self

import gymnasium
import numpy as np
from numpy.typing import NDArray


class IllegalActionError(ValueError):
    """The rules forbid the action. Nothing has changed."""


class ClosedError(RuntimeError):
    """The environment or the tree has been closed."""


class TreeFullError(ValueError):
    """The tree would pass its limit of nodes. Nothing has changed."""


_ERRORS: dict[str, type[Exception]] = {
    "illegal": IllegalActionError,
    "reset": gymnasium.error.ResetNeeded,
    "full": TreeFullError,
    "closed": ClosedError,
    "panic": RuntimeError,
    "invalid": ValueError,
}


class _Region(ctypes.Structure):
    _fields_ = (("data", ctypes.c_void_p), ("size", ctypes.c_size_t))


_REGIONS = (
    *("actions", "observations", "masks", "outcomes", "final", "pixels"),
    *("rivals", "nodes", "about", "values"),
)

# They mirror bridge.Quick.
CLOSE, STEP, RESET, RESET_SEEDED, ACT, CLONE, COPY, RESAMPLE = range(8)


def _address(array: NDArray[Any]) -> int:
    # This spares the helper object that array.ctypes makes at each use.
    try:
        return ctypes.addressof(ctypes.c_char.from_buffer(array))  # type: ignore[arg-type]
    except (TypeError, ValueError):  # It is empty, or may not be written.
        return array.ctypes.data


class Memory(ctypes.Structure):
    """The arrays that a call may read and write; it mirrors bridge.Memory."""

    _fields_ = (
        *((name, _Region) for name in _REGIONS),
        ("number", ctypes.c_uint64),
        ("max_steps", ctypes.c_uint64),
    )

    def lend(self, **arrays: NDArray[Any]) -> Self:
        """Points regions at contiguous arrays, which the caller keeps alive."""
        for name, array in arrays.items():
            region = getattr(self, name)
            region.data, region.size = _address(array), array.nbytes
        return self

    def replace(self, name: str, like: NDArray[Any]) -> NDArray[Any]:
        """Points a region at a new array like its last, for the caller to keep alive."""
        array = np.empty(like.shape, like.dtype)
        getattr(self, name).data = _address(array)
        return array


BRIEF = Memory()
"""No arrays. It spares a call that soon returns the cost of one that Ctrl-C can stop."""

# It mirrors bridge.outcome.
OUTCOME = np.dtype(
    [
        ("reward", np.float64),
        ("return", np.float64),
        ("steps", np.int64),
        ("cards", np.int64),
        ("end", np.uint8),
        ("terminated", np.bool_),
        ("truncated", np.bool_),
        ("illegal", np.bool_),
    ],
    align=True,
)


class _Library:
    def __init__(self, path: str) -> None:
        dll = ctypes.CDLL(path)
        self.call, self.quick, self.free = dll.patience_call, dll.patience_quick, dll.patience_free
        self.call.argtypes = (ctypes.c_int64, ctypes.c_char_p, ctypes.POINTER(Memory))
        self.quick.argtypes = (ctypes.c_int64, ctypes.c_int, ctypes.POINTER(Memory))
        self.free.argtypes = (ctypes.c_void_p,)
        self.call.restype = self.quick.restype = ctypes.c_void_p
        self.free.restype = None
        self.forked = False
        self._jobs = itertools.count(-1, -1)
        if hasattr(os, "register_at_fork"):
            os.register_at_fork(after_in_child=lambda: setattr(self, "forked", True))

    def check(self) -> None:
        # A forked child has none of the Go runtime's threads, and would hang.
        if self.forked:
            raise RuntimeError(
                "this cannot run in a fork of the process that loaded patience_gym: "
                'make the environment in the child, on Linux, or use the "spawn" start method'
            )

    def read(self, address: int) -> dict[str, Any]:
        """Frees an answer and returns it, or raises its error."""
        try:
            answer: dict[str, Any] = json.loads(ctypes.string_at(address).decode())
        finally:
            self.free(address)
        if answer.get("kind") in _ERRORS:
            raise _ERRORS[answer["kind"]](answer["error"])
        return answer

    def _send(self, handle: int, memory: Memory | None, **message: object) -> dict[str, Any]:
        self.check()
        return self.read(self.call(handle, _encode(message).encode(), memory))

    def ask(self, handle: int, op: str, request: dict[str, Any], memory: Memory | None) -> Any:
        """Returns the answer to a request. One with memory is brief; Ctrl-C stops any other."""
        if memory is not None:
            return self._send(handle, memory, op=op, request=request)["value"]
        job = next(self._jobs)
        try:
            answer = self._send(handle, None, op=op, request=request, job=job)
            while answer.get("kind") == "pending":
                answer = self._send(job, None, op="wait")
        finally:
            self.close(job)
        return answer["value"]

    def close(self, handle: int) -> None:
        if not self.forked and (failure := self.quick(handle, CLOSE, None)):
            self.read(failure)


def _plain(value: object) -> object:
    if isinstance(value, Handle):
        value._library.check()
        return value._number
    if isinstance(value, np.generic):
        return value.item()
    if isinstance(value, os.PathLike):
        # A Path drops the "./" that tells it from a shipped name.
        return os.path.join(os.curdir, value)  # noqa: PTH118
    raise TypeError(f"{value!r} is not a number, a string or a path")


_encode = json.JSONEncoder(default=_plain, allow_nan=False).encode
_loaded: list[_Library] = []


def _load() -> _Library:
    path = Path(__file__).with_name("libpatience.so")
    if not _loaded:
        if not path.exists():
            raise ImportError(f"{path} is missing: install patience-gym with pip, which builds it")
        _loaded.append(_Library(str(path)))
    elif _loaded[-1].forked and sys.platform == "linux":
        # The Go runtime is dead in a forked child, which is what Gymnasium's async vector makes
        # by default. Only under another name does the library load again, and start a new one.
        with tempfile.TemporaryDirectory(prefix="patience-") as folder:
            _loaded.append(_Library(str(shutil.copy(path, folder))))
    return _loaded[-1]


def ask(op: str, **arguments: object) -> Any:
    """Returns the library's answer to a request that is about none of its objects."""
    return _load().ask(0, op, arguments, None)


class Handle:
    """An object in the library, which an answer has described. A request may name it.

    It is closed at the latest when it is collected.
    """

    def __init__(self, description: dict[str, Any], number: int = 0) -> None:
        # Only the newest library can have answered.
        self._library, self.description = _loaded[-1], description
        self._number: int = number or description["handle"]
        self.close = weakref.finalize(self, self._library.close, self._number)

    def empty(self, n: int) -> NDArray[Any]:
        """Returns an array for so many of the object's observations."""
        return np.empty((n, *self.description["shape"]), self.description["dtype"])

    def call(self, op: str, memory: Memory | None = None, **arguments: object) -> Any:
        return self._library.ask(self._number, op, arguments, memory)

    def quick(self, op: int, memory: Memory) -> None:
        self._library.check()
        if failure := self._library.quick(self._number, op, memory):
            self._library.read(failure)
