"""What AnyDice's operators do to any values."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from itertools import chain, repeat
from operator import itemgetter

from boxcars import limits
from boxcars.core import fair, keeps, mixing, pairs, products, sums
from boxcars.core.budget import Budget
from boxcars.core.digits import digits
from boxcars.core.distribution import Distribution
from boxcars.engine.exact.pools.graph import Graph
from boxcars.engine.exact.pools.strategies import joint
from boxcars.engine.exact.pools.terms import Source
from boxcars.errors import DiceError
from boxcars.languages.anydice import numbers
from boxcars.languages.anydice.machine import Machine
from boxcars.languages.anydice.values import (
    EMPTY,
    HOLLOW,
    Die,
    Pool,
    Shifted,
    Sum,
    Value,
    check_room,
    derived,
    fixed_number,
    is_empty,
    summed,
    total_of,
)

_SHORT_SEQUENCE = 10_000


def binary(machine: Machine, sign: str, a: Value, b: Value) -> Value:
    if sign == "d":
        return machine.once(roll, a, b)
    machine.budget.tick()
    if sign == "@":
        return _positions(machine, a, b)
    if isinstance(a, Die) or isinstance(b, Die):
        return machine.once(_on_dice, sign, summed(a), summed(b))
    if isinstance(a, int) and isinstance(b, int):
        return numbers.OPERATIONS[sign](a, b)
    if sign in numbers.TESTS:
        return _compare(sign, a, b)
    return binary(machine, sign, summed(a), summed(b))


def prefix(machine: Machine, sign: str, value: Value) -> Value:
    machine.budget.tick()
    match sign:
        case "d":
            return machine.once(roll, 1, value)
        case "#":
            if isinstance(value, int):
                return len(digits(abs(value)))
            return value.size if isinstance(value, Die) else len(value)
        case "!":
            return binary(machine, "=", summed(value), 0)
        case "-":
            value = summed(value)
            return machine.once(_negated, value) if isinstance(value, Die) else -value
    return value


def add_all(machine: Machine, terms: Sequence[Value]) -> Value:
    """A long sum at once."""
    present = [summed(term) for term in terms if not is_empty(term)]
    if any(isinstance(term, Die) for term in present):
        return machine.once(_sum_of, *present)
    return sum([term for term in present if isinstance(term, int)]) if present else EMPTY


def span(low: Value, high: Value) -> tuple[int, ...]:
    """The sequence `{low..high}`."""
    low, high = fixed_number(low, "the start of a range"), fixed_number(high, "the end of a range")
    limits.check_pool_size((high - low) * (1 + max(low.bit_length(), high.bit_length()) // 256))
    return tuple(range(low, high + 1))


def elements(item: Value, times: Value = 1) -> tuple[int, ...]:
    """What `item:times` puts in a sequence."""
    times = fixed_number(times, "the number of repeats")
    if isinstance(item, Die):
        item = tuple(sorted(item.total().weights))
    once = (item,) if isinstance(item, int) else item
    if times == 1:
        return once
    limits.check_pool_size(len(once) * times)
    return checked(once * times) if once and times > 0 else ()


def joined(items: Sequence[tuple[int, ...]]) -> tuple[int, ...]:
    limits.check_pool_size(sum(map(len, items)))
    return checked(tuple(chain.from_iterable(items)))


def checked(sequence: tuple[int, ...]) -> tuple[int, ...]:
    """Toward the limit on its size, a long number counts as many."""
    if len(sequence) > _SHORT_SEQUENCE:
        limits.check_pool_size(sum(map(int.bit_length, sequence)) // 256)
    return sequence


def _compare(sign: str, a: int | tuple[int, ...], b: int | tuple[int, ...]) -> int:
    """Two sequences go by dictionary order; against a number, elements are counted."""
    test = numbers.TESTS[sign]
    if isinstance(a, tuple) and isinstance(b, int):
        return sum(map(test, a, repeat(b)))
    if isinstance(a, int) and isinstance(b, tuple):
        return sum(map(test, repeat(a), b))
    return int(test(a, b))


def _on_dice(machine: Machine, sign: str, a: int | Die, b: int | Die) -> Value:
    if is_empty(a) or is_empty(b):
        if sign not in ("+", "-", "|") or (is_empty(a) and is_empty(b)):
            return EMPTY
        return binary(machine, sign, 0 if is_empty(a) else a, 0 if is_empty(b) else b)
    if sign in ("+", "-"):
        return _sum_of(machine, a, summed(prefix(machine, sign, b)))
    die = derived(lambda: _combined(machine, sign, total_of(a), total_of(b)), sign, a, b)
    if sign == "^":
        die.faces()  # a power can fail, and must do so even if nothing shows it
    return die


def _combined(machine: Machine, sign: str, x: Distribution, y: Distribution) -> Distribution:
    budget = machine.budget
    if sign in numbers.TESTS:
        return pairs.compare("==" if sign == "=" else sign, x, y, budget)
    check_room(x.size * y.size, (x, y), budget)
    if sign == "*":
        return products.product([x, y], budget)
    if sign in ("&", "|"):
        x, y = x.map(bool), y.map(bool)
    elif sign == "^":
        return pairs.combine(lambda a, b: _power(machine, a, b), x, y, budget)
    return pairs.combine(numbers.OPERATIONS[sign], x, y, budget)


def _power(machine: Machine, base: int, exponent: int) -> int:
    machine.budget.tick()  # one power can take as long as a million sums
    return numbers.power(base, exponent)


def _sum_of(machine: Machine, *terms: int | Die) -> Die:
    dice, number = [], 0
    for term in terms:
        if isinstance(term, int):
            number += term
        elif isinstance(term, Shifted):
            dice.append(term.base)
            number += term.number
        else:
            dice.append(term)
    total = dice[0] if len(dice) == 1 else machine.once(_sum_of_dice, *dice)
    assert isinstance(total, Die)
    return Shifted(total, number, machine.budget) if number or total.size > 1 else total


def _sum_of_dice(machine: Machine, *dice: Die) -> Die:
    return Sum(dice, machine.budget)


def _negated(machine: Machine, die: Die) -> Die:
    if die.is_empty:
        return die
    each = derived(lambda: sums.negate(die.faces()), "negate", die.each)
    return Pool(die.size, each, machine.budget) if die.size > 1 else each


def roll(machine: Machine, count: Value, sides: Value) -> Value:
    """`count d sides`."""
    count = summed(count)
    die = sides if isinstance(sides, Die) else machine.once(_die_with, sides)
    assert isinstance(die, Die)
    if isinstance(count, Die):
        if count.is_empty or die.is_empty:
            return HOLLOW
        return derived(lambda: _compound(machine, count.total(), die.total()), "d", count, die)
    if die.is_empty or count == 1:
        return die
    if count < 0:
        return prefix(machine, "-", roll(machine, -count, die))
    return Pool(count, die, machine.budget) if count else Die(Distribution.certain(0))


def _die_with(machine: Machine, sides: int | tuple[int, ...]) -> Die:
    if isinstance(sides, tuple):
        return Die(Distribution.equally(sides)) if sides else EMPTY
    faces = range(1, sides + 1) if sides > 0 else range(sides, 0) if sides else range(1)
    return derived(lambda: fair.uniform(faces, machine.budget), "fair", faces)


def _compound(machine: Machine, counts: Distribution, die: Distribution) -> Distribution:
    """A rolled number of dice, where a negative count negates the dice."""
    check_room(counts.size, (counts, die), machine.budget)
    if counts.lowest >= 0:
        return sums.compound(counts, die, machine.budget)
    sides = []
    for sign, signed in ((1, die), (-1, sums.negate(die))):
        side = {abs(n): w for n, w in counts.weights.items() if (n >= 0) == (sign > 0)}
        if side:
            rolled = sums.compound(Distribution(side), signed, machine.budget)
            sides.append((sum(side.values()), rolled))
    return mixing.mix(sides, counts.total, machine.budget, counts.error)


def _positions(machine: Machine, wanted: Value, source: Value) -> Value:
    """`wanted @ source`."""
    if isinstance(wanted, Die):
        hint = "pass the die to a function with an :n parameter, and use @ in there"
        raise DiceError("value", "the position before @ cannot be a die", hint)
    if isinstance(source, Die):
        return machine.once(_ranked, elements(wanted), source)
    if isinstance(source, int):
        source = numbers.digits_of(source, machine.highest_first)
    if isinstance(wanted, int):
        return numbers.element(wanted, source)
    return sum(map(numbers.element, wanted, repeat(source)))


def _ranked(machine: Machine, positions: tuple[int, ...], die: Die) -> Die:
    found = [p for p in positions if 1 <= p <= die.size]
    if die.is_empty and (found or die is EMPTY):
        return EMPTY
    times = Counter(p - 1 if machine.highest_first else die.size - p for p in found)
    if not times:
        return Die(Distribution.certain(0))
    if len(found) == len(times) == max(times) - min(times) + 1:
        return kept([die], min(times), len(times), machine.budget)

    def find() -> Distribution:
        graph, pool = Graph(machine.budget), [Source(die.size, die.faces())]
        total = graph.linear(0, [(n, graph.rank(pool, skip + 1)) for skip, n in times.items()])
        return joint(graph, [total]).map(itemgetter(0))

    return derived(find, "ranks", times, die)


def kept(pool: Sequence[int | Die], skip: int, keep: int, budget: Budget) -> Die:
    """The total of so many of these dice and numbers, after the highest few."""

    def find() -> Distribution:
        fixed = Counter([x for x in pool if isinstance(x, int)])
        groups = [(die.size, die.faces()) for die in pool if isinstance(die, Die)]
        groups += [(times, Distribution.certain(x)) for x, times in fixed.items()]
        return keeps.kept_sum(groups, skip, keep, budget)

    return derived(find, "keep", skip, keep, *pool)
