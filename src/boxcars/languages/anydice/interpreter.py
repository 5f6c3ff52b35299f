"""Running a whole program: its definitions, settings and outputs, and outside parameters."""

from __future__ import annotations

from collections.abc import Mapping

from boxcars import limits
from boxcars.core.budget import Budget
from boxcars.core.distribution import Distribution
from boxcars.errors import DiceError, Span
from boxcars.host import on_deep_stack
from boxcars.languages.anydice import advice, library, syntax
from boxcars.languages.anydice.compiler import Compiler, Execute
from boxcars.languages.anydice.functions import Function
from boxcars.languages.anydice.machine import Machine, too_many_calls
from boxcars.languages.anydice.operators import elements
from boxcars.languages.anydice.tokens import NAME_IN_LABEL
from boxcars.languages.anydice.trees import Trees
from boxcars.languages.anydice.values import (
    Die,
    Scope,
    Unbound,
    Value,
    fixed_number,
    in_label,
    is_empty,
)
from boxcars.tree.nodes import Fail, Origin
from boxcars.tree.program import Output, Program, Wanted
from boxcars.tree.values import Number, describe

_SETTINGS = '"position order", "maximum function depth" and "explode depth"'


def run(
    script: syntax.Script, params: Mapping[str, Number], budget: Budget, wanted: Wanted
) -> Program:
    statements, given, parameters = _with_parameters(script, params)
    top_level = _TopLevel(Machine(budget, script.text), wanted)
    on_deep_stack(lambda: top_level.run(statements, given))
    notes = [_truncated(top_level.machine.maximum_depth)] if top_level.machine.has_cut else []
    if not top_level.outputs:
        notes.append("No output statement ran, so there is nothing to show.")
    return Program("anydice", tuple(top_level.outputs), parameters=parameters, notes=tuple(notes))


def _truncated(depth: int) -> str:
    deeper = min(max(10 * depth, 100), limits.CALL_DEPTH)
    remedy = f' Raise it with: set "maximum function depth" to {deeper}' if deeper > depth else ""
    return f"The maximum function depth was exceeded, so the results are truncated.{remedy}"


def _with_parameters(
    script: syntax.Script, params: Mapping[str, Number]
) -> tuple[syntax.Block, Scope, dict[str, Number]]:
    """The statements to run, the variables to start with, and the parameters that count.

    An outside value takes the place of a variable's first assignment, if that is a plain number.
    """
    given = {name: _whole(name, params[name]) for name in params if name in script.first_reads}
    parameters: dict[str, Number] = dict(given)
    statements, seen = [], set()
    for statement in script.statements:
        if isinstance(statement, syntax.Assign) and statement.name not in seen:
            name, value = statement.name, statement.value
            seen.add(name)
            if not isinstance(value, syntax.Number):
                if script.first_reads.get(name, 0) >= statement.span.end:
                    parameters.pop(name, None)  # it is overwritten before anything reads it
            elif name in given:
                statement = syntax.Assign(value.span, name, syntax.Number(value.span, given[name]))
            elif script.assignments[name] == 1 and name in script.first_reads:
                parameters[name] = value.value
        statements.append(statement)
    return tuple(statements), dict(given), parameters


def _whole(name: str, value: Number) -> int:
    if value.denominator != 1:
        message = f"{name} must be a whole number, not {describe(value)}"
        raise DiceError("value", message, "AnyDice has no fractions")
    return int(value)


