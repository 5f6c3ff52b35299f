"""Troll's operators as trees, given the trees of their operands."""

from __future__ import annotations

from fractions import Fraction

from msgspec import Struct

from boxcars.languages.scanner import integer
from boxcars.languages.troll import advice, boxes
from boxcars.languages.troll.syntax import FILTERS, Form
from boxcars.tree import build
from boxcars.tree import operators as ops
from boxcars.tree.build import FACE, op
from boxcars.tree.nodes import (
    Chain,
    Chance,
    Const,
    Draw,
    If,
    Node,
    Origin,
    Repeat,
    Uniform,
    Union,
    Var,
)
from boxcars.tree.values import EMPTY

_ZERO, _ONE, _NOTHING = Const(0), Const(1), Const(EMPTY)

_OF_NUMBERS = {"negate": ops.NEGATE, "sgn": ops.SIGN, "/": ops.FLOOR_DIVIDE, "mod": ops.MODULO}
_OF_VALUES = {
    "median": ops.MEDIAN,
    "minimal": ops.MINIMAL,
    "maximal": ops.MAXIMAL,
    "different": ops.DISTINCT,
    "--": ops.MINUS,
    "[": ops.PAIR,
    "%1": ops.FIRST,
    "%2": ops.SECOND,
}
_KEEPS = {"min": ops.LOWEST, "least": ops.LOWEST, "max": ops.HIGHEST, "largest": ops.HIGHEST}


class Lowered(Struct, frozen=True):
    """An expression's tree, and what is known of it without rolling."""

    node: Node
    is_number: bool = False
    size: Node | None = None
    """A simpler tree for how many values it holds, where there is one: `3<d6` has `3 < d6`."""


