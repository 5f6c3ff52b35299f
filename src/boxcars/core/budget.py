"""The time and memory that one question may use.

flint aborts the process when memory runs out and cannot be interrupted, so every large
operation is estimated and charged here before it starts.
"""

from __future__ import annotations

import math
import sys
import time
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from operator import length_hint
from typing import TypeVar

from boxcars import host, limits
from boxcars.advice import SIMULATE, Advice, Set
from boxcars.errors import DiceError

_SECONDS_BETWEEN_MEMORY_CHECKS = 0.1
_ITEMS_BETWEEN_TICKS = 500
_Item = TypeVar("_Item")

PATIENCE = 24 * 3600.0
"""Even with no time limit, a single step estimated at more seconds than this is refused."""


class Budget:
    """Limits in seconds (none if 0 or None) and bytes. The clock starts when it is made."""

    def __init__(self, seconds: float | None = None, memory: int = limits.MEMORY_BYTES) -> None:
        self.seconds = seconds or math.inf
        self.memory = memory
        self.log: list[str] = []
        """How the work was done: a line for each strategy that was chosen."""
        now = time.monotonic()
        self._deadline = now + self.seconds
        self._next_check = min(now + _SECONDS_BETWEEN_MEMORY_CHECKS, self._deadline)
        self._held_at_start: int | None = None
        self._held = 0

    @property
    def seconds_left(self) -> float:
        return min(self._deadline - time.monotonic(), PATIENCE)

    def tick(self) -> None:
        """Refuse if time or memory has run out. Cheap enough to call between small steps."""
        now = time.monotonic()
        if now < self._next_check:
            return
        if now >= self._deadline:
            raise self._out_of_time("the calculation has run past")
        self._next_check = min(now + _SECONDS_BETWEEN_MEMORY_CHECKS, self._deadline)
        resident = host.resident_bytes()
        if self._held_at_start is None:
            self._held_at_start = resident
        self._held = max(resident - self._held_at_start, 0)
        if self._held > self.memory:
            raise self._out_of_memory("the calculation has outgrown")

    def paced(self, items: Iterable[_Item]) -> Iterable[_Item]:
        """The items, with a tick now and then, even where `dict` or `sum` takes them all."""
        self.tick()
        if length_hint(items, sys.maxsize) <= _ITEMS_BETWEEN_TICKS:
            return items
        return chain.from_iterable(self._batches(iter(items)))

    def charge(self, what: str, *, memory: float = 0, seconds: float = 0) -> None:
        """Refuse a step, named by a noun phrase, whose estimated needs do not fit."""
        self.tick()
        if memory > self.memory - self._held:
            raise self._out_of_memory(f"{what} is too large: it would need more than")
        if seconds > 0.5 and seconds > self.seconds_left:
            raise self._out_of_time(f"{what} is too large: it would run past")

    def _batches(self, items: Iterator[_Item]) -> Iterator[list[_Item]]:
        while batch := list(islice(items, _ITEMS_BETWEEN_TICKS)):
            yield batch
            self.tick()

    def _out_of_time(self, lead: str) -> DiceError:
        if self.seconds > PATIENCE:
            return DiceError("limit", f"{lead} a day", Advice("ask about fewer dice", SIMULATE))
        message = f"{lead} the time limit of {self.seconds:g} s"
        return DiceError("limit", message, _ways_past("time_limit"))

    def _out_of_memory(self, lead: str) -> DiceError:
        message = f"{lead} the memory limit of {self.memory / 1e6:,.0f} MB"
        return DiceError("limit", message, _ways_past("memory_limit"))


def _ways_past(limit: str) -> Advice:
    return Advice(Set("raise it with {}", limit), "ask about fewer dice", SIMULATE)
