"""Which faces of a die pass a test, without listing them: a die may have 10^12 sides."""

from __future__ import annotations

import math
from collections.abc import Collection, Iterator
from fractions import Fraction

from boxcars.languages.notation.syntax import Expr, Faces, Infix, Numeral, Prefix
from boxcars.tree.operators import COMPARISONS
from boxcars.tree.values import Number, simplest

Stretch = tuple[Number, Number]
"""The faces from one number to another, in steps of 1."""

Test = tuple[str, Number]


def verdicts(stretches: list[Stretch], tests: Collection[Test]) -> Iterator[bool]:
    """Whether any test passes, for enough of the faces to show every answer that there is.

    >>> set(verdicts([(1, 10**12)], [(">=", 8)])), set(verdicts([(1, 6)], [("==", 7)]))
    ({False, True}, {False})
    """
    near = {math.floor(target) + step for _, target in tests for step in (-1, 0, 1)}
    equals = {target for sign, target in tests if sign == "=="}
    others = [(COMPARISONS[sign], target) for sign, target in tests if sign != "=="]
    for low, high in stretches:
        between = (face for face in near if low < face < high) if low < high else ()
        for face in (low, *between, high):
            yield face in equals or any(compare(face, target) for compare, target in others)


def splits(stretches: list[Stretch], test: Test) -> bool:
    """Some faces pass the test and some do not."""
    return len(set(verdicts(stretches, [test]))) == 2


def plain_faces(die: Faces | list[Faces]) -> list[Stretch] | None:
    """The faces of a die, if they are written as plain numbers."""
    stretches = []
    for faces in die if isinstance(die, list) else [die]:
        low, high = plain_number(faces.low), plain_number(faces.high or faces.low)
        weight = plain_number(faces.weight) if faces.weight else 1
        if low is None or high is None or weight is None:
            return None
        if weight and low <= high:
            stretches.append((low, high))
    return stretches


def plain_number(expr: Expr) -> Number | None:
    """The value of `3`, `-2`, `0.5` or `3/2`."""
    if isinstance(expr, Infix) and expr.sign == "/":
        top, bottom = _signed(expr.left), _signed(expr.right)
        return simplest(Fraction(top, bottom)) if top is not None and bottom else None
    return _signed(expr)


def _signed(expr: Expr) -> Number | None:
    match expr:
        case Numeral(value=value) | Prefix(sign="+", operand=Numeral(value=value)):
            return value
        case Prefix(sign="-", operand=Numeral(value=value)):
            return -value
    return None
