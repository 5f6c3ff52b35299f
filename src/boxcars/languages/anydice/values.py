"""AnyDice's three kinds of value: a number is an `int`, a sequence a `tuple`, and then dice."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable
from functools import cached_property
from typing import Any

from boxcars.advice import Advice, Set
from boxcars.core import costs, sums
from boxcars.core.budget import Budget
from boxcars.core.digits import digits
from boxcars.core.distribution import Distribution
from boxcars.core.precision import TooCoarse
from boxcars.errors import DiceError, Span

_MOST_ABSORBED = 100
_FEW_OUTCOMES = 1000
DEEPEST = 30
"""Steps that a die remembers. Past them it is a table, so that a long loop holds little."""
_LONG_OUTCOME_BITS = 1000


class Die:
    """A single die. Dice are equal only if they are one object."""

    size = 1
    """How many dice it holds."""
    height = 0
    """How many mixtures deep it goes."""
    steps = 0
    """How many steps back it knows how it was made."""
    _table: Die | None = None

    def __init__(self, faces: Distribution) -> None:
        self._faces = faces
        self.is_empty = not faces.size

    def faces(self) -> Distribution:
        return self._faces

    def total(self) -> Distribution:
        return self.faces()

    @property
    def each(self) -> Die:
        """One of its dice."""
        return self

    def as_operand(self) -> Die:
        """A die with the same total, that leaves room for one more step."""
        if self.steps < DEEPEST:
            return self
        self._table = self._table or Die(self.total())
        return self._table

    @cached_property
    def lean_total(self) -> Distribution:
        """The total over as small a weight as is cheaply had, since a loop may compound it."""
        odds = self.total()
        return odds.reduced() if odds.total.bit_length() < 64 else odds

    def bytes_held(self) -> float:
        """Roughly, and without working anything out."""
        return costs.table_bytes(self._faces.size, self._faces.total.bit_length())


class Derived(Die):
    """A die whose odds wait until they are asked for. `trees` turns its recipe into a node."""

    is_empty = False
    _found: Distribution | None = None

    def __init__(self, find: Callable[[], Distribution], *recipe: Any) -> None:
        self._find, self.recipe = find, recipe
        dice = [part for part in recipe if isinstance(part, Die)]
        self.steps = 1 + max([die.steps for die in dice], default=0)
        self._bytes = sum([die.bytes_held() for die in dice])

    def faces(self) -> Distribution:
        if self._found is None:
            self._found = self._find()
        return self._found

    def bytes_held(self) -> float:
        found = self._found
        return costs.table_bytes(found.size, found.total.bit_length()) if found else self._bytes


def derived(find: Callable[[], Distribution], *recipe: Any) -> Die:
    die = Derived(find, *recipe)
    return die if die.steps <= DEEPEST else Die(find())


class Pool(Die):
    """Two or more like dice. They are added up only if someone asks for the total."""

    is_empty = False
    _total: Distribution | None = None

    def __init__(self, size: int, each: Die, budget: Budget) -> None:
        self.size, self._each, self._budget = size, each.as_operand(), budget
        self.steps = self._each.steps + 1

    @property
    def each(self) -> Die:
        return self._each

    def faces(self) -> Distribution:
        return self._each.total()

    def total(self) -> Distribution:
        if self._total is None:  # 10d(3d6) is quickest as 30d6
            self._total = sums.times(self.size * self._each.size, self._each.faces(), self._budget)
        return self._total

    def bytes_held(self) -> float:
        return self._each.bytes_held()


class Sum(Die):
    """So many rolls of each of some dice, added up only when that is needed.

    After `X: X + d20` in a loop, that is one power in place of a thousand ever longer products.
    """

    is_empty = False

    def __init__(self, dice: Iterable[Die], budget: Budget) -> None:
        self._budget = budget
        self.times: Counter[Die] = Counter()
        self._total: Distribution | None = None
        self._is_absorbed = False
        for die in dice:
            if isinstance(die, Sum) and die._can_be_absorbed():
                die._is_absorbed = True
                self.times.update(die.times)
            else:
                self.times[die.as_operand()] += 1
        self.steps = 1 + max([die.steps for die in self.times])
        self._bytes = sum([die.bytes_held() for die in self.times])

    def _can_be_absorbed(self) -> bool:
        """One that goes into a second sum is worth working out, so that both can share it."""
        return not (self._total or self._is_absorbed) and len(self.times) < _MOST_ABSORBED

    def faces(self) -> Distribution:
        if self._total is None:
            parts = [sums.times(n, die.total(), self._budget) for die, n in self.times.items()]
            self._total = sums.add(parts, self._budget)
        return self._total

    def bytes_held(self) -> float:
        return self._bytes


class Shifted(Die):
    """A die's total plus a number. They are kept apart, so that a mixture can share the die."""

    is_empty = False
    _total: Distribution | None = None

    def __init__(self, base: Die, number: int, budget: Budget) -> None:
        self.base, self.number, self.height, self._budget = base, number, base.height, budget
        self.steps = base.steps

    def faces(self) -> Distribution:
        if self._total is None:
            number = [Distribution.certain(self.number)] if self.number else []
            self._total = sums.add([self.base.total(), *number], self._budget)
        return self._total

    @cached_property
    def lean_total(self) -> Distribution:
        odds = self.base.lean_total  # a recursion shifts the same die in each of its states
        if odds.size > _FEW_OUTCOMES or odds.dense or odds.error:
            return super().lean_total
        return Distribution({x + self.number: w for x, w in odds.weights.items()}, odds.total)

    def bytes_held(self) -> float:
        return self.base.bytes_held()


