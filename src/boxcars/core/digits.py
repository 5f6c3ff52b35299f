"""Long integers as text. `str` refuses above 4,300 digits, and is slow well before that."""

from fractions import Fraction

_BITS_FOR_STR = 2000


def digits(number: int | Fraction) -> str:
    """A whole number or a fraction of any size, in decimal.

    >>> digits(Fraction(-7, 2)), len(digits(10**5000))
    ('-7/2', 5001)
    """
    if number.denominator != 1:
        return f"{digits(number.numerator)}/{digits(number.denominator)}"
    if number.numerator.bit_length() <= _BITS_FOR_STR:
        return str(number.numerator)
    from flint import fmpz

    return str(fmpz(number.numerator))
