"""Figures as the calculators write them in settings and in the working."""

from __future__ import annotations

from decimal import Context
from fractions import Fraction

from boxcars.core.digits import digits
from boxcars.core.words import number, percent, ratio
from boxcars.tree.values import Number

_MOST_PLACES = 20
_SHORT = 10**6
_COUNTS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")


def counted(ways: int, total: int) -> str:
    """A chance as counts that are not reduced, unless they are too long, and as a percentage.

    >>> counted(15, 72)
    '15/72 (20.83%)'
    """
    counts = ratio(ways, total)
    return f"{counts} ({percent(ways, total)})" if counts else percent(ways, total)


def exactly(value: Number) -> str:
    """A number in full: as a decimal if it has a short one, otherwise as a fraction.

    >>> exactly(Fraction(-3, 2)), exactly(Fraction(1, 6)), exactly(20)
    ('-1.5', '1/6', '20')
    """
    if value.denominator == 1 or 10**_MOST_PLACES % value.denominator:
        return digits(value)
    whole, part = divmod(int(abs(value) * 10**_MOST_PLACES), 10**_MOST_PLACES)
    return f"{'-' if value < 0 else ''}{whole}.{part:0{_MOST_PLACES}}".rstrip("0")


def rate(chance: Number) -> str:
    """A chance in full.

    >>> rate(Fraction(3, 500)), rate(Fraction(1, 6))
    ('0.6%', '1/6')
    """
    hundredfold = exactly(100 * chance)
    return digits(chance) if "/" in hundredfold else f"{hundredfold}%"


def figure(value: Number) -> str:
    """A number inside a step: in full if that is short, and never rounded to 0 or 1.

    >>> figure(Fraction(9, 10) ** 5), figure(Fraction(25, 36)), figure(Fraction(5, 6) ** 9)
    ('0.59049', '25/36', 'about 0.193807')
    """
    if value.denominator < _SHORT or 10**10 % value.denominator == 0:
        return exactly(value)
    size = abs(Fraction(value))
    if 0 < 1 - size < Fraction(1, _SHORT):
        return "almost 1"
    if not Fraction(1, _SHORT) < size < _SHORT:
        return f"about {number(value)}"
    return f"about {Context(prec=6).create_decimal(float(value)):f}"


def worked(value: Fraction) -> str:
    """A fraction and its decimal, such as "7/3 = 2.33"."""
    is_useful = 1 < value.denominator < 1000
    return f"{digits(value)} = {number(value)}" if is_useful else number(value)


def power(base: str, exponent: Number) -> str:
    """A power, written out as a product if that is short.

    >>> power("0.9", 3), power("5/6", 10), power("0.5", Fraction(3, 2))
    ('0.9 x 0.9 x 0.9', '(5/6)^10', '0.5^1.5')
    """
    if exponent.denominator == 1 and 1 <= exponent <= 5:
        return " x ".join([base] * int(exponent))
    return raised(base, exponent)


def raised(base: str, exponent: Number) -> str:
    return base if exponent == 1 else f"{_bracketed(base)}^{_bracketed(exactly(exponent))}"


def every(count: Number) -> str:
    return "both" if count == 2 else f"all {exactly(count)}"


def spelled(count: int) -> str:
    return _COUNTS[count] if count < len(_COUNTS) else number(count)


def _bracketed(text: str) -> str:
    return f"({text})" if "/" in text or " " in text else text
