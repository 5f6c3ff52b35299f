"""When long weights are rounded, and to how many bits. Counted work decides, never the clock."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import TYPE_CHECKING, TypeVar

from boxcars import limits
from boxcars.errors import DiceError

if TYPE_CHECKING:
    from boxcars.core.budget import Budget

T = TypeVar("T")


class TooCoarse(Exception):
    """What rounding lost turns out to matter."""

    def __init__(self, needs_exact: bool = False) -> None:
        self.needs_exact = needs_exact


class Precision:
    def __init__(self, bits: int = 0, work: float = math.inf, memory: float = math.inf) -> None:
        self.bits, self._work, self._memory = bits, work, memory
        self._mark = work
        self.is_on = False
        """Whether long weights are being rounded."""
        self.was_used = False

    def begin(self, work_so_far: float) -> None:
        """Each output has its own share of exact work."""
        self._mark, self.is_on = work_so_far + self._work, False

    def rounds(self, work_by_then: float, memory: float, bits: int) -> bool:
        """Whether to round a step that would give weights of so many bits."""
        if not self.bits or bits <= 2 * self.bits:
            return False
        self.is_on = self.is_on or work_by_then > self._mark or memory > self._memory
        self.was_used = self.was_used or self.is_on
        return self.is_on


def precisely(task: Callable[[], T], budget: Budget) -> T:
    """Do a task that may round, again with more bits if it must, and failing that exactly."""
    work = math.inf if budget.in_python else limits.EXACT_WORK
    memory = max(budget.memory, limits.MEMORY_BYTES) if budget.in_python else limits.EXACT_BYTES
    try:
        for bits in limits.PRECISIONS:
            budget.precision = Precision(bits, work, memory)
            budget.precision.begin(budget.work)
            try:
                return task()
            except TooCoarse as coarse:
                if coarse.needs_exact:
                    break
            except DiceError as error:
                if error.kind != "value" or not budget.precision.was_used:
                    raise
                break  # the fault may come from an outcome that was rounded away
    finally:
        budget.precision = Precision()
    return task()
