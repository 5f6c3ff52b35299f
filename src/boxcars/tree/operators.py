"""What each operator does to plain values, defined once for every use of the tree."""

from __future__ import annotations

import copyreg
import math
from collections import Counter
from collections.abc import Callable, Sequence
from fractions import Fraction
from itertools import groupby
from typing import Any

from boxcars import limits
from boxcars.errors import DiceError
from boxcars.tree import powers
from boxcars.tree.values import (
    EMPTY,
    Bag,
    Number,
    Pair,
    Value,
    Word,
    are_ranked,
    describe,
    elements,
    simplest,
    sorted_bag,
)

_FEW = 50
_AS_NUMBER = 'test it with ==, as in if x == "hit" then 1 else 0'


class Operator:
    """A pure function of plain values. A language may make operators of its own."""

    def __init__(self, name: str, function: Callable[..., Value], pools: int = 0) -> None:
        self.name = name
        self.function = function
        self.pools = pools
        """How many of its first arguments are bags."""

    def __repr__(self) -> str:
        return self.name

    def __reduce__(self) -> Any:
        """The engine knows the operators below by identity, so they travel by name."""
        names = (name for name, held in globals().items() if held is self)
        return next(names, None) or (copyreg.__newobj__, (type(self),), vars(self))  # type: ignore[attr-defined]

    def __call__(self, *values: Value) -> Value:
        try:
            return self.function(*values)
        except ZeroDivisionError:
            raise DiceError("value", "this can divide by zero") from None
        except TypeError:
            raise self._misapplied(values) from None

    def _misapplied(self, values: tuple[Value, ...]) -> DiceError:
        given = " and ".join(map(describe, values[:3]))
        if not any(isinstance(value, Word) for value in values):
            return DiceError("value", f"cannot apply '{self.name}' to {given}")
        if self.name in ("min", "max", *COMPARISONS):
            return _unordered(values)
        text = next(value for value in values if isinstance(value, Word))
        message = f"expected a number here, but got the text {describe(text)}"
        return DiceError("value", message, _AS_NUMBER)


class Fold(Operator):
    """`step(state, face, *counts)` sees each of `faces` in turn, with its count in each bag."""

    def __init__(
        self, step: Callable[..., Value], start: Value, faces: Sequence[Value], pools: int
    ) -> None:
        super().__init__("fold", self._fold, pools)
        self.step, self.start, self.faces = step, start, faces

    def __call__(self, *values: Value) -> Value:
        return self._fold(*values)  # a slip in the user's step is theirs to see

    def _fold(self, *bags: Value) -> Value:
        tallies = [Counter(elements(held)) for held in bags]
        state = self.start
        for face in self.faces:
            state = self.step(state, face, *(tally[face] for tally in tallies))
        return state


# Checks


def number(value: Value) -> Value:
    if not isinstance(value, Number):
        hint = _AS_NUMBER if isinstance(value, Word) else None
        raise DiceError("value", f"expected one number here, but got {describe(value)}", hint)
    return value


def whole(value: Value, what: str) -> int:
    if not isinstance(number(value), int):
        message = f"{what} must be a whole number, not {describe(value)}"
        raise DiceError("value", message, "round it with floor(...)")
    return value  # type: ignore[no-any-return]


def how_many(value: Value, what: str = "the number of dice") -> int:
    if whole(value, what) < 0:
        raise DiceError("value", f"{what} cannot be negative, but it can be {describe(value)}")
    return value  # type: ignore[no-any-return]


def place(value: Value, what: str) -> int:
    if whole(value, what) < 1:
        raise DiceError("value", f"{what} must be 1 or more, but it can be {describe(value)}")
    return value  # type: ignore[no-any-return]


def faces(low: Value, high: Value) -> range:
    """The faces of a fair die."""
    if whole(high, "the number of sides") < whole(low, "the lowest face"):
        raise DiceError("value", "a die needs at least one side")
    return range(low, high + 1)


def probability(value: Value) -> Fraction:
    if not 0 <= number(value) <= 1:
        raise DiceError("value", f"a chance must be from 0 to 1, not {describe(value)}")
    return Fraction(value)


def one_value(size: int) -> None:
    """Refuse a bag of this size where one number is needed."""
    if size != 1:
        got = f"a collection of {size} values" if size else "an empty collection"
        raise DiceError("value", f"expected one number here, but got {got}")


def enough_to_draw(size: int, count: int) -> None:
    if count > size:
        raise DiceError("value", f"there can be too few to draw: {describe(count)} from {size}")


def no_total() -> DiceError:
    hint = 'count them, as in count(p == "hit") or symbols(p, "s")'
    return DiceError("value", "dice that show texts have no total", hint)


def _unordered(values: Sequence[Value]) -> DiceError:
    given = " and ".join(map(describe, [*dict.fromkeys(values)][:3]))
    hint = 'check the spelling; texts are ranked by bands, or in notation by order "miss" < "hit"'
    return DiceError("value", f"there is no order for {given}", hint)


