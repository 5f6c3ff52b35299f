"""Lowering one die, a deck or a set: fair with numbered sides, named, or with listed faces."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache, partial

from boxcars import limits
from boxcars.core import speeds
from boxcars.core.distribution import Distribution
from boxcars.errors import DiceError
from boxcars.languages.notation.context import ONE, Context, Die
from boxcars.languages.notation.syntax import Bracket, Dice, Expr, Faces, Listed, Name
from boxcars.tree import operators, powers
from boxcars.tree.build import folded
from boxcars.tree.nodes import Const, Fail, Node, Origin, Table, Uniform
from boxcars.tree.values import Number, Value, Word, are_ranked, bag, in_order

Row = tuple[Value, Value, Number]
"""The first and last of some faces, and the weight of each."""

_BYTES_A_FACE = 250
_SAY_WHICH = "say what the modifier matches, as in !>=5 or ro=1"


def lower_die(term: Dice, context: Context, once: Callable[[Expr], Node]) -> Die:
    """The die of a term. A faulty die fails only if it is thrown, so `0d0` is 0."""
    if isinstance(term.die, list):
        return _listed_die(term, term.die, context)
    sides = term.die.high or term.die.low
    if named := named_die(sides, context):
        return named
    low, high = context.total(term.die.low), once(sides)
    if context.dialect.has_dice_without_sides and not (type(high) is Const and high.value):
        low = folded(operators.MIN, low, folded(operators.ABS, high))
    hint = "the number of sides must be whole and at least 1; for a fixed number, leave out the d"
    node = Uniform(low, high, origin=context.origin(term.die, hint))
    if type(low) is type(high) is Const and type(high.value) is int and low.value <= high.value:
        return Die(node, lambda: (low, high), [(low.value, high.value)])
    return Die(node, lambda: (low, high))


def named_die(sides: Expr, context: Context) -> Die | None:
    name = sides.inner if isinstance(sides, Bracket) else sides
    return context.meanings[name].die if isinstance(name, Name) else None


def die_of(node: Node, context: Context) -> Die:
    """The die whose faces are the outcomes of a roll."""

    @cache
    def ends() -> tuple[Node, Node]:
        from boxcars.engine import exact

        if node.facts.free or (odds := exact.odds(node, context.budget)).accuracy != "exact":
            raise DiceError("value", "this die has no fixed highest and lowest face", _SAY_WHICH)
        return _ends(list(odds.weights))

    return Die(node, ends)


def deck(listed: Listed, context: Context) -> Node:
    rows = _rows(listed.faces, context)
    for faces, (_, _, copies) in zip(listed.faces, rows, strict=True):
        if not isinstance(copies, int):
            raise context.refusal(faces, "a deck needs a whole number of each card")
    limits.check_pool_size(int(sum(_size(row) * row[2] for row in rows)))
    cards = _odds(rows, context).weights.items()
    return Const(bag([card for card, copies in cards for _ in range(copies)]))


def membership(listed: Listed, context: Context) -> operators.Operator:
    rows = [row for row in _rows(listed.faces, context) if row[2]]
    singles = frozenset(low for low, high, _ in rows if low == high)
    ranges = tuple(range(low, high + 1) for low, high, _ in rows if low != high)
    return operators.Operator("in", partial(_is_among, singles, ranges))


def _is_among(singles: frozenset[Value], ranges: tuple[range, ...], value: Value) -> int:
    return int(value in singles or (type(value) is int and any(value in r for r in ranges)))


def _listed_die(term: Dice, listed: list[Faces], context: Context) -> Die:
    written = _written(listed, context)
    try:
        rows = [row for row in _rows(listed, context) if row[2]]
    except DiceError as fault:
        if fault.kind != "value":
            raise
        return Die(Fail(fault.message, origin=Origin(fault.span, hint=fault.hint)))
    if not rows:
        return Die(Fail("a die needs a face with some weight", origin=context.origin(term)))
    ends = partial(_ends, [end for row in rows for end in row[:2]])
    has_texts = any(isinstance(low, Word) for low, _, _ in rows)
    stretches = None if has_texts else [(low, high) for low, high, _ in rows]
    if len(rows) == 1 and _size(rows[0]) > 1:
        return Die(Uniform(*ends()), ends, stretches)
    odds = _odds(rows, context)
    if not all(isinstance(node, Const) for nodes in written for node in nodes):
        odds = Distribution(odds.weights, odds.total, 10.0**-powers.DIGITS)
    return Die(Table(odds), ends, stretches)


def _ends(faces: list[Value]) -> tuple[Node, Node]:
    if not are_ranked(faces):
        raise DiceError("value", "these faces have no order, so none is the highest", _SAY_WHICH)
    rising = in_order(faces)
    return Const(rising[0]), Const(rising[-1])


def _written(listed: list[Faces], context: Context) -> list[list[Node]]:
    written = [
        [context.total(expr) if expr else ONE for expr in (f.low, f.high or f.low, f.weight)]
        for f in listed
    ]
    for faces, nodes in zip(listed, written, strict=True):
        if any(node.facts.free or not node.facts.is_pure for node in nodes):
            hint = "use numbers, texts and parameters; choose between rolls with if"
            raise context.refusal(faces, "faces and weights cannot be rolled or local", hint)
    return written


def _rows(listed: list[Faces], context: Context) -> list[Row]:
    pairs = zip(listed, _written(listed, context), strict=True)
    return [_row(faces, nodes, context) for faces, nodes in pairs]


def _row(faces: Faces, nodes: list[Node], context: Context) -> Row:
    low, high, weight = (_constant(node, context) for node in nodes)
    if isinstance(weight, Word) or weight < 0:
        raise context.refusal(faces, "the weight of a face cannot be negative, or a text")
    if faces.high and not (isinstance(low, int) and isinstance(high, int)):
        raise context.refusal(faces, "a range of faces needs whole numbers at both ends")
    if faces.high and low > high:
        raise context.refusal(faces, "a range of faces must rise", "put the lower number first")
    return low, high, weight


def _size(row: Row) -> int:
    return 1 if row[0] == row[1] else int(row[1] - row[0]) + 1


def _constant(node: Node, context: Context) -> Value:
    """The value of a node that rolls nothing. If it is no `Const`, it fails or is rounded."""
    if isinstance(node, Const):
        return node.value
    from random import Random

    from boxcars.engine import roller

    return roller.value(node, Random(0), context.budget)


def _odds(rows: list[Row], context: Context) -> Distribution:
    size = float(min(sum(map(_size, rows)), 10**30))
    context.budget.charge("this die", memory=size * _BYTES_A_FACE, seconds=size * speeds.ENTRY)
    return Distribution.weighted(
        (face, weight)
        for low, high, weight in rows
        for face in ([low] if low == high else range(low, high + 1))
    )
