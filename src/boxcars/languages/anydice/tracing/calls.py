"""A call inside a traced body: made at once, traced in place, or left for later."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any, cast

from boxcars.languages.anydice import syntax
from boxcars.languages.anydice.library import Builtin
from boxcars.languages.anydice.machine import Callee, as_die
from boxcars.languages.anydice.tracing.algebra import Algebra, Traced, is_diceless, is_plain
from boxcars.languages.anydice.tracing.sequences import Series, series
from boxcars.languages.anydice.tracing.terms import is_number
from boxcars.languages.anydice.values import Scope, Unbound, Value

if TYPE_CHECKING:
    from boxcars.languages.anydice.functions import Function
    from boxcars.languages.anydice.tracing.tracer import Tracer


class TraceAgain(Exception):
    """A call made later has missed a traced variable. It knows the name now, so trace again."""


def call(tracer: Tracer, node: syntax.Call, arguments: list[Traced]) -> Traced:
    machine = tracer.machine
    callee = machine.functions.get(node.pattern)
    if callee is None:
        raise machine.unknown_function(node)
    if machine.depth >= machine.depth_allowed:
        return _later(tracer, node, callee, [0] * len(arguments))
    value = _now(tracer, node, callee, arguments) if all(map(is_plain, arguments)) else None
    if value is not None:
        return value
    arguments = [_simplified(tracer, *pair) for pair in zip(callee.kinds, arguments, strict=True)]
    if not all(map(_runs_once, callee.kinds, arguments)):
        return _later(tracer, node, callee, arguments)
    machine.deepest = max(machine.deepest, machine.depth + 1)
    if isinstance(callee, Builtin):
        if node.pattern in BUILTINS and all(map(is_diceless, arguments)):
            return BUILTINS[node.pattern](tracer, *arguments)
    elif callee not in tracer.open_calls or any(isinstance(x, Series) for x in arguments):
        return _in_place(tracer, cast("Function", callee), arguments)
    return _later(tracer, node, callee, arguments)


def _simplified(tracer: Tracer, kind: str, value: Traced) -> Traced:
    """As little as will do for a parameter of this kind, which may need only a sum."""
    if kind == "d":
        return tracer.summed(value)
    if kind == "n" and isinstance(value, Series):
        return series(tracer.graph, value.total())
    return value


def _runs_once(kind: str, value: Traced) -> bool:
    """Whether this argument is sure not to make the call expand."""
    return is_number(value) if kind == "n" else kind != "s" or is_diceless(value)


def _plain_scope(tracer: Tracer) -> Scope:
    return {name: value for name, value in tracer.scope.items() if is_plain(value)}


def _now(tracer: Tracer, node: syntax.Call, callee: Callee, arguments: list[Value]) -> Value | None:
    """The call's value, unless it turns out to read a variable that depends on the roll."""
    machine = tracer.machine
    deepest, has_cut, machine.deepest = machine.deepest, machine.has_cut, machine.depth
    try:
        return callee.call(tuple(arguments), _plain_scope(tracer))
    except Unbound as missed:
        if tracer.scope.get(missed.name) is None:
            raise
        return None
    finally:
        if machine.deepest > machine.depth_allowed:
            # It was cut, but that counts only if some roll comes here. If one does, call again.
            machine.deepest, machine.has_cut = machine.depth_allowed, has_cut
            _later(tracer, node, callee, arguments)
        machine.deepest = max(machine.deepest, deepest)


def _in_place(tracer: Tracer, callee: Function, arguments: list[Traced]) -> Traced:
    machine, scope = tracer.machine, dict(tracer.scope)
    for name, kind, value in zip(callee.names, callee.kinds, arguments, strict=False):
        if kind == "s" and is_number(value):
            value = (value,) if is_plain(value) else series(tracer.graph, value)
        elif kind == "d" and is_plain(value):
            value = as_die(machine, value)
        elif kind == "d":
            value = tracer.later(lambda given: as_die(machine, given[0]), [value])
        scope[name] = value
    machine.depth += 1
    tracer.open_calls.append(callee)
    try:
        exits = tracer.body(callee.definition.body, scope)
    finally:
        machine.depth -= 1
        tracer.open_calls.pop()
    return tracer.one_of(exits)


def _later(tracer: Tracer, node: syntax.Call, callee: Callee, arguments: list[Traced]) -> Traced:
    machine, depth, plain = tracer.machine, tracer.machine.depth, _plain_scope(tracer)
    traced = {name for name, value in tracer.scope.items() if value is not None} - plain.keys()
    passed, count = [name for name in callee.outer if name in traced], len(arguments)

    def work(values: list[Any]) -> Value:
        scope = plain | dict(zip(passed, values[count:], strict=True))
        outside, machine.depth = machine.depth, depth
        try:
            return callee.call(tuple(values[:count]), scope)
        except Unbound as missed:
            if missed.name in traced and missed.name not in passed:
                raise TraceAgain from None
            raise
        finally:
            machine.depth = outside

    return tracer.may_fail(node.span, work, [*arguments, *map(tracer.passed_on, passed)])


# Built-in functions on traced values. Those that make dice are left for later.


def _absolute(algebra: Algebra, number: Traced) -> Traced:
    return algebra.graph.extreme("max", number, algebra.graph.subtract(0, number))


def _contains(algebra: Algebra, held: Traced, number: Traced) -> Traced:
    return algebra.graph.positive(series(algebra.graph, held).count("=", number))


def _count(algebra: Algebra, wanted: Traced, held: Traced) -> Traced:
    return algebra.sum_over(wanted, partial(series(algebra.graph, held).count, "="))


def _extreme(kind: str, algebra: Algebra, a: Traced, b: Traced) -> Traced:
    return algebra.graph.extreme(kind, a, b)


def _reverse(algebra: Algebra, held: Traced) -> Traced:
    return series(algebra.graph, held).reversed()


def _sort(algebra: Algebra, held: Traced) -> Traced:
    return series(algebra.graph, held).sorted(algebra.machine.highest_first)


BUILTINS: dict[str, Callable[..., Traced]] = {
    "absolute ?": _absolute,
    "? contains ?": _contains,
    "count ? in ?": _count,
    "highest of ? and ?": partial(_extreme, "max"),
    "lowest of ? and ?": partial(_extreme, "min"),
    "maximum of ?": Algebra.summed,
    "reverse ?": _reverse,
    "sort ?": _sort,
}
