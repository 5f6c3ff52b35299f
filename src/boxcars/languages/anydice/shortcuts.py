"""Arithmetic on plain numbers, which is most of what bodies do, as one Python expression.

Its source holds only names made here: the user's names and numbers are passed by reference.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import Any, TypeVar

from boxcars.languages.anydice import numbers, operators, syntax
from boxcars.languages.anydice.machine import Machine
from boxcars.languages.anydice.values import Scope, Value

T = TypeVar("T")
Evaluate = Callable[[Scope], Value]
Nodes = tuple[syntax.Expression, ...]

_MOST_STEPS = 24
_OPERATORS = {
    **{sign: f"({{}} {sign} {{}})" for sign in "+-*"},
    **{sign: f"(1 if {{}} {sign} {{}} else 0)" for sign in ("<", "<=", ">", ">=", "!=")},
    "=": "(1 if {} == {} else 0)",
    "&": "(1 if {} and {} else 0)",
    "|": "(1 if {} or {} else 0)",
    "/": "divide({}, {})",
}
_BUILT_IN = {
    "absolute ?": "abs({})",
    "lowest of ? and ?": "(a{n} if (a{n} := {}) < (b{n} := {}) else b{n})",
    "highest of ? and ?": "(a{n} if (a{n} := {}) > (b{n} := {}) else b{n})",
}


class _NotPlain(Exception):
    pass


def shortened(
    general: Callable[[Scope], T], nodes: syntax.Expression | Nodes, machine: Machine
) -> Callable[[Scope], T]:
    """For one expression or a tuple. `general` does the work if a variable is not as expected."""
    writer = _Writer()
    try:
        result = writer.all(nodes) if type(nodes) is tuple else writer.text(nodes)
    except _NotPlain:
        return general
    guards = [*writer.guards, *["machine.enters_library()"] * writer.calls, *writer.lookups]
    source = f"lambda scope: {result} if {' and '.join(guards or ['True'])} else general(scope)"
    shared = {"general": general, "machine": machine, "divide": numbers.divide}
    shared |= {"made": machine.results.get, "roll": operators.roll}
    return eval(_code(source), writer.constants | shared)  # type: ignore[no-any-return]


@lru_cache(maxsize=256)
def _code(source: str) -> Any:
    return compile(source, "<arithmetic>", "eval")


class _Writer:
    def __init__(self) -> None:
        self.guards: list[str] = []
        self.lookups: list[str] = []
        self.constants: dict[str, Any] = {}
        self.calls = False
        self._variables: dict[tuple[str, int], str] = {}
        self._steps = 0

    def all(self, nodes: Nodes) -> str:
        return f"({''.join(f'{self._argument(node)}, ' for node in nodes)})"

    def _argument(self, node: syntax.Expression) -> str:
        """It may also be any variable, or dice that were made before."""
        match node:
            case syntax.Variable(name=name):
                found = self._read(name)
            case syntax.Operations(steps=[syntax.Step(sign="d", operand=sides)]):
                found = f"made((roll, ({self.text(node.first)}, {self.text(sides)})))"
            case _:
                return self.text(node)
        self.lookups.append(f"(f{len(self.lookups)} := {found}) is not None")
        return f"f{len(self.lookups) - 1}"

    def text(self, node: object) -> str:
        self._steps += 1
        match node:
            case _ if self._steps > _MOST_STEPS:
                pass
            case syntax.Number(value=value) if value < numbers.SHORT:
                return self._constant(value)
            case syntax.Variable(name=name):
                return self._variable(name)
            case syntax.Prefixed(signs=("#",), operand=syntax.Variable(name=name)):
                found = self._read(name)
                self.guards.append(f"type({found}) is tuple")
                return f"len({found})"
            case syntax.Operations(
                first=syntax.Number(value=position),
                steps=[syntax.Step(sign="@", operand=syntax.Variable(name=name)), *steps],
            ) if position > 0:
                return self._chain(self._variable(name, position), steps)
            case syntax.Operations():
                return self._chain(self.text(node.first), node.steps)
            case syntax.Call(pattern=pattern) if pattern in _BUILT_IN:
                self.calls, place = True, self._steps
                return _BUILT_IN[pattern].format(*map(self.text, node.arguments), n=place)
        raise _NotPlain

    def _chain(self, text: str, steps: Iterable[syntax.Step]) -> str:
        for step in steps:
            if step.sign not in _OPERATORS:
                raise _NotPlain
            text = _OPERATORS[step.sign].format(text, self.text(step.operand))
        return text

    def _constant(self, value: object) -> str:
        self.constants[name := f"k{len(self.constants)}"] = value
        return name

    def _read(self, name: str) -> str:
        return f"scope.get({self._constant(name)})"

    def _variable(self, name: str, position: int = 0) -> str:
        """A short number, or the one at this position of a sequence."""
        if (name, position) not in self._variables:
            x = self._variables[name, position] = f"v{len(self._variables)}"
            read, kind = f"type({x} := {self._read(name)})", "int"
            if position:
                index = self._constant(position - 1)
                kind = f"tuple and len({x}) > {index} and type({x} := {x}[{index}]) is int"
            self.guards.append(f"{read} is {kind} and -{numbers.SHORT} < {x} < {numbers.SHORT}")
        return self._variables[name, position]