class _TopLevel(Compiler):
    """Compiles also the statements that may not stand inside a function."""

    def __init__(self, machine: Machine, wanted: Wanted) -> None:
        super().__init__(machine)
        self._wanted, self._trees = wanted, Trees()
        self.outputs: list[Output] = []
        for pattern, (kinds, work) in library.BUILTINS.items():
            machine.functions[pattern] = library.Builtin(machine, kinds, work)

    def run(self, statements: syntax.Block, scope: Scope) -> None:
        try:
            self.block(statements)(scope)
        except RecursionError:
            raise too_many_calls() from None
        except Unbound as error:
            hint = error.span and advice.for_unbound(error.span, self.machine.text)
            raise DiceError(error.kind, error.message, hint or error.hint, error.span) from None
        finally:  # the functions lead back to here, and such a cycle would hold every table
            self.machine.functions.clear()
            self.machine.forget()

    def statement(self, node: syntax.Statement) -> Execute:
        match node:
            case syntax.Output():
                return self.output(node)
            case syntax.Set():
                return self.setting(node)
            case syntax.Definition():
                return self.definition(node)
        return super().statement(node)

    def output(self, node: syntax.Output) -> Execute:
        value, span, budget = self.expression(node.value), node.value.span, self.machine.budget
        reading = " ".join(self.machine.text[slice(*node.span)].removeprefix("output").split())

        def run(scope: Scope) -> None:
            self.machine.budget.tick()
            label = _label(node, scope, len(self.outputs) + 1)
            if not self._wanted(label):  # an output changes nothing, so it may be skipped
                self.outputs.append(Output(label, Fail("this output was not asked for"), reading))
                return
            try:
                die = _shown(value(scope))
                tree = self._trees.total(die)
            except DiceError as error:
                raise error.at(span) from None
            tree = tree.with_origin(Origin(span))
            self.outputs.append(Output(label, tree, reading, odds=lambda: _odds(die, span, budget)))

        return run

    def setting(self, node: syntax.Set) -> Execute:
        written = node.value
        value = (lambda _: written) if isinstance(written, str) else self.expression(written)

        def run(scope: Scope) -> None:
            try:
                _change(self.machine, node.setting, value(scope))
            except DiceError as error:
                raise error.at(node.span) from None

        return run

    def definition(self, node: syntax.Definition) -> Execute:
        machine = self.machine
        function = Function(machine, node, lambda: self.block(node.body))

        def run(scope: Scope) -> None:
            if machine.functions.get(node.pattern, function) is not function:
                machine.has_redefined = True
                machine.forget()
            machine.functions[node.pattern] = function

        return run


def _shown(value: Value) -> Die:
    if value == () or is_empty(value):
        return Die(Distribution({}, 0))
    return value if isinstance(value, Die) else Die(Distribution.equally(elements(value)))


def _odds(die: Die, span: Span, budget: Budget) -> Distribution:
    try:
        odds = on_deep_stack(die.total)
        if odds.size:
            limits.check_number_bits(max(odds.lowest.bit_length(), odds.highest.bit_length()))
    except DiceError as error:
        raise error.at(span) from None
    if odds.error > limits.ROUNDING_ERROR and not budget.precision.was_used:
        message = "the weights grew too long to keep, and rounding them would spoil the answer"
        raise DiceError(
            "limit", message, "this limit is fixed; feed the die back fewer times", span
        )
    return odds


def _label(node: syntax.Output, scope: Scope, number: int) -> str:
    def value_of(name: str) -> str:
        value = scope.get(name)
        if value is None:
            raise Unbound(name, node.span)
        return in_label(value)

    if node.name is None:
        return f"output {number}"
    names = NAME_IN_LABEL.findall(node.name)
    values = {name: value_of(name) for name in dict.fromkeys(names)}
    size, message = sum(len(values[x]) for x in names), "this name is longer than {} characters"
    limits.check(size, limits.PROGRAM_BYTES, message, "shorten the name", node.span)
    return NAME_IN_LABEL.sub(lambda found: values[found[1]], node.name)


def _change(machine: Machine, setting: str, value: Value | str) -> None:
    match setting:
        case "position order" if value in ("highest first", "lowest first"):
            machine.highest_first = value == "highest first"
        case "position order":
            raise DiceError("value", '"position order" must be "highest first" or "lowest first"')
        case "maximum function depth":
            machine.set_maximum_depth(_depth(setting, value))
        case "explode depth":
            machine.explode_depth = _depth(setting, value)
        case _:
            message = f'there is no setting "{setting[:60]}"'
            raise DiceError("value", message, f"the settings are {_SETTINGS}")
    machine.forget()


def _depth(setting: str, value: Value | str) -> int:
    if isinstance(value, str):
        raise DiceError("value", f'"{setting}" must be a number', "leave out the quotes around it")
    depth = fixed_number(value, f'"{setting}"')
    if depth < 1:
        raise DiceError("value", f'"{setting}" must be at least 1, not {describe(depth)}')
    return depth
