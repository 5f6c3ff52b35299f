"""Room for a user's recursion, which may go far deeper than Python allows by default.

Since Python 3.11 a plain call from Python to Python takes no C stack, so the limit can safely be
raised. That holds only while the way from one AnyDice call to the next has nothing but plain
calls on it: no generator, `map`, `f(*arguments)` or callback from C.
"""

from __future__ import annotations

import gc
import sys
import threading
from collections.abc import Callable
from typing import TypeVar

from boxcars import limits

_T = TypeVar("_T")

_FRAMES = 25 * limits.CALL_DEPTH
_OBJECTS_BETWEEN_COLLECTIONS = 100_000  # each one walks the open frames and remembered calls

_lock = threading.Lock()
_before: list[tuple[int, int]] = []


def on_deep_stack(work: Callable[[], _T]) -> _T:
    """Do the work. All threads share these settings, so the last to finish puts them back."""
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


_in_one_chunk.__code__ = _in_one_chunk.__code__.replace(co_stacksize=1 << 18)
