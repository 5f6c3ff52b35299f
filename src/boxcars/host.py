"""What the host offers. Only this module asks which system or interpreter we run on."""

from __future__ import annotations

import gc
import math
import sys
from _thread import allocate_lock
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

from boxcars import limits

_T = TypeVar("_T")

IN_BROWSER = sys.platform == "emscripten"
IS_WINDOWS = sys.platform == "win32"
SLOWNESS = 2.0 if IN_BROWSER else 1.0
"""How much longer than its estimate a step takes here. Only refusals depend on it."""


class _Raised:
    """One of the interpreter's settings, raised for a while. All threads share it, so the last to
    finish puts it back."""

    def __init__(self, read: Callable[[], int], write: Callable[[int], None], least: int) -> None:
        self._read, self._write, self._least = read, write, least
        self._lock = allocate_lock()
        self._before: list[int] = []

    def __enter__(self) -> None:
        with self._lock:
            self._before.append(self._read())
            self._write(max(self._least, self._before[-1]))

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._write(self._before.pop())


seldom_collecting = _Raised(lambda: gc.get_threshold()[0], gc.set_threshold, 500_000)
"""Trees and tables hold no cycles, yet each collection would walk them and all open frames."""

_many_frames = _Raised(sys.getrecursionlimit, sys.setrecursionlimit, 25 * limits.CALL_DEPTH)


def resident_bytes() -> int:
    """The memory that this process holds now, or 0 where the system does not tell."""
    if IN_BROWSER:  # WebAssembly's memory never shrinks, so this is the most that was ever held
        return int(__import__("pyodide_js")._module.HEAPU8.length)
    try:
        import psutil

        return psutil.Process().memory_info().rss
    except Exception:  # a sandbox may hide what psutil reads
        return 0


def address_space() -> float:
    """The most that this process may reserve, in bytes."""
    with suppress(ImportError):
        import resource

        if (limit := resource.getrlimit(resource.RLIMIT_AS)[0]) != resource.RLIM_INFINITY:
            return limit
    return math.inf


def cap_address_space(size: int) -> bool:
    """Have the system end this process, with no core dump, past this size. False if it cannot."""
    with suppress(ImportError):
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        if sys.platform == "linux":  # elsewhere, address space says little about memory
            resource.setrlimit(resource.RLIMIT_AS, (int(min(size, address_space())),) * 2)
            return True
    return False


def on_deep_stack(work: Callable[[], _T]) -> _T:
    """Do work that recurses as deep as a user's program does.

    A plain call from Python to Python takes no C stack, so the limit can safely be raised. That
    holds only while the way from one of the user's calls to the next has nothing but plain calls
    on it: no generator, `map`, `f(*arguments)` or callback from C.
    """
    with _many_frames, seldom_collecting:
        return _in_one_chunk(work)


def _in_one_chunk(work: Callable[[], _T]) -> _T:
    """CPython keeps frames in chunks of 16 kB, and asks the system for one every time that a call
    crosses an edge: a third of all the time of a branching recursion. This function claims a
    frame of just over 2 MB, which makes the chunk 4 MB and leaves the rest for the work."""
    return work()


if sys.implementation.name == "cpython" and not IN_BROWSER:
    _in_one_chunk.__code__ = _in_one_chunk.__code__.replace(co_stacksize=1 << 18)
