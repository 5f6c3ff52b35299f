"""AnyDice's operators on traced values: as terms where that can be done, and otherwise later."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from itertools import count
from typing import Any

from boxcars.engine.exact.pools.graph import Graph
from boxcars.engine.exact.pools.terms import Expr, Term, Untraceable
from boxcars.errors import DiceError, Span
from boxcars.languages.anydice import numbers, operators
from boxcars.languages.anydice.machine import Machine
from boxcars.languages.anydice.tracing import sequences, terms
from boxcars.languages.anydice.tracing.deferred import Later, Total, Work
from boxcars.languages.anydice.tracing.sequences import Roll, Series, Stretch, is_sequence, series
from boxcars.languages.anydice.tracing.terms import is_number
from boxcars.languages.anydice.values import Die, Value

Traced = Any
"""A plain value, a `Term`, a `Series`, a `Total` or a `Later`."""
Option = tuple[Expr, Traced]
"""A condition, and the value where it holds."""


def is_plain(value: Traced) -> bool:
    return isinstance(value, int | tuple | Die)


def is_diceless(value: Traced) -> bool:
    return is_number(value) or is_sequence(value)


class Algebra:
    def __init__(self, machine: Machine, graph: Graph, steps: int) -> None:
        self.machine, self.graph = machine, graph
        self.path: Expr = 1
        """1 on the rolls that reach the place being traced."""
        self.unskippable: list[Later] = []
        """Steps that may fail or pass the depth limit, so they run even if nothing uses them."""
        self._numbers = count()
        self._steps_left = steps

    def spend(self) -> None:
        self.machine.budget.tick()
        self._steps_left -= 1
        if self._steps_left < 0:
            raise Untraceable

    # Putting work off

    def later(self, work: Work, values: Sequence[Traced], when: Expr = 1) -> Later:
        when = self.graph.both(self.path, when)
        arguments = [self.argument(value, when) for value in values]
        return Later(next(self._numbers), when, work, arguments)

    def may_fail(self, span: Span, work: Work, values: Sequence[Traced], when: Expr = 1) -> Later:
        def located(arguments: list[Any]) -> Any:
            try:
                return work(arguments)
            except DiceError as error:
                raise error.at(span) from None

        self.unskippable.append(self.later(located, values, when))
        return self.unskippable[-1]

    def argument(self, value: Traced, when: Expr) -> Any:
        """The value in a form that a step can take, telling no rolls apart unless `when`."""
        if isinstance(value, Series):
            return self.later(_sequence, [x for entry in value.entries() for x in entry], when)
        if isinstance(value, Total):
            counted = [x for pair in value.dice.items() for x in pair]
            return self.later(self._rolled, [value.number, value.is_die, *counted], when)
        return terms.masked(self.graph, when, value)

    def _rolled(self, arguments: list[Any]) -> Value:
        number, is_die, *rest = arguments
        if not is_die:
            return int(number)
        pairs = zip(rest[::2], rest[1::2], strict=True)
        dice = [operators.binary(self.machine, "d", times, die) for die, times in pairs]
        return operators.add_all(self.machine, [number, *dice])

    # Operators

    def summed(self, value: Traced) -> Traced:
        if isinstance(value, Series):
            return value.total()
        return sum(value) if isinstance(value, tuple) else value

    def binary(self, span: Span, sign: str, a: Traced, b: Traced) -> Traced:
        if is_plain(a) and is_plain(b):
            return operators.binary(self.machine, sign, a, b)
        self.spend()
        if sign == "@":
            found = self._positions(a, b) if is_diceless(a) and is_diceless(b) else None
        elif sign == "d":
            return self._roll(self.summed(a), b)
        elif sign in numbers.TESTS and is_diceless(a) and is_diceless(b):
            found = self._compare(sign, a, b)
        else:
            # Against a value of unknown kind, a compared sequence may yet be counted.
            if sign not in numbers.TESTS or isinstance(a, Die) or isinstance(b, Die):
                a, b = self.summed(a), self.summed(b)
            found = self._arithmetic(sign, a, b)
        if found is not None:
            return found
        work = self._operator(operators.binary, sign)
        return self.may_fail(span, work, [a, b]) if sign in "@^" else self.later(work, [a, b])

    def prefix(self, sign: str, value: Traced) -> Traced:
        if is_plain(value) or sign == "+":
            return operators.prefix(self.machine, sign, value)
        if sign == "d":
            return self._roll(1, value)
        if sign == "!" and is_diceless(value):
            return self.graph.negation(self.summed(value))
        if sign == "-" and is_diceless(value):
            return self.graph.subtract(0, self.summed(value))
        if sign == "#" and isinstance(value, Series):
            return value.size()
        return self.later(self._operator(operators.prefix, sign), [value])

    def _operator(self, operator: Callable[..., Value], sign: str) -> Work:
        return lambda values: operator(self.machine, sign, *values)

    def _roll(self, times: Traced, sides: Traced) -> Later:
        rolled = self.later(self._operator(operators.binary, "d"), [times, sides])
        if is_number(times) and terms.bounds(times)[0] >= 0 and is_plain(sides):
            die = operators.prefix(self.machine, "d", sides)
            if isinstance(die, Die) and not die.is_empty:
                rolled.as_total = Total(0, {die: times}, 1)
        return rolled

    def _compare(self, sign: str, a: Traced, b: Traced) -> Expr:
        graph = self.graph
        if is_sequence(a) and is_sequence(b):
            return sequences.dictionary_order(sign, series(graph, a), series(graph, b))
        if is_sequence(b):
            sign, a, b = numbers.MIRRORED[sign], b, a
        return series(graph, a).count(sign, b)

    def _positions(self, wanted: Traced, source: Traced) -> Expr | None:
        graph, machine = self.graph, self.machine
        if type(source) is Term:
            if not is_plain(wanted):
                return None
            return terms.tabulated(graph, lambda x: _digits(machine, wanted, x), source)
        if isinstance(source, int):
            source = numbers.digits_of(source, machine.highest_first)
        if isinstance(source, tuple):
            return self.sum_over(wanted, partial(graph.lookup, dict(enumerate(source, 1))))
        is_stretch = isinstance(source, Roll) and isinstance(wanted, Stretch)
        total = source.between(wanted.low, wanted.high) if is_stretch else None
        return self.sum_over(wanted, source.element) if total is None else total

    def sum_over(self, sequence: Traced, worth: Callable[[Expr], Expr]) -> Expr:
        parts = []
        for element, copies in series(self.graph, sequence).tally():
            self.spend()
            parts.append(self.graph.multiply(copies, worth(element)))
        return self.graph.add(*parts)

    def _arithmetic(self, sign: str, a: Traced, b: Traced) -> Traced | None:
        graph = self.graph
        if is_number(a) and is_number(b):
            return terms.operate(graph, sign, a, b)
        first, second = as_total(a), as_total(b)
        if not (first and second and sign in ("+", "-")):
            return None
        dice = dict(first.dice)
        for die, times in second.dice.items():
            signed = operators.prefix(self.machine, sign, die)
            assert isinstance(signed, Die)
            dice[signed] = graph.add(dice.get(signed, 0), times)
        number = terms.operate(graph, sign, first.number, second.number)
        return Total(number, dice, graph.extreme("max", first.is_die, second.is_die))

    # Choices

    def one_of(self, options: Sequence[Option]) -> Traced:
        """The value whose condition holds. On the path, exactly one of them does."""
        graph, values = self.graph, [value for _, value in options]
        if all(value is values[0] for value in values):
            return values[0]
        if all(map(is_number, values)):
            return self._number_of(options)
        if all(map(is_sequence, values)):
            return sequences.one_of(graph, [(when, series(graph, x)) for when, x in options])
        sums = [option for option in options if _is_a_sum(option[1])]
        others = [option for option in options if not _is_a_sum(option[1])]
        if not others:
            return self._total_of(sums)
        if sums:
            others.append((graph.extreme("max", *[when for when, _ in sums]), self.one_of(sums)))
        return self.later(_chosen, [x for p, v in others for x in (p, self.argument(v, p))])

    def _number_of(self, options: Sequence[Option]) -> Expr:
        """Each choice is made as soon as it can be, so that a scan need not hold the others."""
        chosen = options[0][1]
        for when, number in options[1:]:
            chosen = terms.chosen(self.graph, when, number, chosen)
        return chosen

    def _total_of(self, options: Sequence[Option]) -> Total:
        totals = [(when, total) for when, value in options if (total := as_total(value))]
        dice = {
            die: self._number_of([(when, total.dice.get(die, 0)) for when, total in totals])
            for die in dict.fromkeys(die for _, total in totals for die in total.dice)
        }
        number = self._number_of([(when, total.number) for when, total in totals])
        return Total(number, dice, self._number_of([(when, t.is_die) for when, t in totals]))


def as_total(value: Traced) -> Total | None:
    """The value as part of a sum, in which a pool is only its total."""
    if is_number(value):
        return Total(value, {}, 0)
    if isinstance(value, Die):
        return None if value.is_empty else Total(0, {value: 1}, 1)
    if isinstance(value, Later):
        return value.as_total
    return value if isinstance(value, Total) else None


def _is_a_sum(value: Traced) -> bool:
    """Whether a `Total` can stand for the value in every use."""
    if isinstance(value, Die):
        return value.size == 1 and not value.is_empty
    return is_number(value) or isinstance(value, Total)


def _digits(machine: Machine, wanted: Value, number: int) -> int:
    found = operators.binary(machine, "@", wanted, number)
    assert isinstance(found, int)
    return found


def _sequence(entries: list[int]) -> tuple[int, ...]:
    pairs = zip(entries[::2], entries[1::2], strict=True)
    return tuple([x for value, copies in pairs for x in operators.elements(value, copies)])


def _chosen(options: list[Any]) -> Any:
    return options[2 * options[::2].index(1) + 1]
