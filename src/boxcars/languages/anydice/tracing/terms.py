"""AnyDice's arithmetic on numbers that may depend on the roll."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from boxcars.engine.exact.pools.graph import Graph
from boxcars.engine.exact.pools.terms import Expr, Term, bounds_of, parts_of
from boxcars.errors import DiceError
from boxcars.languages.anydice import numbers

_LONGEST_TABLE = 5000
_LONGEST_ENTRY_BITS = 1000


def is_number(value: Any) -> bool:
    return type(value) is int or type(value) is Term


def bounds(number: Expr) -> tuple[int, int]:
    known = bounds_of(number)
    assert known is not None  # every term made here is a whole number
    return known


def operate(graph: Graph, sign: str, a: Expr, b: Expr) -> Expr | None:
    """`a sign b`, or None if that is not a term that can be worked out for every roll."""
    if type(a) is int and type(b) is int:
        return numbers.OPERATIONS[sign](a, b)
    match sign:
        case "+":
            return graph.add(a, b)
        case "-":
            return graph.subtract(a, b)
        case "*":
            return graph.multiply(a, b)
        case "&":
            return graph.both(a, b)
        case "|":
            return graph.extreme("max", graph.truth(a), graph.truth(b))
        case "/":
            return _divide(graph, a, b)
        case "^" if type(a) is int:
            return tabulated(graph, lambda exponent: numbers.power(a, exponent), b)
        case "^":
            return tabulated(graph, lambda x: numbers.power(x, b), a) if type(b) is int else None
    return graph.compare("==" if sign == "=" else sign, a, b)


def chosen(graph: Graph, when: Expr, yes: Expr, no: Expr) -> Expr:
    """`yes` or `no`. What both have in common stays outside, so a running total is still a sum."""
    choice = graph.select(when, yes, no)
    if type(choice) is not Term or choice.kind != "select":
        return choice
    shared = graph.linear(0, _parts(yes) & _parts(no))
    rests = graph.subtract(yes, shared), graph.subtract(no, shared)
    return graph.add(shared, graph.select(when, *rests))


def _parts(number: Expr) -> set[tuple[int, Term]]:
    if type(number) is not Term:
        return set()
    return set(parts_of(number)) if number.kind == "linear" else {(1, number)}


def masked(graph: Graph, when: Expr, number: Expr) -> Expr:
    """0 where the number does not matter, so that rolls which differ only there can merge."""
    return graph.select(when, number, 0) if type(number) is Term else number


def tabulated(graph: Graph, function: Callable[[int], int], number: Expr) -> Expr | None:
    """The function as a table over all values of the number, if they are few and none fails."""
    low, high = bounds(number)
    if high - low > _LONGEST_TABLE:
        return None
    table = {}
    for value in range(low, high + 1):
        try:
            table[value] = function(value)
        except DiceError:
            return None
        if table[value].bit_length() > _LONGEST_ENTRY_BITS:
            return None
    return graph.lookup(table, number)


def _divide(graph: Graph, a: Expr, b: Expr) -> Expr:
    low, high = bounds(a)
    if type(b) is not int:
        most = max(-low, high)
        least = 0 if min(low, bounds(b)[0]) >= 0 else -most
        return graph.call(numbers.divide, [a, b], bounds=(least, most))
    if b == 0:
        return 0
    quotient = graph.floor_divide(a, abs(b))
    if low < 0:  # toward zero
        upward = graph.subtract(0, graph.floor_divide(graph.subtract(0, a), abs(b)))
        quotient = graph.select(graph.positive(a), quotient, upward)
    return graph.multiply(1 if b > 0 else -1, quotient)
