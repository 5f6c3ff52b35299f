"""The work, time and memory of one question.

Counted work decides what is tried, and is the same on every machine. The clock and the memory in
use only refuse. flint aborts the process when memory runs out and cannot be interrupted, so every
large operation is estimated and charged here before it starts.
"""

from __future__ import annotations

import math
import sys
import time
from collections.abc import Callable, Collection, Iterable, Iterator
from itertools import chain, islice
from operator import length_hint
from typing import Any, TypeVar

from boxcars import host, limits
from boxcars.advice import SIMULATE, Advice, Set
from boxcars.core.precision import Precision
from boxcars.core.speeds import ENTRY, STATEMENT
from boxcars.errors import DiceError

_SECONDS_BETWEEN_MEMORY_CHECKS = 0.1
_ITEMS_BETWEEN_TICKS = 500
_WORK_BETWEEN_FORECASTS = 0.2
_MODESTY = 3  # later items may be quicker, as when weights come to be rounded
_TICK = 2 * ENTRY
_BYTES_FOR_AN_ATTEMPT = 500_000_000
_Item = TypeVar("_Item")

PATIENCE = 24 * 3600.0
"""Even with no time limit, a single step estimated at more seconds than this is refused."""


class OverBudget(DiceError):
    """The asker's time or memory has run out. To carry on would make the answer depend on them."""


class _TooMuchWork(Exception):
    """Ends an attempt. It is no `DiceError`, so nothing else catches or remembers it."""


class Budget:
    """Limits in seconds (none if 0 or None) and bytes. The clock starts when it is made."""

    def __init__(
        self,
        seconds: float | None = None,
        memory: int = limits.MEMORY_BYTES,
        *,
        in_python: bool = False,
    ) -> None:
        self.seconds = seconds or math.inf
        self.memory = memory
        self.in_python = in_python
        """Python is handed the weights themselves, so for it rounding is a last resort."""
        self.work = 0.0
        """All that was counted so far, in the unit of `speeds`."""
        self.log: list[str] = []
        """How the work was done: a line for each strategy that was chosen."""
        self.precision = Precision()
        self.kept: dict[object, Any] = {}
        """Work that is worth sharing for as long as the question lasts."""
        now = time.monotonic()
        self._deadline = now + self.seconds
        self._next_check = min(now + 3 * _SECONDS_BETWEEN_MEMORY_CHECKS, self._deadline)
        self._ceiling = math.inf
        self._held_at_start: int | None = None
        self._held = 0

    @property
    def seconds_left(self) -> float:
        return min(self._deadline - time.monotonic(), PATIENCE)

    def tick(self) -> None:
        """Count a small step, and refuse if time or memory has run out."""
        self.work += _TICK
        if self.work > self._ceiling:
            raise _TooMuchWork
        now = time.monotonic()
        if now < self._next_check:
            return
        if now >= self._deadline:
            raise self._out_of_time("the calculation has run past")
        self._next_check = min(now + _SECONDS_BETWEEN_MEMORY_CHECKS, self._deadline)
        if self._measure_memory() > self.memory:
            self._next_check = now  # what is refused will be freed, so look again at once
            raise self._out_of_memory("the calculation has outgrown")

    def paced(self, items: Iterable[_Item]) -> Iterable[_Item]:
        """The items, with a tick now and then, even where `dict` or `sum` takes them all."""
        self.tick()
        if length_hint(items, sys.maxsize) <= _ITEMS_BETWEEN_TICKS:
            return items
        return chain.from_iterable(self._batches(iter(items)))

    def forecasting(self, what: str, items: Collection[_Item]) -> Iterator[_Item]:
        """The items. If at their present pace the rest would take far too long, it refuses."""
        mark, marked = self.work, 0
        for done, item in enumerate(items):
            if self.work > mark + _WORK_BETWEEN_FORECASTS:
                pace = (self.work - mark) / max(done - marked, 1)
                if marked:  # the first items often do work that the others share
                    self.foresee(what, seconds=pace * (len(items) - done) / _MODESTY)
                mark, marked = self.work, done
            yield item

    def charge(self, what: str, *, memory: float = 0, seconds: float = 0) -> None:
        """Count a step, named by a noun phrase, or refuse it if its estimates do not fit."""
        self.foresee(what, memory=memory, seconds=seconds)
        self.work += seconds

    def foresee(self, what: str, *, memory: float = 0, seconds: float = 0) -> None:
        """Refuse early what is to come, without counting it yet."""
        if self._ceiling < math.inf and (
            self.work + seconds > self._ceiling or memory > _BYTES_FOR_AN_ATTEMPT
        ):
            raise _TooMuchWork
        self.tick()
        if memory > self.memory - self._held and memory > self.memory - self._measure_memory():
            raise self._out_of_memory(f"{what} is too large: it would need more than")
        self.check_time(what, seconds * host.SLOWNESS)

    def check_time(self, what: str, seconds: float) -> None:
        """Refuse what would not end in time. Unlike `foresee`, it takes estimates by the clock."""
        if seconds > 0.5 * host.SLOWNESS and seconds > self.seconds_left:
            raise self._out_of_time(f"{what} is too large: it would run past")

    def rounds(self, bits: int, *, memory: float = 0, seconds: float = 0) -> bool:
        """Whether to round a step with these estimates, whose weights would have so many bits."""
        return self.precision.rounds(self.work + seconds, memory, bits)

    def attempt(self, work: float, task: Callable[[], _Item]) -> _Item | None:
        """What the task gives, or None if it needs more than this much counted work."""
        outer, own = self._ceiling, self.work + work
        self._ceiling = min(outer, own)
        try:
            return task()
        except _TooMuchWork:
            if outer < own:
                raise
            return None
        finally:
            self._ceiling = outer

    def _measure_memory(self) -> int:
        resident = host.resident_bytes()
        if self._held_at_start is None:
            self._held_at_start = resident
        self._held = max(resident - self._held_at_start, 0)
        return self._held

    def _batches(self, items: Iterator[_Item]) -> Iterator[list[_Item]]:
        while batch := list(islice(items, _ITEMS_BETWEEN_TICKS)):
            yield batch
            self.work += len(batch) * STATEMENT
            self.tick()

    def _out_of_time(self, lead: str) -> OverBudget:
        if self.seconds > PATIENCE:
            return OverBudget("limit", f"{lead} a day", Advice("ask about fewer dice", SIMULATE))
        message = f"{lead} the time limit of {self.seconds:g} s"
        return OverBudget("limit", message, _ways_past("time_limit"))

    def _out_of_memory(self, lead: str) -> OverBudget:
        message = f"{lead} the memory limit of {self.memory / 1e6:,.0f} MB"
        return OverBudget("limit", message, _ways_past("memory_limit"))


def meets_fixed_limit(error: DiceError) -> bool:
    """Whether the refusal would be the same on any machine and with any time or memory."""
    return error.kind == "limit" and not isinstance(error, OverBudget)


def _ways_past(limit: str) -> Advice:
    return Advice(Set("raise it with {}", limit), "ask about fewer dice", SIMULATE)
