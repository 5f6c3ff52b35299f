"""Powers of fractions: exact where the result is a fraction, otherwise rounded."""

from __future__ import annotations

import math
from decimal import MAX_EMAX, MIN_EMIN, Context
from fractions import Fraction

from boxcars import limits
from boxcars.errors import DiceError
from boxcars.tree.values import Number, simplest

DIGITS = 30
"""Significant digits of an irrational power."""


def power(base: Number, exponent: Number) -> tuple[Number, bool]:
    """`base` to the `exponent`, and whether that is exact.

    >>> power(Fraction(1, 4), Fraction(3, 2))
    (Fraction(1, 8), True)
    """
    if base == 0 and exponent < 0:
        raise DiceError("value", "zero cannot be raised to a negative power")
    if base < 0 and exponent.denominator > 1:
        raise DiceError("value", "a negative number cannot be raised to a fractional power")
    if base in (0, 1, -1):
        odd = exponent.numerator % 2
        return (1 if exponent == 0 else simplest(base if odd else abs(base))), True
    bits = math.log2(max(abs(base.numerator), base.denominator))
    limits.check_number_bits(bits * min(math.ceil(abs(Fraction(exponent))), limits.NUMBER_BITS + 1))
    size = max(bits, math.log2(exponent.denominator)) if exponent.denominator > 1 else 0
    message = "a number in this fractional power passes {} bits"
    limits.check(size, limits.ROOT_BITS, message, "take the root of the factors")
    top, bottom = (_root(n, exponent.denominator) for n in base.as_integer_ratio())
    if top is None or bottom is None:
        return _rounded_power(base, exponent), False
    return simplest(Fraction(top, bottom) ** exponent.numerator), True


def _root(number: int, degree: int) -> int | None:
    """The whole root of this degree, if there is one."""
    if degree == 1 or number == 1:
        return number
    if degree > number.bit_length():
        return None
    root: int = 1 << -(-number.bit_length() // degree)
    while (closer := ((degree - 1) * root + number // root ** (degree - 1)) // degree) < root:
        root = closer
    return root if root**degree == number else None


def _rounded_power(base: Number, exponent: Number) -> Number:
    wide = Context(prec=2 * DIGITS, Emax=MAX_EMAX, Emin=MIN_EMIN)
    result = wide.power(*(wide.divide(*n.as_integer_ratio()) for n in (base, exponent)))
    wide.prec = DIGITS
    return simplest(Fraction(wide.plus(result)))  # type: ignore[no-any-return]
