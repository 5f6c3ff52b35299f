"""Pools that are not rolled yet.

An unrolled pool stands among the outcomes of a distribution like any other value. So conditions,
names and calls hand it on untouched, and only what finally reads it decides how to roll it.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable
from itertools import chain

from boxcars.core.budget import Budget
from boxcars.core.distribution import Distribution
from boxcars.core.mixing import bind
from boxcars.errors import DiceError
from boxcars.tree.operators import Operator
from boxcars.tree.values import EMPTY, Bag, Pair, Text, Value, Word, bag, elements


class Unrolled:
    inner: tuple[Distribution, ...] = ()
    """The distributions that it is made of."""
    nesting = 1
    has_words = False

    def _made_of(self, *inner: Distribution) -> None:
        self.inner = inner
        self.nesting = 1 + max(map(nesting_of, inner))
        self.has_words = any(map(has_words, inner))


class Dice(Unrolled):
    """A rolled number of copies of a die, whose faces may themselves be bags or pools."""

    def __init__(self, counts: Distribution, die: Distribution) -> None:
        self.counts, self.die = counts, die
        self._made_of(die)


class Joined(Unrolled):
    def __init__(self, parts: Iterable[Distribution]) -> None:
        self._made_of(*parts)


class Rounds(Unrolled):
    """So many exploding dice: a `last` round for each, and an `earlier` one for each explosion.

    `ways` are the weights of a round that stops and of one that goes on, and their total.
    """

    def __init__(
        self, count: int, ways: tuple[int, int, int], last: Distribution, earlier: Distribution
    ) -> None:
        self.count, self.ways, self.last, self.earlier = count, ways, last, earlier
        self._made_of(last, earlier)


class Hand(Unrolled):
    """Cards drawn without replacement. The deck's weights are the copies of each card."""

    def __init__(self, count: int, deck: Distribution) -> None:
        self.count, self.deck = count, deck
        self._made_of(deck)


class Derived(Unrolled):
    """Some of the dice of another pool, chosen by an operator such as "highest"."""

    def __init__(self, operator: Operator, source: Unrolled, args: tuple[Value, ...]) -> None:
        self.operator, self.source, self.args = operator, source, args
        self._made_of(Distribution.certain(source))


class Mapped(Unrolled):
    """A derived pool with each atom replaced by a fixed value."""

    def __init__(self, source: Unrolled, table: dict[Value, Value]) -> None:
        self.source, self.table = source, table
        self._made_of(Distribution.certain(source))
        self.has_words = has_words(Distribution.equally(table.values()))


_KINDS = frozenset([Dice, Joined, Rounds, Hand, Derived, Mapped])
_NOT_IN_BAGS = frozenset([Pair, Text])


def has_pools(odds: Distribution) -> bool:
    return not _KINDS.isdisjoint(odds.kinds)


def has_words(odds: Distribution) -> bool:
    if odds.is_numeric:
        return False
    ends = (x[-1] if type(x) is Bag and x else x for x in odds.weights)  # words are sorted last
    return any(x.has_words if isinstance(x, Unrolled) else type(x) is Word for x in ends)


def nesting_of(odds: Distribution) -> int:
    if not has_pools(odds):
        return 0
    return max(pool.nesting for pool in odds.weights if isinstance(pool, Unrolled))


def check_bags(odds: Distribution) -> Distribution:
    """Refuse pairs and texts, which no pool can hold."""
    if not _NOT_IN_BAGS.isdisjoint(odds.kinds):
        for outcome in odds.weights:
            elements(outcome)
    return odds


def repeated(counts: Distribution, die: Distribution) -> Distribution:
    check_bags(die)
    if counts.is_certain and not counts.error:
        if counts.only < 2:
            return die if counts.only else Distribution.certain(EMPTY)
        if isinstance(pool := _sure_pool(die), Rounds):
            more = Rounds(pool.count * counts.only, pool.ways, pool.last, pool.earlier)
            return Distribution.certain(more)
        if isinstance(pool, Dice) and pool.counts.is_certain:
            counts, die = Distribution.certain(counts.only * pool.counts.only), pool.die
    return Distribution.certain(Dice(counts, die))


