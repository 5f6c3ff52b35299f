"""What AnyDice's operators do to plain numbers."""

from __future__ import annotations

import operator
from collections.abc import Callable
from typing import Any

from boxcars import limits
from boxcars.core.digits import digits
from boxcars.errors import DiceError
from boxcars.tree import powers

SHORT = (1 << 30) - 1  # one digit of a Python integer, which compares three times as fast
"""Work on longer numbers takes the way that watches the clock."""


def multiply(a: int, b: int) -> int:
    limits.check_number_bits(a.bit_length() + b.bit_length())
    return a * b


def divide(a: int, b: int) -> int:
    """Rounded toward zero; 0 if there is nothing to divide by."""
    if not b:
        return 0
    return a // b if (a < 0) == (b < 0) else -(-a // b)


def power(base: int, exponent: int) -> int:
    if exponent < 0 and base == 0:
        raise DiceError("value", "zero cannot be raised to a negative power")
    if exponent < 0 and abs(base) > 1:
        return 0
    if 0 <= exponent < 64 and base.bit_length() < 64:
        return int(base**exponent)
    return int(powers.power(base, exponent)[0])


def digits_of(number: int, highest_first: bool) -> tuple[int, ...]:
    """A number's digits, each with its sign."""
    shown = tuple(map(int, digits(abs(number))))
    if number < 0:
        shown = tuple(map(operator.neg, shown))
    return shown if highest_first else shown[::-1]


def element(position: int, sequence: tuple[int, ...]) -> int:
    return sequence[position - 1] if 1 <= position <= len(sequence) else 0


TESTS: dict[str, Callable[[Any, Any], bool]] = {
    "=": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
MIRRORED = {"=": "=", "!=": "!=", "<": ">", "<=": ">=", ">": "<", ">=": "<="}

QUICK: dict[str, Callable[[int, int], int]] = {
    "+": operator.add,
    "-": operator.sub,
    "=": lambda a, b: 1 if a == b else 0,
    "!=": lambda a, b: 1 if a != b else 0,
    "<": lambda a, b: 1 if a < b else 0,
    "<=": lambda a, b: 1 if a <= b else 0,
    ">": lambda a, b: 1 if a > b else 0,
    ">=": lambda a, b: 1 if a >= b else 0,
    "&": lambda a, b: 1 if a and b else 0,
    "|": lambda a, b: 1 if a or b else 0,
    "*": multiply,
    "/": divide,
}
"""These take no time to speak of if the first number is short."""

OPERATIONS = QUICK | {"^": power}
