"""The C functions of runner/python/online.cpp, by ctypes."""

from __future__ import annotations

import contextlib
import ctypes
import functools
import os
import sys
import weakref
from array import array
from collections.abc import Iterator, Sequence
from ctypes import c_bool, c_char_p, c_double, c_int64, c_uint64, c_void_p
from typing import Any

from ._errors import BadInput, PolicyError
from ._program import prefix

SIGNATURES: dict[str, list[Any]] = {
    "open_plugins": [c_void_p, c_uint64, c_void_p],
    "close_plugins": [c_void_p],
    "create": [
        c_void_p, c_char_p, c_uint64, c_char_p, c_bool, c_uint64, c_double, c_void_p, c_uint64,
        c_uint64, c_bool, c_bool, c_void_p,
    ],
    "destroy": [c_void_p],
    "start": [c_void_p, c_uint64, c_uint64],
    "spec": [c_void_p],
    "has_own_chances": [c_void_p],
    "is_contextual": [c_void_p],
    "show": [c_void_p, c_void_p],
    "is_settled": [c_void_p],
    "first_remembered": [c_void_p],
    "offer": [c_void_p, c_void_p, c_uint64],
    "skip": [c_void_p, c_uint64],
    "choice": [c_void_p, c_void_p],
    "get_reward": [c_void_p, c_uint64, c_double, c_int64],
    "add_rows": [c_void_p, c_uint64, *[c_void_p] * 4, c_uint64],
    "restore": [c_void_p, c_int64, c_int64, c_uint64, c_uint64, *[c_void_p] * 8],
    "known_chances": [c_void_p, c_void_p],
    "drawn_chances": [c_void_p, c_void_p],
    "indexes": [c_void_p, c_void_p],
    "summary": [c_void_p, c_uint64, *[c_void_p] * 4],
    "last_text": [],
}
BAD_INPUT = -1


@functools.cache
def function(name: str) -> Any:
    library = ctypes.CDLL(str(prefix() / "lib/libmanyarms_online.so"))
    found = getattr(library, f"manyarms_online_{name}")
    found.argtypes = SIGNATURES[name]
    found.restype = c_char_p if name == "last_text" else c_int64
    return found


def last_text() -> str:
    return str(function("last_text")().decode(errors="replace"))


def invoke(name: str, *arguments: object) -> int:
    result: int = function(name)(*arguments)
    if result < 0:
        raise (BadInput if result == BAD_INPUT else PolicyError)(last_text())
    return result


def address(column: array[Any] | None) -> int | None:
    """It is valid while the array lives and doesn't grow."""
    return None if column is None else column.buffer_info()[0]


def release(free: Any, pointer: int | None, owner: int) -> None:
    """A fork's copy is left alone, since freeing it would end its parent's workers."""
    if os.getpid() == owner:
        free(pointer)


class Handle(c_void_p):
    """What the C function `make` gives, which `free` is called on once this is dropped."""

    @classmethod
    def of(cls, make: str, free: str, *arguments: object) -> Handle:
        handle = cls()
        invoke(make, *arguments, ctypes.byref(handle))
        # At exit another thread may still be in a call, and workers end by themselves.
        weakref.finalize(handle, release, function(free), handle.value, os.getpid()).atexit = False
        return handle


@contextlib.contextmanager
def this_python() -> Iterator[None]:
    before = os.environ.get("MANYARMS_PYTHON")
    os.environ["MANYARMS_PYTHON"] = sys.executable
    try:
        yield
    finally:
        del os.environ["MANYARMS_PYTHON"]
        if before is not None:
            os.environ["MANYARMS_PYTHON"] = before


def open_plugins(paths: Sequence[str]) -> Handle:
    texts = (c_char_p * len(paths))(*map(os.fsencode, paths))
    with this_python():
        return Handle.of("open_plugins", "close_plugins", texts, len(paths))


@functools.cache
def usual_plugins() -> Handle:
    return open_plugins([])
