"""The built-in functions. None of them lists the rolls of a pool that it picks from or counts."""

from __future__ import annotations

import operator
from collections import Counter
from collections.abc import Callable
from functools import partial
from math import comb

from boxcars.core import costs, keeps, mixing, pairs, speeds, sums
from boxcars.core.budget import Budget
from boxcars.core.distribution import Distribution
from boxcars.languages.anydice.machine import Machine, as_die
from boxcars.languages.anydice.mixtures import Tally, mixture, tally
from boxcars.languages.anydice.operators import elements, kept
from boxcars.languages.anydice.values import (
    EMPTY,
    Die,
    Pool,
    Scope,
    Value,
    derived,
    in_full,
    is_empty,
    summed,
    total_of,
)

_Scores = tuple[tuple[int, int], ...]
"""Each score above 0, with the weight of the faces that make it."""

_FACES_AHEAD = 3  # a face's cost is foreseen this many times, so that a refusal comes early


class Builtin:
    def __init__(self, machine: Machine, kinds: str, work: Callable[..., Value]) -> None:
        self.machine = machine
        self.kinds = kinds
        self.outer: tuple[str, ...] = ()
        self.work = work
        self.prefers_first = {higher: operator.gt, lower: operator.lt}.get(work)
        """Two numbers give a number, where the work would give a die."""

    def call(self, arguments: tuple[Value, ...], scope: Scope) -> Value:
        machine = self.machine
        if machine.depth >= machine.depth_allowed:
            return machine.cut()
        if machine.depth >= machine.deepest:
            machine.deepest = machine.depth + 1
        if self.prefers_first:
            a, b = arguments
            if type(a) is int and type(b) is int:
                return a if self.prefers_first(a, b) else b
        for argument in arguments:
            if type(argument) is not int and isinstance(argument, Die):
                return machine.once(self.work, *arguments)
        return self.work(machine, *arguments)


def _for_each(machine: Machine, number: Value, work: Callable[[int], Value]) -> Value:
    """Treat the value as an `:n` parameter does: anything but a number expands."""
    if isinstance(number, int):
        return work(number)
    odds, results = total_of(number), []
    for outcome, weight in odds.weights.items():
        machine.budget.tick()
        results.append((work(outcome), weight))
    return mixture(tally(results), odds.total, machine.budget, odds.error)


def absolute(machine: Machine, number: Value) -> Value:
    if isinstance(number, Die) and not number.is_empty:
        return derived(lambda: number.total().map(abs), "absolute", number)
    return _for_each(machine, number, abs)


def contains(machine: Machine, held: Value, number: Value) -> Value:
    if not isinstance(held, Die):
        present = frozenset(elements(held))
        return _for_each(machine, number, lambda wanted: int(wanted in present))
    if held.is_empty:
        return EMPTY

    def any_shows(wanted: int) -> Distribution:
        faces = held.faces()
        ways = faces.weights.get(wanted, 0)
        shows = Distribution.weighted([(1, ways), (0, faces.total - ways)])
        shows.error = faces.error
        bits = held.size * (shows.total - 1).bit_length()
        machine.budget.charge("a pool of so many dice", seconds=costs.step_seconds(bits, bits))
        return keeps.kept_sum([(held.size, shows)], 0, 1, machine.budget)

    return _for_each(machine, number, lambda n: derived(lambda: any_shows(n), "contains", held, n))


def count(machine: Machine, first: Value, second: Value) -> Value:
    """The pairs of equal elements, one from each: it makes no odds which comes first."""
    if isinstance(first, Die):
        if not isinstance(second, Die):
            return count(machine, second, first)
        return _count_between(machine, *sorted((first, second), key=lambda die: die.size))
    wanted = elements(first)
    if not isinstance(second, Die):
        held = elements(second)
        return sum(map(held.count if len(wanted) < 8 else Counter(held).__getitem__, wanted))
    scores = Counter(wanted)

    def find() -> Distribution:
        return sums.times(second.size, second.faces().map(scores.__getitem__), machine.budget)

    return EMPTY if second.is_empty else derived(find, "count", scores, second)


def _count_between(machine: Machine, fewer: Die, more: Die) -> Die:
    if fewer.is_empty or more.is_empty:
        return EMPTY
    faces, others, budget = fewer.faces(), more.faces(), machine.budget
    parts: Tally = {}
    for scores, weight in _scorings(fewer.size, faces, others, budget).items():
        each = Distribution.weighted([*scores, (0, others.total - sum(w for _, w in scores))])
        each.error = others.error
        parts[Pool(more.size, Die(each), budget)] = weight
    return mixture(parts, faces.total**fewer.size, budget, faces.error * fewer.size)


def _scorings(
    count: int, faces: Distribution, others: Distribution, budget: Budget
) -> Counter[_Scores]:
    """What one of the other dice may score against a roll of these: a point for each that it
    matches. This goes face by face, and rolls that score alike so far are merged."""
    states: Counter[tuple[int, _Scores]] = Counter({(count, ()): 1})
    each = 3 * speeds.ENTRY + costs.step_seconds(*[count * faces.total.bit_length()] * 2)
    for face, weight in faces.weights.items():
        moves = costs.capped(sum(left + 1 for left, _ in states))
        budget.foresee("matching these pools", seconds=_FACES_AHEAD * moves * each)
        budget.charge("matching these pools", seconds=moves * each)
        before, states, matching = states, Counter(), others.weights.get(face, 0)
        for (left, scores), ways in before.items():
            budget.tick()
            for taken in range(left + 1):
                after = dict(scores)
                if taken and matching:
                    after[taken] = after.get(taken, 0) + matching
                state = left - taken, tuple(sorted(after.items()))
                states[state] += ways * comb(left, taken) * weight**taken
    return Counter({scores: ways for (left, scores), ways in states.items() if not left})


