"""The values of options, as people type them. click reports a `ValueError` as wrong usage."""

import re

from boxcars.errors import DiceError


def whole_number(text: str) -> int:
    """A count, which may be written 1000000, 1,000,000 or 1e6."""
    if found := re.fullmatch(r"(\d+)e(\d\d?)", text):
        return int(found[1] + "0" * int(found[2]))
    if not re.fullmatch(r"\d{1,99}|\d{1,3}([,_]\d{3})+", text):
        raise ValueError(f"'{text[:40]}' is not a whole number")
    return int(text.replace(",", ""))


def chance(text: str) -> float:
    """Such as 1e-6 or 0.1%."""
    from boxcars.languages.numbers import read_number

    try:
        return float(read_number(text))
    except (DiceError, OverflowError):
        raise ValueError(f"'{text[:40]}' is not a chance such as 1e-6 or 0.1%") from None


def seconds(text: str) -> float:
    """
    >>> seconds("90"), seconds("0,5 s")
    (90.0, 0.5)
    """
    found = re.fullmatch(r"(\d*\.?\d+(?:e-?\d)?|\d+,\d\d?) ?s?", text.strip())
    if not found:
        raise ValueError(f"'{text[:40]}' is not a number of seconds; 0 means no limit")
    return float(found[1].replace(",", "."))


def memory_size(text: str) -> int:
    """Bytes, from a size in megabytes or gigabytes.

    >>> memory_size("1.5GB"), memory_size("500")
    (1500000000, 500000000)
    """
    found = re.fullmatch(r"(\d{1,12}(?:\.\d+)?) ?(?:([mg])b?)?", text.strip().lower())
    if not found or not float(found[1]):
        raise ValueError(f"'{text[:40]}' is not a size such as 500MB or 8GB")
    return round(float(found[1]) * (1e9 if found[2] == "g" else 1e6))
