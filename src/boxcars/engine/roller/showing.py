"""A record of throws as something to look at: `[6!, 4, 3, (1)] + 2`."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterator
from itertools import groupby

from msgspec import Struct

from boxcars import limits
from boxcars.core.digits import digits
from boxcars.engine.roller.provenance import Throw, plain, throws_behind
from boxcars.engine.roller.recorder import Record
from boxcars.tree.display import CALL, Display
from boxcars.tree.nodes import Chance, Draw, Node, Origin, Table, Uniform
from boxcars.tree.operators import COMPARISONS
from boxcars.tree.values import Bag, Number, Value, describe

_SHOWN_BITS = 1 << 21
_SUFFIXES = {
    "exploded": "!",
    "rerolled": "r",
    "success": "*",
    "failure": "f",
    "critical success": "cs",
    "critical failure": "cf",
    "dropped": "",
}


class Face(Struct, frozen=True, omit_defaults=True):
    """One throw of one die."""

    value: Value
    marks: tuple[str, ...] = ()
    counts_as: Value = None
    """What it is worth, if a clamp or a penetration changed that."""

    def __str__(self) -> str:
        text = _text(self.value) + "".join(_SUFFIXES[mark] for mark in self.marks)
        if self.counts_as is not None:
            text += f"->{_text(self.counts_as)}"
        return f"({text})" if "dropped" in self.marks or "rerolled" in self.marks else text


class Term(Struct, frozen=True):
    """Dice that were thrown together, in the order of their throws unless they were sorted."""

    label: str | None
    dice: tuple[Face, ...]

    def __str__(self) -> str:
        return f"[{', '.join(map(str, self.dice))}]"


class Rolled(Struct, frozen=True):
    value: Value
    detail: str
    terms: tuple[Term, ...]


def rolled(value: Value, record: Record) -> Rolled:
    if record.is_full:
        return Rolled(plain(value), f"more than {limits.SHOWN_DICE:,} dice, too many to show", ())
    if sum(t.face.bit_length() for t in record.throws if isinstance(t.face, int)) > _SHOWN_BITS:
        return Rolled(plain(value), "the dice are too long to show", ())
    dropped = throws_behind(record.left_out) - throws_behind([value, *record.used])
    terms = [
        ((throws and throws[0].home) or origin, _term(origin, throws, dropped))
        for origin, throws in _groups(record)
    ]
    if record.statements:
        detail = _in_place(record.statements, terms)
    else:
        detail = " ".join(str(term) for _, term in terms)
    return Rolled(plain(value), detail, tuple(term for _, term in terms))


def _groups(record: Record) -> Iterator[tuple[Origin, list[Throw]]]:
    """The throws by term. Neighbouring throws of one lone die make one term."""
    groups = [*record.terms, *((throw.die, [throw]) for throw in record.loose)]
    groups.sort(key=lambda group: group[1][0].number if group[1] else len(record.throws))
    for node, run in groupby(groups, key=lambda group: group[0]):
        runs = [throws for _, throws in run]
        if _is_lone_die(node) and all(
            each.home in (None, node.origin) for some in runs for each in some
        ):
            runs = [[throw for throws in runs for throw in throws]]
        yield from ((node.origin, throws) for throws in runs)


def _is_lone_die(node: Node) -> bool:
    return isinstance(node, Uniform | Table | Chance | Draw)


def _term(origin: Origin, throws: list[Throw], dropped: set[Throw]) -> Term:
    shown = origin if isinstance(origin, Display) else Display()
    faces, waiting = [], throws[::-1]
    while waiting:
        throw = waiting.pop()
        faces.append(_face(throw, throw in dropped, shown))
        waiting += reversed(throw.followers)
    if shown.order != "thrown":
        faces.sort(key=lambda face: face.value, reverse=shown.order == "falling")
    return Term(origin.phrase, tuple(faces))


def _face(throw: Throw, is_dropped: bool, shown: Display) -> Face:
    marks = {mark for mark, sign, n in shown.criticals if COMPARISONS[sign](throw.face, n)}
    marks |= throw.marks
    if is_dropped and "rerolled" not in marks:
        marks.add("dropped")
    changed = None if throw.counts_as == throw.face else throw.counts_as
    return Face(throw.face, tuple(mark for mark in _SUFFIXES if mark in marks), changed)


def _in_place(statements: list[Display], terms: list[tuple[Origin, Term]]) -> str:
    """The statements' own words, with the dice where their terms stood."""
    pieces = [piece for statement in statements for piece in (*statement.wording, "; ")][:-1]
    starts = sorted(
        piece.span.start for piece in pieces if isinstance(piece, Origin) and piece.span
    )
    dice: dict[int, list[str]] = {start: [] for start in starts}
    for origin, term in terms:
        if origin.span and (place := bisect_right(starts, origin.span.start)):
            dice[starts[place - 1]].append(str(term))

    def words(piece: Origin) -> str:
        shown = dice[piece.span.start] if piece.span else []
        if piece.role == CALL:
            return " ".join([piece.phrase or "", *shown])
        return " ".join(shown) or piece.phrase or ""

    return "".join(piece if isinstance(piece, str) else words(piece) for piece in pieces)


def _text(face: Value) -> str:
    if isinstance(face, Number):
        return digits(face)
    if isinstance(face, Bag):
        return f"{{{', '.join(map(_text, face))}}}"
    return str(face) or '""' if isinstance(face, str) else describe(face)
