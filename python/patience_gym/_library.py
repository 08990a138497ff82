"""The binding to the Go library, cmd/libpatience."""

import ctypes
import functools
import json
import os
import weakref
from pathlib import Path
from typing import Any, Self

import gymnasium
import numpy as np
from numpy.typing import NDArray


class IllegalActionError(ValueError):
    """The rules forbid the action. Nothing has changed."""


class ClosedError(RuntimeError):
    """The environment has been closed."""


_ERRORS: dict[str, type[Exception]] = {
    "illegal": IllegalActionError,
    "reset": gymnasium.error.ResetNeeded,
    "closed": ClosedError,
    "panic": RuntimeError,
    "invalid": ValueError,
}


class _Region(ctypes.Structure):
    _fields_ = (("data", ctypes.c_void_p), ("size", ctypes.c_size_t))


class Memory(ctypes.Structure):
    """The arrays that a call may read and write; it mirrors bridge.Memory."""

    _fields_ = tuple(
        (name, _Region)
        for name in ("actions", "dense", "masks", "outcomes", "final_dense", "pixels")
    )

    def lend(self, **arrays: NDArray[Any]) -> Self:
        """Points regions at contiguous arrays, which the caller keeps alive."""
        for name, array in arrays.items():
            setattr(self, name, (array.ctypes.data, array.nbytes))
        return self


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
    def __init__(self) -> None:
        path = Path(__file__).with_name("libpatience.so")
        if not path.exists():
            raise ImportError(f"{path} is missing: install patience-gym with pip, which builds it")
        dll = ctypes.CDLL(str(path))
        self.call, self.step, self.free = dll.patience_call, dll.patience_step, dll.patience_free
        self.call.argtypes = (ctypes.c_int64, ctypes.c_char_p, ctypes.POINTER(Memory))
        self.step.argtypes = (ctypes.c_int64, ctypes.POINTER(Memory))
        self.free.argtypes = (ctypes.c_void_p,)
        self.call.restype = self.step.restype = ctypes.c_void_p
        self.free.restype = None
        self.forked = False
        if hasattr(os, "register_at_fork"):
            os.register_at_fork(after_in_child=lambda: setattr(self, "forked", True))

    def check(self) -> None:
        # A forked child has none of the Go runtime's threads, and would hang.
        if self.forked:
            raise RuntimeError(
                "patience_gym cannot run in a fork of a process that has used it: "
                'use the native vector environment, or the "spawn" start method'
            )

    def read(self, address: int) -> Any:
        """Frees an answer, and returns its value or raises its error."""
        try:
            answer = json.loads(ctypes.string_at(address))
        finally:
            self.free(address)
        if "error" in answer:
            raise _ERRORS[answer["kind"]](answer["error"])
        return answer["value"]

    def ask(self, handle: int, request: dict[str, Any], memory: Memory | None = None) -> Any:
        self.check()
        text = json.dumps(request, default=_plain, allow_nan=False)
        return self.read(self.call(handle, text.encode(), memory))

    def close(self, handle: int) -> None:
        if not self.forked:
            self.ask(handle, {"op": "close"})


def _plain(value: object) -> object:
    if isinstance(value, np.generic):
        return value.item()
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    raise TypeError(f"{value!r} is not a number, a string or a path")


_load = functools.cache(_Library)


class Handle:
    """An object in the library. It is closed at the latest when it is collected."""

    def __init__(self, kind: str, settings: dict[str, Any]) -> None:
        self._library = _load()
        self.description: dict[str, Any] = self._library.ask(0, {"op": kind, **settings})
        self._number: int = self.description["handle"]
        self.close = weakref.finalize(self, self._library.close, self._number)

    def call(self, op: str, memory: Memory | None = None, **arguments: object) -> Any:
        return self._library.ask(self._number, {"op": op, **arguments}, memory)

    def step(self, memory: Memory) -> None:
        self._library.check()
        if failure := self._library.step(self._number, memory):
            self._library.read(failure)
