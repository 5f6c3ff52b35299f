"""An outcome of any kind as text, in full or cut to fit a table."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction

from boxcars import limits
from boxcars.core.digits import digits
from boxcars.core.words import scientific
from boxcars.report.style import shortened
from boxcars.tree.values import Bag, Number, Pair, Value

LONGEST = 60
_LONG_NUMBER = 10**20


def in_full(value: Value) -> str:
    """
    >>> in_full(Pair(Bag((1, 2)), Fraction(7, 2)))
    '[{1, 2}, 7/2]'
    """
    return _written(value, digits, None, 0)


def in_short(value: Value) -> str:
    """
    >>> in_short(6**10000), in_short(Bag(range(1000)))
    ('3.25465e7781', '{0, 1, 2, 3, 4, 5, 6, 7, 8, 9,...3, 14, 15, 16, 17, 18, ...}')
    """
    text = shortened(_written(value, _short_number, LONGEST // 3, 0), LONGEST)
    return '""' if isinstance(value, str) and not text else text


def as_typed(value: Value) -> str:
    """A parameter's value as one would type it: 0.25 rather than 1/4."""
    if type(value) is Fraction and 10**12 % value.denominator == 0 and abs(value) < 1000:
        return f"{float(value):.15g}"
    return in_short(value)


def check_depth(depth: int) -> None:
    message = "an outcome to be written out has more than {} levels"
    limits.check(depth, limits.NESTING, message, "nest fewer pairs")


def _written(value: Value, number: Callable[[Number], str], most: int | None, depth: int) -> str:
    if isinstance(value, int | Fraction):
        return number(value)
    if not isinstance(value, tuple | Pair):
        return str(value)
    if most is not None and most < 2:
        return "..."
    check_depth(depth)
    parts = (value.first, value.second) if isinstance(value, Pair) else value
    inner = most and most * 2 // 3
    texts = [_written(part, number, inner, depth + 1) for part in parts[:most]]
    if len(texts) < len(parts):
        texts[-1] = "..."
    opening, closing = "{}" if type(value) is Bag else "[]" if type(value) is Pair else "()"
    return opening + ", ".join(texts) + closing


def _short_number(number: Number) -> str:
    top, bottom = number.as_integer_ratio()
    if max(abs(top), bottom) < (_LONG_NUMBER if bottom == 1 else 10**9):
        return digits(number)
    if abs(top.bit_length() - bottom.bit_length()) < 13:
        return f"{top / bottom:.10g}"
    return scientific(top, bottom, figures=6)
