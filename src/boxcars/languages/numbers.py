"""One number, as a person types it into a flag, a form or a file."""

from __future__ import annotations

import numbers
import re
from decimal import Decimal
from fractions import Fraction

from boxcars import limits
from boxcars.errors import DiceError
from boxcars.languages.scanner import integer
from boxcars.tree.values import Number, simplest

_PLAIN_SIGNS = str.maketrans(
    dict.fromkeys("−–—‐‑‒﹣－", "-")
    | dict.fromkeys("×·⋅", "*")
    | dict.fromkeys("÷⁄∕", "/")
    | {"＋": "+", "％": "%"}
    | dict.fromkeys("\u200b\ufeff")  # invisible, and pasted along with a number
)
_DECIMAL = r"([-+]?) ?(?=\.?\d)(\d*)(?:\.(\d*))?(?:[eE]([-+]?\d+))?"
_THOUSANDS = r"[-+]?[1-9]\d{0,2}([, _])\d{3}(\1\d{3})*"
_FORMS = "write it like 3, 1.5, 7/3 or 29%"


def read_number(given: object) -> Number:
    """A number from text or from Python. A decimal or a float is read as it is written.

    >>> read_number("7/3"), read_number("−2"), read_number("1e3")
    (Fraction(7, 3), -2, 1000)
    >>> {read_number(each) for each in (0.29, "0.29", "0,29", "29%", "29 %")}
    {Fraction(29, 100)}
    """
    if isinstance(given, numbers.Rational) and not isinstance(given, bool):
        exact = Fraction(int(given.numerator), int(given.denominator))
    elif isinstance(given, str | Decimal | numbers.Real):
        exact = _from_text(plain_signs(str(given)))
    else:
        found = "nothing" if given is None else f"a {type(given).__name__}"
        raise DiceError("value", f"expected a number, but got {found}", _FORMS)
    limits.check_number_bits(max(abs(exact.numerator), exact.denominator).bit_length())
    return simplest(exact)  # type: ignore[no-any-return]


def plain_signs(text: str) -> str:
    """The text with typographic signs and spaces made plain, and no space around it."""
    return " ".join(text.translate(_PLAIN_SIGNS).split())


def _from_text(text: str) -> Fraction:
    top, slash, bottom = text.removesuffix("%").partition("/")
    above, below = _decimal(top.strip()), _decimal(bottom.strip()) if slash else 1
    if above is None or below is None:
        raise DiceError("value", f"expected a number, but got {text[:40]!r}", _FORMS)
    if below == 0:
        raise DiceError("value", f"{text[:40]!r} divides by zero")
    return above / below / (100 if text.endswith("%") else 1)


def _decimal(text: str) -> Fraction | None:
    parts = re.fullmatch(_DECIMAL, _without_commas(text), re.ASCII)
    if not parts:
        return None
    sign, whole, decimals, exponent = parts.groups("")
    shift = integer(exponent.lstrip("+-") or "0") * (-1 if "-" in exponent else 1) - len(decimals)
    limits.check_number_bits(min(abs(shift), limits.NUMBER_BITS) * 3.32)
    return integer(whole + decimals) * Fraction(10) ** shift * (-1 if sign == "-" else 1)


def _without_commas(text: str) -> str:
    """A comma marks decimals in some countries and thousands in others; 1,500 could be either."""
    grouped = re.fullmatch(_THOUSANDS, text, re.ASCII)
    if not grouped:
        return text.replace(",", ".")
    if grouped[1] == "," and not grouped[2]:
        hint = f"write {text.replace(',', '')} or {text.replace(',', '.')}"
        raise DiceError("value", f"the comma in {text} could mark thousands or decimals", hint)
    return text.replace(grouped[1], "")