def _sorted(pool: Value) -> tuple[Value, ...]:
    """The atoms, where their order matters."""
    atoms = elements(pool)
    if len(atoms) > 1 and isinstance(atoms[-1], Word) and not are_ranked(atoms):
        raise _unordered(atoms)
    return atoms


def _filled(pool: Value) -> Value:
    if not elements(pool):
        raise DiceError("value", "there can be too few dice for this")
    return pool


# Arithmetic


def _checked(result: Value) -> Value:
    if isinstance(result, str):
        raise TypeError  # Python joins and repeats strings
    if isinstance(result, Number):
        limits.check_number_bits(result.numerator.bit_length() + result.denominator.bit_length())
    return simplest(result)


def _in_halves(operation: Callable[..., Value], values: tuple[Value, ...]) -> Value:
    """Numbers that grow meet as equals, which is quick, and are checked on the way."""
    half = len(values) // 2
    return operation(operation(*values[:half]), operation(*values[half:]))


def _may_grow(terms: tuple[Value, ...]) -> bool:
    """A long sum of fractions gathers all their denominators."""
    return len(terms) > _FEW and Fraction in set(map(type, terms))


def _add(*terms: Value) -> Value:
    if _may_grow(terms):
        return _in_halves(_add, terms)
    total = sum(terms[1:], terms[0]) if terms else 0
    return total if type(total) is int else _checked(total)


def _multiply(*factors: Value) -> Value:
    if len(factors) > _FEW:
        return _in_halves(_multiply, factors)
    product: Value = 1
    for factor in factors:
        product = _checked(product * factor)
    return product


# Bags


def _sum(pool: Value) -> Value:
    atoms = elements(pool)
    if atoms and isinstance(atoms[-1], Word):
        if len(atoms) > 1:
            raise no_total()
        return atoms[0]
    return _in_halves(_add, atoms) if _may_grow(atoms) else simplest(sum(atoms))


def _highest(pool: Value, count: Value) -> Value:
    atoms = _sorted(pool)
    return sorted_bag(atoms[max(len(atoms) - how_many(count, "the number to keep"), 0) :])


def _lowest(pool: Value, count: Value) -> Value:
    return sorted_bag(_sorted(pool)[: how_many(count, "the number to keep")])


def _drop_highest(pool: Value, count: Value) -> Value:
    atoms = _sorted(pool)
    return sorted_bag(atoms[: max(len(atoms) - how_many(count, "the number to drop"), 0)])


def _drop_lowest(pool: Value, count: Value) -> Value:
    return sorted_bag(_sorted(pool)[how_many(count, "the number to drop") :])


def _copies_of_end(pool: Value, end: int) -> Value:
    atoms = elements(pool)
    return sorted_bag([atom for atom in atoms if atom == atoms[end]]) if atoms else EMPTY