Value = int | tuple[int, ...] | Die
Scope = dict[str, Value | None]
"""Variables by name. None is the same as no entry."""
Inputs = tuple[Any, ...]
"""The arguments of a call, and then the outer variables that it reads, or None where unbound."""

EMPTY = Die(Distribution({}, 1))
EMPTY.size = 0
HOLLOW = Die(Distribution({}, 1))
"""What a rolled number of empty dice gives: the empty die in all but its size."""


class Unbound(DiceError):
    """A variable is not in scope. A call may catch this, and look in its caller's scope."""

    def __init__(self, name: str, span: Span) -> None:
        hint = Advice(
            f"give it a value first, as in {name[:30]}: 3",
            Set("from outside with {}", "params", {name[:30]: 3}),
        )
        super().__init__("value", f"the variable {name[:30]} has no value here", hint, span)
        self.name = name


class Wanted(Exception):
    """A trace has come to an outer variable that was not supplied, and some roll may need it."""

    def __init__(self, name: str) -> None:
        self.name = name


def summed(value: Value) -> int | Die:
    return sum(value) if isinstance(value, tuple) else value


def total_of(value: Value) -> Distribution:
    """The odds of any value, taken as one number."""
    value = summed(value)
    return Distribution.certain(value) if isinstance(value, int) else value.total()


def in_full(odds: Distribution, budget: Budget) -> Distribution:
    """The odds, for a use that looks at which outcomes there are, however rare."""
    if odds.error and budget.precision.was_used:
        raise TooCoarse(needs_exact=True)
    return odds


def check_room(outcomes: int, dice: Iterable[Distribution], budget: Budget) -> None:
    """Refuse a large table made from these dice, if their numbers are very long."""
    if outcomes > _FEW_OUTCOMES:
        bits = sum(max(die.lowest.bit_length(), die.highest.bit_length()) for die in dice)
        if bits > _LONG_OUTCOME_BITS:
            budget.charge("a table of such long numbers", memory=costs.table_bytes(outcomes, bits))


def is_empty(value: Value) -> bool:
    return isinstance(value, Die) and value.is_empty


def fixed_number(value: Value, what: str) -> int:
    """The value as a number, in a place where a die is not allowed."""
    value = summed(value)
    if isinstance(value, Die):
        hint = "pass the die to a function with an :n parameter, which gets each roll as a number"
        raise DiceError("value", f"{what} must be a number, but this is a die", hint)
    return value


def not_a_condition(value: Value, span: Span) -> DiceError:
    if is_empty(value):
        hint = 'a call gives it if it ends without result:, or passes the "maximum function depth"'
        return DiceError("value", "'if' needs a number, but this is the empty die", hint, span)
    if isinstance(value, Die):
        hint = (
            "pass the die to an :n parameter, which gets each roll as a number: "
            "function: check ROLL:n { if ROLL > 10 { result: 1 } result: 0 } output [check d20]"
        )
        return DiceError("value", "'if' needs a number, but this is a die", hint, span)
    hint = "compare it with a number, as in if ROLL = 6, or take one element, as in 1@ROLL"
    return DiceError("value", "'if' needs a number, but this is a sequence", hint, span)


def not_a_sequence(value: Value, span: Span) -> DiceError:
    if isinstance(value, Die):
        hint = "put it in braces for its faces, or pass it to an :s parameter for each roll"
        return DiceError("value", "'loop' needs a sequence, but this is a die", hint, span)
    hint = "write a range, as in loop N over {1..5}"
    return DiceError("value", "'loop' needs a sequence, but this is a number", hint, span)


def in_label(value: Value) -> str:
    """The value as the name of an output shows it."""
    if isinstance(value, int):
        return digits(value)
    if isinstance(value, tuple):
        return "{?}"
    faces = value.faces()
    sides = len(faces.weights)
    is_plain = sides and (faces.lowest, faces.highest) == (1, sides)
    is_fair = len(set(faces.weights.values())) == 1
    count = digits(value.size) if value.size > 1 else ""
    return f"{count}d{sides}" if is_plain and is_fair else f"{count}d{{?}}"
