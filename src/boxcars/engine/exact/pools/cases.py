"""An unrolled pool as a choice among simple cases: so many of this die and so many of that."""

from __future__ import annotations

import math
from collections import Counter
from functools import reduce
from typing import TYPE_CHECKING, Any

from msgspec import Struct

from boxcars.core import costs, listing, pairs, speeds
from boxcars.core.distribution import Distribution
from boxcars.core.mixing import bind, mix
from boxcars.engine.exact import unrolled
from boxcars.engine.exact.unrolled import Derived, Dice, Hand, Joined, Mapped, Rounds, Unrolled
from boxcars.tree.values import Bag, Value, elements

if TYPE_CHECKING:
    from boxcars.engine.exact.readers import Reader

_MOST_SPLITS = 300
_MOST_CASES = 200


class _TooManyCases(Exception):
    pass


class Group(Struct, frozen=True):
    count: int
    die: Distribution
    drawn: bool = False


class Case(Struct, frozen=True):
    groups: tuple[Group, ...]
    changes: tuple[Derived | Mapped, ...] = ()
    """What is done to the dice once they are rolled, in order."""

    @property
    def rolls(self) -> int:
        """At most how many different rolls the dice have."""
        return math.prod(costs.multisets(group.count, group.die.size) for group in self.groups)

    def changed(self, value: Value) -> Value:
        for change in self.changes:
            if isinstance(change, Mapped):
                value = unrolled.replaced(value, change.table)
            else:
                value = change.operator(value, *change.args)
        return value

    def listed(self, reader: Reader) -> Distribution:
        parts = (
            Distribution.certain(Hand(group.count, group.die))
            if group.drawn
            else unrolled.repeated(Distribution.certain(group.count), group.die)
            for group in self.groups
        )
        is_one_die = [group.count for group in self.groups] == [1]  # its faces may even be pairs
        rolls = reader.listed(self.groups[0].die if is_one_die else unrolled.joined(parts))
        reader.budget.log.append(f"plain listing: {rolls.size:,} states")
        return rolls.map(self.changed) if self.changes else rolls


def cases_of(pool: Value, reader: Reader) -> Distribution:
    """The odds of each `Case` of a pool or a plain bag."""
    changes: list[Derived | Mapped] = []
    while isinstance(pool, Derived | Mapped):
        changes.insert(0, pool)
        pool = pool.source
    try:
        groups = _Splitter(reader, (Bag, Unrolled) if changes else ()).of_pool(pool)
    except _TooManyCases:
        groups = _Splitter(reader, ()).of_pool(pool)
    return groups.map(lambda some: Case(_merged(some), tuple(changes)))


def _merged(groups: tuple[Group, ...]) -> tuple[Group, ...]:
    counts: Counter[Distribution] = Counter()
    for group in groups:
        counts[group.die] += 0 if group.drawn else group.count
    like = [Group(count, die) for die, count in counts.items() if count]
    return (*like, *(group for group in groups if group.drawn))


class _Splitter:
    """Gives the odds of tuples of groups.

    A face may be a whole bag, as after a filter. Ranks are far easier to find among single atoms,
    so a die with faces of the kinds in `splits` is split by how many copies show each, if cheap.
    """

    def __init__(self, reader: Reader, splits: tuple[type, ...]) -> None:
        self.reader, self.budget, self.splits = reader, reader.budget, splits
        self._has_split = False

    def of_pool(self, pool: Value) -> Distribution:
        match pool:
            case Dice():
                return bind(pool.counts, lambda n: self._of_dice(n, pool.die), self.budget)
            case Joined():
                return reduce(self._both, (self._of_dice(1, part) for part in pool.inner))
            case Rounds():
                return self.of_pool(self.reader.unfolded(pool))
            case Hand():
                return _sure(Group(pool.count, pool.deck, drawn=True))
            case Unrolled():
                return _sure(Group(1, self.reader.listed(Distribution.certain(pool))))
        atoms = Counter(elements(pool)).items()
        return _sure(*(Group(copies, Distribution.certain(atom)) for atom, copies in atoms))

    def _of_dice(self, count: int, die: Distribution) -> Distribution:
        if count == 0:
            return _sure()
        if die.is_certain and not die.error:
            return self._of_copies(count, die.only)
        others = [face for face in die.weights if isinstance(face, self.splits)]
        is_cheap = costs.multisets(count, len(others) + 1) <= _MOST_SPLITS and not die.is_cut
        if not (others and is_cheap):
            return _sure(Group(count, self.reader.listed(die)))
        self._has_split = True
        atoms = Distribution(die.part(lambda face: face not in others).weights)
        kinds = [(Distribution.certain(face), die.weights[face]) for face in others]
        kinds += [(atoms, atoms.total)] * bool(atoms.total)
        parts = [
            (ways, reduce(self._both, (self._of_dice(n, k) for k, n in Counter(split).items())))
            for split, ways in listing.rolls_of(count, kinds, self.budget)
        ]
        return mix(parts, die.total**count, self.budget, die.error * count)

    def _of_copies(self, count: int, face: Value) -> Distribution:
        if isinstance(face, Joined):
            return reduce(self._both, (self._of_dice(count, part) for part in face.inner))
        if not isinstance(face, Unrolled):
            return _sure(*(Group(count * g.count, g.die) for g in self.of_pool(face).only))
        pool = unrolled.repeated(Distribution.certain(count), Distribution.certain(face)).only
        if isinstance(pool, Dice) and pool.die.is_certain and pool.die.only is face:
            return _sure(Group(count, self.reader.listed(pool.die)))
        return self.of_pool(pool)

    def _both(self, a: Distribution, b: Distribution) -> Distribution:
        if self._has_split and a.size * b.size > _MOST_CASES:
            raise _TooManyCases
        seconds = a.size * b.size * 20 * speeds.NODE
        self.budget.foresee("the list of the forms of this pool", seconds=seconds)
        return pairs.combine(tuple.__add__, a, b, self.budget)


def _sure(*groups: Any) -> Distribution:
    return Distribution.certain(groups)
