"""Values that remember which throws they came from.

A traced value is still a number or a string, so it stays itself through sorting and keeping.
"""

from __future__ import annotations

from collections.abc import Iterable
from fractions import Fraction

from boxcars.tree.nodes import Node, Origin
from boxcars.tree.values import Bag, Value, Word


class Throw:
    """One die, thrown once."""

    def __init__(self, face: Value, die: Node, number: int) -> None:
        self.face, self.die = face, die
        self.number = number
        """How many throws came before it."""
        self.home: Origin | None = None
        """The outermost term or call that it was thrown in."""
        self.counts_as = face
        self.marks: set[str] = set()
        self.followers: list[Throw] = []
        """The throws that replaced it or were added to it."""


class Traced:
    sources: tuple[Throw | Traced, ...]


class _Int(int, Traced):
    pass


class _Fraction(Fraction, Traced):
    pass


class _Str(str, Traced):
    pass


class _Word(Word, Traced):
    pass


_TRACED: dict[type, type] = {int: _Int, Fraction: _Fraction, str: _Str, Word: _Word}
_PLAIN = {traced: kind for kind, traced in _TRACED.items()}


def traced(value: Value, sources: Iterable[Throw | Traced]) -> Value:
    """A plain value with its sources, if it is of a kind that can carry them."""
    if type(value) not in _TRACED:
        return value
    result = _TRACED[type(value)](value)
    result.sources = tuple(sources)
    return result


def plain(value: Value) -> Value:
    if type(value) is Bag:
        return Bag(map(plain, value)) if _has_traces(value) else value
    return _PLAIN[type(value)](value) if isinstance(value, Traced) else value


def traces(values: Iterable[Value]) -> list[Traced]:
    """The traced atoms of some values."""
    bags = filter(_has_traces, (value if type(value) is Bag else (value,) for value in values))
    return [atom for atoms in bags for atom in atoms if isinstance(atom, Traced)]


def _has_traces(atoms: tuple[Value, ...]) -> bool:
    return not _PLAIN.keys().isdisjoint(map(type, atoms))


def throws_behind(values: Iterable[Value]) -> set[Throw]:
    throws, seen = set(), set()
    waiting: list[Throw | Traced] = [*traces(values)]
    while waiting:
        source = waiting.pop()
        if isinstance(source, Throw):
            throws.add(source)
        elif id(source) not in seen:
            seen.add(id(source))
            waiting += source.sources
    return throws