def joined(parts: Iterable[Distribution]) -> Distribution:
    fixed: list[Value] = []
    rolled: list[Distribution] = []
    for part in map(check_bags, parts):
        if isinstance(pool := _sure_pool(part), Joined):
            rolled += pool.inner
        elif pool is None and part.is_certain and not part.error:
            fixed += elements(part.only)
        else:
            rolled.append(part)
    if fixed or not rolled:
        rolled.append(Distribution.certain(bag(fixed)))
    return rolled[0] if len(rolled) == 1 else Distribution.certain(Joined(rolled))


def possible_atoms(odds: Distribution) -> set[Value]:
    """Every atom that can show, and perhaps some that a keep would never leave."""
    atoms: set[Value] = set()
    for outcome in odds.weights:
        if isinstance(outcome, Mapped):
            atoms.update(*map(elements, outcome.table.values()))
        elif isinstance(outcome, Unrolled):
            atoms.update(*map(possible_atoms, outcome.inner))
        else:
            atoms.update(elements(outcome))
    return atoms


def replaced(value: Value, table: dict[Value, Value]) -> Value:
    """A bag with each atom replaced by the atoms of its entry."""
    return bag(chain.from_iterable(elements(table[atom]) for atom in elements(value)))


class Replacement:
    """Puts a roll in place of each die of a pool, keeping the pool's shape where it can."""

    def __init__(
        self,
        roll_for: Callable[[Value], Distribution],
        value_for: Callable[[Value], Value] | None,
        listed: Callable[[Distribution], Distribution],
        budget: Budget,
    ) -> None:
        """`value_for` is a quicker `roll_for`, for where nothing is really rolled."""
        self._roll_for, self._value_for = roll_for, value_for
        self._listed, self._budget = listed, budget

    def through(self, odds: Distribution) -> Distribution:
        if self._value_for and odds.is_numeric:
            return check_bags(odds.map(self._value_for))
        return bind(odds, self._of, self._budget)

    def _of(self, pool: Value) -> Distribution:
        match pool:
            case Dice():
                return repeated(pool.counts, self.through(pool.die))
            case Joined():
                return joined(map(self.through, pool.inner))
            case Rounds():
                last, earlier = self.through(pool.last), self.through(pool.earlier)
                return Distribution.certain(Rounds(pool.count, pool.ways, last, earlier))
            case Unrolled():
                return self._of_dependent(pool)
        atoms = elements(pool)
        if len(atoms) == 1:
            return check_bags(self._roll_for(pool))
        return joined(self._copies(count, atom) for atom, count in Counter(atoms).items())

    def _copies(self, count: int, atom: Value) -> Distribution:
        die = self._roll_for(atom)
        if die.is_certain and not has_pools(die):
            return Distribution.certain(bag(elements(die.only) * count))
        return repeated(Distribution.certain(count), die)

    def _of_dependent(self, pool: Unrolled) -> Distribution:
        """Dice that depend on one another stay unrolled only if nothing is rolled for them."""
        table = self._fixed_table(pool)
        if table is None:
            return self.through(self._listed(Distribution.certain(pool)))
        if isinstance(pool, Hand):
            deck = pool.deck.map(lambda card: replaced(card, table))
            return Distribution.certain(Hand(pool.count, deck))
        return Distribution.certain(Mapped(pool, table))

    def _fixed_table(self, pool: Unrolled) -> dict[Value, Value] | None:
        table = {}
        for atom in possible_atoms(Distribution.certain(pool)):
            try:
                die = check_bags(self._roll_for(atom))
            except DiceError as error:
                if error.kind != "value":
                    raise
                return None  # it counts only if a roll really leaves that atom in the pool
            if not die.is_certain or has_pools(die):
                return None
            table[atom] = die.only
        return table


def _sure_pool(odds: Distribution) -> Unrolled | None:
    is_sure = odds.is_certain and not odds.error and isinstance(odds.only, Unrolled)
    return odds.only if is_sure else None