class Operations:
    def __init__(self, adviser: advice.Adviser) -> None:
        self.adviser = adviser
        self.notes: list[str] = []

    def numeral(self, form: Form) -> Lowered | None:
        if form.kind != "number":
            return None
        origin = Origin(form.span, phrase=self.adviser.quote(form.span))
        return Lowered(Const(integer(form.word, form.span), origin=origin), is_number=True)

    def number(self, parent: Form, place: int, operand: Lowered) -> Node:
        """An operand that has to be exactly one number."""
        if operand.is_number:
            return operand.node
        form = parent.parts[place]
        hint = self.adviser.not_a_number(form, parent)
        origin = Origin(form.span, phrase=self.adviser.quote(form.span), hint=hint)
        return op(ops.NUMBER, operand.node, origin=origin)

    def test(self, form: Form, lowered: Lowered) -> Node:
        """A condition, as a number that is 0 where Troll has `{}`."""
        if lowered.is_number and not _is_constant(form):
            self.notes.append(self.adviser.always_true(form))
        return lowered.size or op(ops.ANY, lowered.node, origin=Origin(form.span))

    def check_grouping(self, arithmetic: Form) -> None:
        if note := self.adviser.tight_comparison(arithmetic):
            self.notes.append(note)

    def apply(self, form: Form, parts: list[Lowered], origin: Origin) -> Lowered:
        nodes = tuple(part.node for part in parts)
        match form.kind:
            case "(":
                return parts[0]
            case "string":
                return Lowered(Const(boxes.literal(form.word), origin=origin))
            case "{":
                return union(parts, origin)
            case "d" | "z" | "#" | "?" | "choose" | "pick":
                return self.random(form, parts, origin)
            case "if" | "&" | "!":
                return self.logic(form, parts, origin)
            case "'":
                return self.text(form, parts, origin)
            case "negate" if isinstance(nodes[0], Const) and parts[0].is_number:
                return Lowered(Const(-nodes[0].value, origin=origin), is_number=True)
            case kind if kind in _OF_NUMBERS:
                if len(parts) == 2:
                    self.check_grouping(form)
                numbers = (self.number(form, place, part) for place, part in enumerate(parts))
                return Lowered(op(_OF_NUMBERS[kind], *numbers, origin=origin), is_number=True)
            case kind if kind in _OF_VALUES:
                return Lowered(op(_OF_VALUES[kind], *nodes, origin=origin), kind == "median")
            case kind if kind in FILTERS:
                return self.comparison(form, parts[0], parts[1], origin)
        return self.collection(form, parts, origin)

    def random(self, form: Form, parts: list[Lowered], origin: Origin) -> Lowered:
        match form.kind:
            case "?":
                decimals = form.word.removeprefix("0.")
                chance = Fraction(integer(decimals, form.span), 10 ** len(decimals))
                return _one_if(Chance(Const(chance or 0), origin=origin), origin)
            case "choose":
                pool = op(ops.FILLED, parts[0].node, origin=origin)
                return Lowered(Draw(pool, _ONE, origin=origin), is_number=True)
            case "pick":
                return Lowered(Draw(parts[0].node, self.number(form, 1, parts[1]), origin=origin))
            case "#":
                return Lowered(Repeat(self.number(form, 0, parts[0]), parts[1].node, origin=origin))
        lowest, highest = _ONE if form.kind == "d" else _ZERO, self.number(form, -1, parts[-1])
        term = Origin(origin.span, role="term", phrase=origin.phrase)
        match parts[:-1]:
            case [] | [Lowered(Const(1))]:
                return Lowered(Uniform(lowest, highest, origin=term), is_number=True)
        die = Uniform(lowest, highest, origin=Origin(form.span))
        return Lowered(Repeat(self.number(form, 0, parts[0]), die, origin=term))

    def logic(self, form: Form, parts: list[Lowered], origin: Origin) -> Lowered:
        test = self.test(form.parts[0], parts[0])
        if form.kind == "!":
            return _one_if(op(ops.NOT, test, origin=origin), origin)
        then, otherwise = parts[1], parts[2] if form.kind == "if" else union([], origin)
        size = then.size and otherwise.size and If(test, then.size, otherwise.size, origin=origin)
        node = If(test, then.node, otherwise.node, origin=origin)
        return Lowered(node, then.is_number and otherwise.is_number, size)

    def comparison(self, form: Form, left: Lowered, right: Lowered, origin: Origin) -> Lowered:
        sign, bar = ops.COMPARISONS[FILTERS[form.kind]], self.number(form, 0, left)
        node = build.once(
            "<bar>", bar, lambda bar: build.matching(right.node, op(sign, bar, FACE), origin)
        )
        return Lowered(
            node, size=op(sign, bar, right.node, origin=origin) if right.is_number else None
        )

    def collection(self, form: Form, parts: list[Lowered], origin: Origin) -> Lowered:
        first, last = parts[0], parts[-1]
        match form.kind:
            case "sum" | "min" | "max" if first.is_number:
                return first
            case "sum":
                return Lowered(op(ops.SUM, first.node, origin=origin), is_number=True)
            case "count":
                size = first.size or op(ops.SIZE, first.node, origin=origin)
                return Lowered(size, is_number=True)
            case "..":
                ends = self.number(form, 0, first), self.number(form, 1, last)
                return Lowered(op(ops.RANGE, *ends, origin=origin))
            case "keep" | "drop":

                def sifted(listed: Node) -> Node:
                    found = op(ops.CONTAINS, listed, FACE, origin=origin)
                    test = found if form.kind == "keep" else op(ops.NOT, found)
                    return build.matching(first.node, test, origin)

                # Joined into a bag, a pair or text is refused even if there is nothing to sift.
                is_plain = last.is_number or isinstance(last.node, Union)
                listed = last.node if is_plain else Union((last.node,), origin=origin)
                return Lowered(build.once("<listed>", listed, sifted))
        count = self.number(form, 0, first) if len(parts) == 2 else _ONE
        return Lowered(op(_KEEPS[form.kind], last.node, count, origin=origin))

    def text(self, form: Form, parts: list[Lowered], origin: Origin) -> Lowered:
        if len(parts) == 1:
            return Lowered(op(boxes.AS_TEXT, parts[0].node, origin=origin))
        rows, times = Var("<rows>"), self.number(form, 0, parts[0])
        step = op(boxes.ADD_ROW, rows, parts[1].node, origin=origin)
        start = Const(boxes.NO_LINES)
        return Lowered(Chain(rows.name, start, step, _ZERO, times, "final", origin=origin))


def union(parts: list[Lowered], origin: Origin) -> Lowered:
    if not parts:
        return Lowered(_NOTHING, size=_ZERO)
    sizes = [part.size for part in parts if part.size]
    size = op(ops.ADD, *sizes, origin=origin) if len(sizes) == len(parts) else None
    return Lowered(Union(tuple(part.node for part in parts), origin=origin), size=size)


def _one_if(test: Node, origin: Origin) -> Lowered:
    """Troll's yes and no: 1 or `{}`."""
    return Lowered(If(test, _ONE, _NOTHING, origin=origin), size=test)


def _is_constant(form: Form) -> bool:
    """A test such as `if 1`, which is true on purpose. `if 0` is true by mistake."""
    form = form.unbracketed()
    return form.kind == "number" and form.word.strip("0") != ""