def _median(pool: Value) -> Value:
    atoms = elements(_filled(pool))
    return atoms[len(atoms) // 2]


def _minus(pool: Value, removed: Value) -> Value:
    if type(pool) is Bag and type(removed) is not Bag and removed in pool:  # as one card is dealt
        at = pool.index(removed)
        return sorted_bag(pool[:at] + pool[at + 1 :])
    return sorted_bag(list((Counter(elements(pool)) - Counter(elements(removed))).elements()))


def _range(low: Value, high: Value) -> Value:
    limits.check_pool_size(whole(high, "the end of a range") - whole(low, "the start of a range"))
    return sorted_bag(list(range(low, high + 1)))


def _longest_run(pool: Value) -> int:
    shown = enumerate(dict.fromkeys(elements(pool)))
    runs = groupby(face - place for place, face in shown)
    return max((len(list(run)) for _, run in runs), default=0)


def _largest_set_face(pool: Value) -> Value:
    counts = Counter(elements(_filled(pool)))
    most = max(counts.values())
    return _sorted(sorted_bag([face for face, count in counts.items() if count == most]))[-1]


def _sets(pool: Value, size: Value) -> int:
    least = place(size, "the size of a set")
    return sum(count >= least for count in Counter(elements(pool)).values())


def _wins(pool: Value, other: Value) -> int:
    pairs = zip(reversed(_sorted(pool)), reversed(_sorted(other)), strict=False)
    return sum(GREATER(ours, theirs) for ours, theirs in pairs)


def _paired(first: Value, second: Value) -> Pair:
    if type(first) is type(second) is int:
        return Pair(first, second)
    pair = Pair(first, second)
    limits.check(pair.nesting, limits.NESTING, "pairs are nested deeper than {} levels")
    limits.check(pair.size, limits.PAIR_VALUES, "this pair would hold more than {} values")
    return pair


def _pair(value: Value) -> Pair:
    if not isinstance(value, Pair):
        raise DiceError("value", f"expected a pair here, but got {describe(value)}")
    return value


NUMBER = Operator("number", number)
FILLED = Operator("filled", _filled, pools=1)

ADD = Operator("add", _add)
MULTIPLY = Operator("multiply", _multiply)
MIN = Operator("min", lambda *values: min(values))
MAX = Operator("max", lambda *values: max(values))
ASSOCIATIVE = (ADD, MULTIPLY, MIN, MAX)
"""These take any number of arguments, so that a long sum is not a deep tree."""

NEGATE = Operator("negate", lambda a: -a)
DIVIDE = Operator("divide", lambda a, b: _checked(Fraction(a, b)))
FLOOR_DIVIDE = Operator("floor_divide", lambda a, b: a // b)
MODULO = Operator("modulo", lambda a, b: simplest(number(a) % b))
REMAINDER = Operator("remainder", lambda a, b: simplest(a - b * math.trunc(Fraction(a, b))))
POWER = Operator("power", lambda a, b: powers.power(number(a), number(b))[0])
FLOOR = Operator("floor", math.floor)
CEIL = Operator("ceil", math.ceil)
ROUND = Operator("round", lambda a: math.floor(a + Fraction(1, 2)))
TRUNCATE = Operator("truncate", math.trunc)
ABS = Operator("abs", abs)
SIGN = Operator("sign", lambda a: (a > 0) - (a < 0))

LESS = Operator("<", lambda a, b: 1 if a < b else 0)
AT_MOST = Operator("<=", lambda a, b: 1 if a <= b else 0)
GREATER = Operator(">", lambda a, b: 1 if a > b else 0)
AT_LEAST = Operator(">=", lambda a, b: 1 if a >= b else 0)
EQUAL = Operator("==", lambda a, b: 1 if a == b else 0)
UNEQUAL = Operator("!=", lambda a, b: 1 if a != b else 0)
COMPARISONS = {sign.name: sign for sign in (LESS, AT_MOST, GREATER, AT_LEAST, EQUAL, UNEQUAL)}
NOT = Operator("not", lambda a: 1 if a == 0 else 0)

SUM = Operator("sum", _sum, pools=1)
SIZE = Operator("size", lambda pool: len(elements(pool)), pools=1)
ANY = Operator("any", lambda value: 0 if value == EMPTY else 1, pools=1)
"""1 for anything but the empty bag, pairs and texts included."""
HIGHEST = Operator("highest", _highest, pools=1)
LOWEST = Operator("lowest", _lowest, pools=1)
DROP_HIGHEST = Operator("drop_highest", _drop_highest, pools=1)
DROP_LOWEST = Operator("drop_lowest", _drop_lowest, pools=1)
KEEPS = (HIGHEST, LOWEST, DROP_HIGHEST, DROP_LOWEST)
DISTINCT = Operator("distinct", lambda pool: sorted_bag([*dict.fromkeys(elements(pool))]), pools=1)
MAXIMAL = Operator("maximal", lambda pool: _copies_of_end(pool, -1), pools=1)
MINIMAL = Operator("minimal", lambda pool: _copies_of_end(pool, 0), pools=1)
MEDIAN = Operator("median", _median, pools=1)
MINUS = Operator("minus", _minus, pools=2)
SELECTIONS = (*KEEPS, DISTINCT, MAXIMAL, MINIMAL, MINUS)
"""These give some of the dice of their first argument."""
CONTAINS = Operator("contains", lambda pool, atom: int(atom in elements(pool)), pools=1)
LARGEST_SET = Operator(
    "largest_set", lambda pool: max(Counter(elements(pool)).values(), default=0), pools=1
)
LONGEST_RUN = Operator("longest_run", _longest_run, pools=1)
LARGEST_SET_FACE = Operator("largest_set_face", _largest_set_face, pools=1)
SETS = Operator("sets", _sets, pools=1)
WINS = Operator("wins", _wins, pools=2)
PLACES_ABOVE = Operator("places_above", lambda n: place(n, "the place of a die") - 1)
IS_WHOLE = Operator("is_whole", lambda value: int(isinstance(value, int)))
RANGE = Operator("range", _range)

PAIR = Operator("pair", _paired)
FIRST = Operator("first", lambda value: _pair(value).first)
SECOND = Operator("second", lambda value: _pair(value).second)


TESTS = frozenset([*COMPARISONS.values(), NOT, ANY, CONTAINS])
ROUNDINGS = frozenset([FLOOR, CEIL, ROUND, TRUNCATE])
ARITHMETIC = ROUNDINGS | {NUMBER, ADD, MULTIPLY, NEGATE, DIVIDE, FLOOR_DIVIDE, MODULO, POWER, ABS}


def kept_places(keep: Operator, places: range, count: int) -> range:
    """What one of the `KEEPS` leaves of these places, which run from the highest die down."""
    size = places.stop - places.start
    from_top = keep in (HIGHEST, DROP_HIGHEST)
    cut = min(count, size) if from_top else max(size - count, 0)
    return places[:cut] if keep in (HIGHEST, DROP_LOWEST) else places[cut:]
