"""Arithmetic on plain numbers, which is most of what bodies do, as one Python expression.

Its source holds only names made here: the user's names and numbers are passed by reference.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache
from typing import Any

from boxcars.languages.anydice import numbers, syntax
from boxcars.languages.anydice.machine import Machine
from boxcars.languages.anydice.values import Scope, Value

Evaluate = Callable[[Scope], Value]

_MOST_STEPS = 16
_OPERATORS = {
    **{sign: f"({{}} {sign} {{}})" for sign in "+-*"},
    **{sign: f"(1 if {{}} {sign} {{}} else 0)" for sign in ("<", "<=", ">", ">=", "!=")},
    "=": "(1 if {} == {} else 0)",
    "&": "(1 if {} and {} else 0)",
    "|": "(1 if {} or {} else 0)",
    "/": "divide({}, {})",
}
_BUILT_IN = {
    "lowest of ? and ?": "(a{n} if (a{n} := {}) < (b{n} := {}) else b{n})",
    "highest of ? and ?": "(a{n} if (a{n} := {}) > (b{n} := {}) else b{n})",
}


class _NotPlain(Exception):
    pass


def with_shortcut(general: Evaluate, node: syntax.Expression, machine: Machine) -> Evaluate:
    """`general` still does the work whenever a variable is anything but a short number."""
    writer = _Writer()
    try:
        result = writer.text(node)
    except _NotPlain:
        return general
    guards = [
        f"type({x} := scope.get(name_{x})) is int and -{numbers.SHORT} < {x} < {numbers.SHORT}"
        for x in writer.variables.values()
    ]
    guards += ["machine.enters_library()"] * writer.calls
    source = f"lambda scope: {result} if {' and '.join(guards or ['True'])} else general(scope)"
    names = {f"name_{x}": name for name, x in writer.variables.items()} | writer.constants
    shared = {"general": general, "machine": machine, "divide": numbers.divide}
    return eval(_code(source), names | shared)  # type: ignore[no-any-return]


@lru_cache(maxsize=256)
def _code(source: str) -> Any:
    return compile(source, "<arithmetic>", "eval")


class _Writer:
    def __init__(self) -> None:
        self.variables: dict[str, str] = {}
        self.constants: dict[str, Any] = {}
        self.calls = False
        self._steps = 0

    def text(self, node: syntax.Expression) -> str:
        self._steps += 1
        match node:
            case _ if self._steps > _MOST_STEPS:
                pass
            case syntax.Number(value=value) if value < numbers.SHORT:
                self.constants[name := f"k{len(self.constants)}"] = value
                return name
            case syntax.Variable(name=name):
                return self.variables.setdefault(name, f"v{len(self.variables)}")
            case syntax.Operations(steps=steps) if all(x.sign in _OPERATORS for x in steps):
                text = self.text(node.first)
                for step in steps:
                    text = _OPERATORS[step.sign].format(text, self.text(step.operand))
                return text
            case syntax.Call(pattern=pattern) if pattern in _BUILT_IN:
                self.calls, place = True, self._steps
                return _BUILT_IN[pattern].format(*map(self.text, node.arguments), n=place)
        raise _NotPlain
