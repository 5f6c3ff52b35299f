"""Lowering one die: fair with numbered sides, or with listed faces."""

from __future__ import annotations

from collections.abc import Callable

from msgspec import Struct

from boxcars.core import speeds
from boxcars.core.distribution import Distribution
from boxcars.errors import DiceError
from boxcars.languages.notation.context import ONE, ZERO, Context
from boxcars.languages.notation.faces import Stretch
from boxcars.languages.notation.syntax import Dice, Expr, Faces
from boxcars.tree import powers
from boxcars.tree.nodes import Const, Fail, Node, Origin, Table, Uniform
from boxcars.tree.values import Number

Row = tuple[Number, Number, Number]
"""The first and last of some faces, and the weight of each."""

_BYTES_A_FACE = 250


class Die(Struct, frozen=True):
    node: Node
    lowest: Node = ZERO
    highest: Node = ZERO
    faces: list[Stretch] | None = None
    """None if they are rolled, or if the die is faulty."""


def lower_die(term: Dice, context: Context, once: Callable[[Expr], Node]) -> Die:
    """The die of a term. A faulty die fails only if it is thrown, so `0d0` is 0."""
    if isinstance(term.die, list):
        return _listed_die(term, term.die, context)
    low, high = context.total(term.die.low), once(term.die.high or term.die.low)
    hint = "the number of sides must be whole and at least 1; for a fixed number, leave out the d"
    node = Uniform(low, high, origin=context.origin(term.die, hint))
    if type(low) is type(high) is Const and type(high.value) is int and low.value <= high.value:
        return Die(node, low, high, [(low.value, high.value)])
    return Die(node, low, high)


def _listed_die(term: Dice, listed: list[Faces], context: Context) -> Die:
    written = [
        [context.total(expr) if expr else ONE for expr in (f.low, f.high or f.low, f.weight)]
        for f in listed
    ]
    for faces, nodes in zip(listed, written, strict=True):
        if any(node.facts.free or not node.facts.is_pure for node in nodes):
            hint = "choose between rolls with if ... then ... else"
            raise context.refusal(faces, "faces and weights cannot be rolled", hint)
    try:
        rows = [_row(faces, nodes, context) for faces, nodes in zip(listed, written, strict=True)]
    except DiceError as fault:
        if fault.kind != "value":
            raise
        return Die(Fail(fault.message, origin=Origin(fault.span, hint=fault.hint)))
    rows = [(low, high, weight) for low, high, weight in rows if weight]
    if not rows:
        return Die(Fail("a die needs a face with some weight", origin=context.origin(term)))
    is_exact = all(isinstance(node, Const) for nodes in written for node in nodes)
    stretches = [(low, high) for low, high, _ in rows]
    lowest, highest = Const(min(stretches)[0]), Const(max(high for _, high in stretches))
    if len(rows) == 1 and lowest.value < highest.value:
        return Die(Uniform(lowest, highest), lowest, highest, stretches)
    return Die(Table(_odds(rows, is_exact, context)), lowest, highest, stretches)


def _row(faces: Faces, nodes: list[Node], context: Context) -> Row:
    low, high, weight = (_constant(node, context) for node in nodes)
    if weight < 0:
        raise context.refusal(faces, "the weight of a face cannot be negative")
    if faces.high and not (isinstance(low, int) and isinstance(high, int)):
        raise context.refusal(faces, "a range of faces needs whole numbers at both ends")
    if low > high:
        raise context.refusal(faces, "a range of faces must rise", "put the lower number first")
    return low, high, weight


def _constant(node: Node, context: Context) -> Number:
    """The value of a node that rolls nothing. If it is no `Const`, it fails or is rounded."""
    if isinstance(node, Const):
        return node.value  # type: ignore[no-any-return]
    from random import Random

    from boxcars.engine import roller

    return roller.value(node, Random(0), context.budget)  # type: ignore[no-any-return]


def _odds(rows: list[Row], is_exact: bool, context: Context) -> Distribution:
    size = float(min(sum(high - low + 1 for low, high, _ in rows), 10**30))
    context.budget.charge("this die", memory=size * _BYTES_A_FACE, seconds=size * speeds.ENTRY)
    odds = Distribution.weighted(
        (low + step, weight) for low, high, weight in rows for step in range(int(high - low) + 1)
    )
    return odds if is_exact else Distribution(odds.weights, odds.total, 10.0**-powers.DIGITS)
