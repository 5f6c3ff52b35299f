"""What the host offers. Only this module asks which system or interpreter we run on."""

from __future__ import annotations

import gc
import sys
from _thread import allocate_lock
from collections.abc import Callable
from typing import TypeVar

from boxcars import limits

_T = TypeVar("_T")

IN_BROWSER = sys.platform == "emscripten"
IS_WINDOWS = sys.platform == "win32"
SLOWNESS = 2.0 if IN_BROWSER else 1.0
"""How much longer than its estimate a step takes here. Only refusals depend on it."""

_FRAMES = 25 * limits.CALL_DEPTH
_OBJECTS_BETWEEN_COLLECTIONS = 500_000  # each one walks the open frames and remembered calls

_lock = allocate_lock()
_before: list[tuple[int, int]] = []


def resident_bytes() -> int:
    """The memory that this process holds now, or 0 where the system does not tell."""
    if IN_BROWSER:  # WebAssembly's memory never shrinks, so this is the most that was ever held
        return int(__import__("pyodide_js")._module.HEAPU8.length)
    try:
        import psutil

        return psutil.Process().memory_info().rss
    except Exception:  # a sandbox may hide what psutil reads
        return 0


def on_deep_stack(work: Callable[[], _T]) -> _T:
    """Do work that recurses as deep as a user's program does.

    A plain call from Python to Python takes no C stack, so the limit can safely be raised. That
    holds only while the way from one of the user's calls to the next has nothing but plain calls
    on it: no generator, `map`, `f(*arguments)` or callback from C. All threads share these
    settings, so the last to finish puts them back.
    """
    with _lock:
        _before.append((sys.getrecursionlimit(), gc.get_threshold()[0]))
        _set(max(_FRAMES, sys.getrecursionlimit()), _OBJECTS_BETWEEN_COLLECTIONS)
    try:
        return _in_one_chunk(work)
    finally:
        with _lock:
            _set(*_before.pop())


def _set(frames: int, objects_between_collections: int) -> None:
    sys.setrecursionlimit(frames)
    gc.set_threshold(objects_between_collections)


def _in_one_chunk(work: Callable[[], _T]) -> _T:
    """CPython keeps frames in chunks of 16 kB, and asks the system for one every time that a call
    crosses an edge: a third of all the time of a branching recursion. This function claims a
    frame of just over 2 MB, which makes the chunk 4 MB and leaves the rest for the work."""
    return work()


if sys.implementation.name == "cpython" and not IN_BROWSER:
    _in_one_chunk.__code__ = _in_one_chunk.__code__.replace(co_stacksize=1 << 18)
