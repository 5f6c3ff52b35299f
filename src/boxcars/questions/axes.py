"""The values that a sweep gives a parameter."""

from __future__ import annotations

import re
import sys
from collections.abc import Iterable, Mapping
from typing import Any

from boxcars import limits
from boxcars.advice import naming
from boxcars.errors import DiceError
from boxcars.languages.numbers import plain_signs, read_number
from boxcars.report.answer import Axis
from boxcars.tree.values import simplest

_BRACKETED = r"\{[^{}]*\}|\([^()]*\)"
_FORMS = "write 1..10, or 0..2:0.25 for another step, or a list such as 1,2.5,10"


def axis(name: str, given: object) -> Axis:
    """An axis from a range in text, a list in text, or a list.

    >>> [axis("N", given).values for given in ("1..4", "9..1:4", "1, 2, 5", ["d6", 7])]
    [[1, 2, 3, 4], [9, 5, 1], [1, 2, 5], ['d6', 7]]
    """
    values: list[Any] = []
    with naming(f"cannot sweep {name}", _FORMS):
        for value in _values(given):
            values.append(value)
            check_points(len(values))
    if not values:
        raise DiceError("value", f"the sweep gives {name} no values", _FORMS)
    return Axis(name, values)


def labelled(axis: Axis) -> Axis:
    """The axis as an answer shows it, with words in place of any dice from Python."""
    if not any(map(is_dice, axis.values)):
        return axis
    from boxcars.dice.rollable import output_of

    return Axis(axis.name, [output_of(x).label if is_dice(x) else x for x in axis.values])


def is_dice(value: object) -> bool:
    """Whether it is a die or a pool from Python. Asking does not load that API."""
    loaded = sys.modules.get("boxcars.dice.rollable")
    return loaded is not None and isinstance(value, loaded.Rollable)


def check_points(count: int) -> None:
    message = "that is more than {} points in a sweep"
    limits.check(count, limits.SWEEP_POINTS, message, "take a longer step")


def _values(given: object) -> Iterable[Any]:
    if isinstance(given, str):
        text = plain_signs(given).replace("…", "..")
        return _range(text) if ".." in re.sub(_BRACKETED, "", text) else _list(text)
    if isinstance(given, Iterable) and not isinstance(given, Mapping) and not is_dice(given):
        return map(_value, given)
    return [_value(given)]


def _list(text: str) -> Iterable[Any]:
    outside = re.sub(_BRACKETED, "", text)
    if re.fullmatch(r"\d+ ?[-:] ?\d+", text):
        raise DiceError("value", "a range is written with two dots")
    # As in 0,25, 0,5 or in 1,000,2,000.
    if re.search(r"\d,0\d", outside) or (re.search(r"\d,\d", outside) and ", " in outside):
        raise DiceError("value", "these commas could part values or be inside them")
    return map(_value, re.findall(rf"(?:{_BRACKETED}|[^,])+", text))


def _range(text: str) -> Iterable[Any]:
    if "," in text:
        raise DiceError("value", "a range cannot hold a comma")
    ends, _, stride = text.partition(":")
    start, _, end = ends.partition("..")
    if end.startswith("."):  # 1...5 could run to 5 or to .5
        raise DiceError("value", "a range is written with two dots")
    first, last = read_number(start), read_number(end)
    if not stride and ends.endswith("%"):
        stride = "1%"
    step = read_number(stride.strip().removeprefix("-") or 1) * (1 if first <= last else -1)
    if not step:
        raise DiceError("value", "the step cannot be 0")
    count = (last - first) // step + 1
    check_points(count)
    return (simplest(first + place * step) for place in range(count))


def _value(given: object) -> Any:
    """A number if it is one. A calculator also takes dice, choices and flags."""
    if isinstance(given, bool) or is_dice(given):
        return given
    try:
        return read_number(given)
    except DiceError as error:
        if isinstance(given, str) and error.kind != "limit":
            return given.strip()
        raise
