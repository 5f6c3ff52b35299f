"""AnyDice's three kinds of value: a number is an `int`, a sequence a `tuple`, and then dice."""

from __future__ import annotations

from typing import Any

from boxcars.core import sums
from boxcars.core.budget import Budget
from boxcars.core.digits import digits
from boxcars.core.distribution import Distribution
from boxcars.errors import DiceError, Span


class Die:
    """A single die. Dice are equal only if they are one object."""

    size = 1
    """How many dice it holds."""

    def __init__(self, faces: Distribution) -> None:
        self._faces = faces
        self.is_empty = not faces.size

    def faces(self) -> Distribution:
        return self._faces

    def total(self) -> Distribution:
        return self.faces()


class Pool(Die):
    """Two or more like dice. They are added up only if someone asks for the total."""

    def __init__(self, size: int, faces: Distribution, budget: Budget) -> None:
        super().__init__(faces)
        self.size = size
        self._budget = budget
        self._total: Distribution | None = None

    def total(self) -> Distribution:
        self._total = self._total or sums.times(self.size, self._faces, self._budget)
        return self._total


Value = int | tuple[int, ...] | Die
Scope = dict[str, Value | None]
"""Variables by name. None is the same as no entry."""
Inputs = tuple[Any, ...]
"""The arguments of a call, and then the outer variables that it reads, or None where unbound."""

EMPTY = Die(Distribution({}, 1))
EMPTY.size = 0
HOLLOW = Die(Distribution({}, 1))
"""What a rolled number of empty dice gives: the empty die in all but its size."""


class Unbound(DiceError):
    """A variable is not in scope. A call may catch this, and look in its caller's scope."""

    def __init__(self, name: str, span: Span) -> None:
        hint = f"give it a value first, as in {name[:30]}: 3, or from outside with --set"
        super().__init__("value", f"the variable {name[:30]} has no value here", hint, span)
        self.name = name


class Wanted(Exception):
    """A trace has come to an outer variable that was not supplied, and some roll may need it."""

    def __init__(self, name: str) -> None:
        self.name = name


def summed(value: Value) -> int | Die:
    return sum(value) if isinstance(value, tuple) else value


def total_of(value: Value) -> Distribution:
    """The odds of any value, taken as one number."""
    value = summed(value)
    return Distribution.certain(value) if isinstance(value, int) else value.total()


def is_empty(value: Value) -> bool:
    return isinstance(value, Die) and value.is_empty


def fixed_number(value: Value, what: str) -> int:
    """The value as a number, in a place where a die is not allowed."""
    value = summed(value)
    if isinstance(value, Die):
        hint = "pass the die to a function with an :n parameter, which gets each roll as a number"
        raise DiceError("value", f"{what} must be a number, but this is a die", hint)
    return value


def not_a_condition(value: Value, span: Span) -> DiceError:
    if isinstance(value, Die):
        hint = (
            "pass the die to an :n parameter, which gets each roll as a number: "
            "function: check ROLL:n { if ROLL > 10 { result: 1 } result: 0 } output [check d20]"
        )
        return DiceError("value", "'if' needs a number, but this is a die", hint, span)
    hint = "compare it with a number, as in if ROLL = 6, or take one element, as in 1@ROLL"
    return DiceError("value", "'if' needs a number, but this is a sequence", hint, span)


def not_a_sequence(value: Value, span: Span) -> DiceError:
    if isinstance(value, Die):
        hint = "put it in braces for its faces, or pass it to an :s parameter for each roll"
        return DiceError("value", "'loop' needs a sequence, but this is a die", hint, span)
    hint = "write a range, as in loop N over {1..5}"
    return DiceError("value", "'loop' needs a sequence, but this is a number", hint, span)


def in_label(value: Value) -> str:
    """The value as the name of an output shows it."""
    if isinstance(value, int):
        return digits(value)
    if isinstance(value, tuple):
        return "{?}"
    faces = value.faces()
    sides = len(faces.weights)
    is_plain = sides and (faces.lowest, faces.highest) == (1, sides)
    is_fair = len(set(faces.weights.values())) == 1
    count = digits(value.size) if value.size > 1 else ""
    return f"{count}d{sides}" if is_plain and is_fair else f"{count}d{{?}}"
