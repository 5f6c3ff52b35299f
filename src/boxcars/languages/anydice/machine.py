"""What all parts of a running program share: settings, functions, depth and past results."""

from __future__ import annotations

from collections.abc import Callable
from itertools import islice
from typing import Any, Protocol

from boxcars import limits
from boxcars.core.budget import Budget
from boxcars.core.distribution import Distribution
from boxcars.core.growth import Climb
from boxcars.errors import DiceError
from boxcars.languages.anydice import advice, syntax
from boxcars.languages.anydice.values import EMPTY, Die, Scope, Value, summed

_BYTES_PER_RESULT = 300
_RESULTS_IN_A_SPELL = 15_000
_MOST_BYTES = 250_000_000  # fixed, since what is forgotten adds to the counted work


class Callee(Protocol):
    kinds: str
    """A letter for each parameter: n, s, d or ?."""
    outer: tuple[str, ...]
    """The callers' variables that it is known to read."""

    def call(self, arguments: tuple[Value, ...], scope: Scope) -> Value: ...


class Machine:
    def __init__(self, budget: Budget, text: str) -> None:
        self.budget = budget
        self.text = text
        self.functions: dict[str, Callee] = {}
        self.highest_first = True
        self.explode_depth = 2
        self.maximum_depth = 10
        self.depth = 0
        """How many calls are open."""
        self.deepest = 0
        """The greatest depth that was asked for; past `depth_allowed` if a call was cut."""
        self.depth_allowed = self.maximum_depth
        self.has_cut = self.has_redefined = False
        self.results: dict[Any, Any] = {}
        """Remembered calls and operations. The same work then gives the very same die, which
        lets later work on that die be remembered too."""
        self._bytes_held = 0.0
        self._climb = Climb("this recursion", budget)
        self._spell, self._shallowest = _RESULTS_IN_A_SPELL, limits.CALL_DEPTH

    def set_maximum_depth(self, depth: int) -> None:
        self.maximum_depth, self.deepest = depth, 0
        self.depth_allowed = min(depth, limits.CALL_DEPTH)

    def cut(self) -> Die:
        """The value of a call that would run too deep."""
        if self.maximum_depth > self.depth_allowed:
            raise too_many_calls()
        self.deepest, self.has_cut = self.depth_allowed + 1, True
        return EMPTY

    def enters_library(self) -> bool:
        """Count a call of a built-in function, unless it may be cut or is the user's own by now."""
        if self.depth >= self.depth_allowed or self.has_redefined:
            return False
        if self.depth >= self.deepest:
            self.deepest = self.depth + 1
        return True

    def unknown_function(self, call: syntax.Call) -> DiceError:
        return advice.unknown_function(call, self.text, self.functions)

    def once(self, work: Callable[..., Value], *values: Any) -> Value:
        """`work(self, *values)`, which calls none of the user's functions, or what it gave."""
        key = work, values
        result: Value | None = self.results.get(key)
        if result is None:
            self.budget.tick()
            result = work(self, *values)
            self.remember(key, result, result)
        return result

    def remember(self, key: object, entry: object, result: Value) -> None:
        """Keep an entry that holds this result. The older half goes when there is too much."""
        self.results[key] = entry
        self._bytes_held += _BYTES_PER_RESULT
        if not isinstance(result, int):
            self._bytes_held += result.bytes_held() if isinstance(result, Die) else 40 * len(result)
        if self.depth < self._shallowest:
            self._shallowest = self.depth
        self._spell -= 1
        if not self._spell:
            self._climb.has_reached(self._shallowest)
            self._spell, self._shallowest = _RESULTS_IN_A_SPELL, limits.CALL_DEPTH
        if self._bytes_held > _MOST_BYTES:
            for old in list(islice(self.results, len(self.results) // 2)):
                del self.results[old]
            self._bytes_held /= 2

    def forget(self) -> None:
        """A setting or a function has changed, so past results no longer hold."""
        self.results.clear()
        self._bytes_held = 0


def as_die(machine: Machine, value: Value) -> Value:
    """The value as a `:d` parameter takes it."""
    return value if isinstance(value, Die) else machine.once(_showing, summed(value))


def _showing(machine: Machine, number: int) -> Die:
    return Die(Distribution.certain(number))


def too_many_calls() -> DiceError:
    message = f"this opens more than the limit of {limits.CALL_DEPTH:,} calls at once"
    hint = 'this limit is fixed; lower "maximum function depth", or use a loop'
    return DiceError("limit", message, hint)
