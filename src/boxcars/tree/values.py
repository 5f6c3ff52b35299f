"""What a roll can give.

An atom is an `int`, a `Fraction` that is not whole, a `Word`, or from Python any hashable label.
A bag of one is its atom, and bags do not nest. Pairs and Troll's texts cannot go in a bag.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping
from enum import Enum
from fractions import Fraction
from functools import cached_property
from typing import Any, Self

from msgspec import Struct, structs

from boxcars.errors import DiceError

Value = Any
Number = int | Fraction


class Bag(tuple[Value, ...]):
    """No atoms, or several in rising order. Make one with `bag`."""

    __slots__ = ()


class Pair(Struct, frozen=True, dict=True, cache_hash=True):
    first: Value
    second: Value

    @cached_property
    def nesting(self) -> int:
        inner = [part.nesting for part in (self.first, self.second) if isinstance(part, Pair)]
        return 1 + max(inner, default=0)

    @cached_property
    def size(self) -> int:
        return size(self.first) + size(self.second)


class Text(Struct, frozen=True):
    """A rectangle of characters: every line is padded to the same width."""

    lines: tuple[str, ...]

    def __str__(self) -> str:
        return "\n".join(line.rstrip(" ") for line in self.lines)


class Word(str):
    """A result in words. It is above or below only the words of its own scale."""

    scale: Mapping[str, int]
    """The rank of each word on it. Empty if the word is on none."""
    first: int
    """Where it, or its scale, comes among the words of the program."""

    def __new__(cls, text: str, scale: Mapping[str, int] | None = None, first: int = 0) -> Self:
        word = super().__new__(cls, text)
        like = (text.scale, text.first) if isinstance(text, Word) else (scale or {}, first)
        word.scale, word.first = like
        return word

    def _above(self, other: object) -> int:
        if not isinstance(other, str) or other not in self.scale:
            raise TypeError(f"{self!r} compares only with the words of its own scale")
        return self.scale[self] - self.scale[other]

    def __lt__(self, other: object) -> bool:
        return self._above(other) < 0

    def __le__(self, other: object) -> bool:
        return self._above(other) <= 0

    def __gt__(self, other: object) -> bool:
        return self._above(other) > 0

    def __ge__(self, other: object) -> bool:
        return self._above(other) >= 0


def scale_of(texts: Iterable[str], first: int = 0) -> dict[str, Word]:
    """Words that rise in this order."""
    scale = {text: rank for rank, text in enumerate(texts)}
    return {text: Word(text, scale, first) for text in scale}


def are_ranked(atoms: Collection[Value]) -> bool:
    """Whether any words among these atoms can be sorted with all the others."""
    word = next((atom for atom in atoms if isinstance(atom, Word)), None)
    return word is None or all(atom in word.scale for atom in atoms)


class Signal(Enum):
    AGAIN = "discard this try"


AGAIN = Signal.AGAIN
EMPTY = Bag()


def bag(atoms: Iterable[Value]) -> Value:
    """The bag of these atoms."""
    return sorted_bag(in_order(atoms))


def sorted_bag(atoms: list[Value] | tuple[Value, ...]) -> Value:
    """The bag of atoms that are in rising order already."""
    return atoms[0] if len(atoms) == 1 else Bag(atoms)


def elements(value: Value) -> tuple[Value, ...]:
    """The atoms of a bag, in rising order."""
    kind = type(value)
    if kind is Bag:
        return value  # type: ignore[no-any-return]
    if kind is Pair or kind is Text:
        raise DiceError("value", f"expected dice or numbers here, but got {describe(value)}")
    return (value,)


def size(value: Value) -> int:
    """How many numbers and characters it takes to write it out."""
    if isinstance(value, Text):
        return sum(map(len, value.lines)) or 1
    return value.size if type(value) is Pair else len(value) or 1 if type(value) is Bag else 1


def in_order(values: Iterable[Value]) -> list[Value]:
    """Values of any kinds in rising order: numbers and bags, texts, pairs, then the rest."""
    ordered = list(values)
    try:
        ordered.sort()
    except TypeError:
        are_plain = all(type(x) is Pair and type(x.first) is type(x.second) is int for x in ordered)
        ordered.sort(key=structs.astuple if are_plain else _rank)
    return ordered


def _rank(value: Value) -> tuple[Any, ...]:
    match value:
        case int() | Fraction():
            return 0, [(0, value)]
        case Bag():
            return 0, [(0, x) if isinstance(x, Number) else (1, _rank(x)) for x in value]
        case Word():
            return 1, "", value.first, value.scale.get(value, 0), str(value)
        case Text() | str():
            return 1, str(value)
        case Pair(first, second):
            return 2, [_rank(first), _rank(second)]
        case tuple():
            return 2, [_rank(part) for part in value]
    return 3, repr(value)


def simplest(number: Value) -> Value:
    """A whole `Fraction` as an `int`, so that each number has one form."""
    return number.numerator if type(number) is Fraction and number.denominator == 1 else number


def describe(value: Value) -> str:
    """A few words for a value, to go in an error message."""
    match value:
        case Bag():
            return f"a collection of {len(value)} values" if value else "an empty collection"
        case Pair():
            return "a pair"
        case Text():
            return "a text"
        case Word():
            return f'"{value[:60]}"'
        case int() | Fraction():
            is_short = max(abs(value.numerator), value.denominator).bit_length() < 100
            return str(value) if is_short else "a very long number"
    return repr(value)[:60]