def explode(machine: Machine, die: Value) -> Value:
    if is_empty(die):
        return EMPTY
    depth, budget = machine.explode_depth, machine.budget
    return derived(lambda: _exploded(total_of(die), depth, budget), "explode", summed(die), depth)


def _exploded(odds: Distribution, depth: int, budget: Budget) -> Distribution:
    top = in_full(odds, budget).highest
    if odds.is_certain:
        return sums.times(depth + 1, odds, budget)
    size, bits = odds.size * (depth + 1), odds.total.bit_length() * (depth + 1)
    memory, seconds = 2 * costs.table_bytes(size, bits), costs.step_seconds(bits)
    budget.charge("this exploding die", memory=memory, seconds=costs.capped(size) * seconds)
    again, stopped = odds.weights[top], odds.without(top)
    parts, reaching = [], odds.total**depth
    for explosions in range(depth + 1):
        going_on = reaching // odds.total * again if explosions < depth else 0
        last = stopped if going_on else odds
        rolled = sums.add([last, Distribution.certain(explosions * top)], budget)
        parts.append((reaching - going_on, rolled))
        reaching = going_on
    return mixing.mix(parts, odds.total**depth, budget, odds.error * depth)


def skipped(end: str, size: int, keep: int) -> int:
    """How many of the highest dice are passed over, when so many are kept from this end."""
    spare = max(size - keep, 0)
    return {"highest": 0, "middle": spare // 2, "lowest": spare}[end]


def keep_of_pool(end: str, machine: Machine, number: Value, pool: Value) -> Value:
    return keep_of_several(end, machine, number, as_die(machine, pool))


def keep_of_several(end: str, machine: Machine, number: Value, *pools: Value) -> Value:
    if any(map(is_empty, pools)):
        return EMPTY
    dice = [pool for pool in pools if isinstance(pool, Die)]
    fixed = [x for pool in pools if not isinstance(pool, Die) for x in elements(pool)]
    size = sum(die.size for die in dice) + len(fixed)

    def total(keep: int) -> Value:
        keep = max(keep, 0)
        skip = skipped(end, size, keep)
        if not dice:
            return sum(sorted(fixed, reverse=True)[skip : skip + keep])
        return kept([*dice, *fixed], skip, keep, machine.budget)

    return _for_each(machine, number, total)


def higher(machine: Machine, a: Value, b: Value) -> Value:
    return _one_of(pairs.higher, machine, a, b)


def lower(machine: Machine, a: Value, b: Value) -> Value:
    return _one_of(pairs.lower, machine, a, b)


def _one_of(choose: Callable[..., Distribution], machine: Machine, a: Value, b: Value) -> Die:
    if is_empty(a) or is_empty(b):
        return EMPTY
    recipe = choose.__name__, summed(a), summed(b)
    return derived(lambda: choose(total_of(a), total_of(b), machine.budget), *recipe)


def maximum(machine: Machine, die: Value) -> int:
    if not isinstance(die, Die):
        return sum(elements(die))
    return 0 if die.is_empty else int(die.size * in_full(die.faces(), machine.budget).highest)


def reverse(machine: Machine, held: Value) -> Value:
    return _expanded(held) if isinstance(held, Die) else elements(held)[::-1]


def sort(machine: Machine, held: Value) -> Value:
    if isinstance(held, Die):
        return _expanded(held)
    return tuple(sorted(elements(held), reverse=machine.highest_first))


def _expanded(die: Die) -> Die:
    """What comes of a function that only reorders a roll: each run's sequence is summed."""
    return EMPTY if die.is_empty else derived(die.total, "total", die)


BUILTINS: dict[str, tuple[str, Callable[..., Value]]] = {
    "absolute ?": ("n", absolute),
    "? contains ?": ("sn", contains),
    "count ? in ?": ("ss", count),
    "explode ?": ("d", explode),
    "highest ? of ?": ("nd", partial(keep_of_pool, "highest")),
    "lowest ? of ?": ("nd", partial(keep_of_pool, "lowest")),
    "middle ? of ?": ("nd", partial(keep_of_pool, "middle")),
    "highest ? of ? and ?": ("nss", partial(keep_of_several, "highest")),
    "lowest ? of ? and ?": ("nss", partial(keep_of_several, "lowest")),
    "highest ? of ? and ? and ?": ("nsss", partial(keep_of_several, "highest")),
    "lowest ? of ? and ? and ?": ("nsss", partial(keep_of_several, "lowest")),
    "highest of ? and ?": ("nn", higher),
    "lowest of ? and ?": ("nn", lower),
    "maximum of ?": ("d", maximum),
    "reverse ?": ("s", reverse),
    "sort ?": ("s", sort),
}
"""The kinds of each one's parameters, and its work, which converts the arguments for itself."""
