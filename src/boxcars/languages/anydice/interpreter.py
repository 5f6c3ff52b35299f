"""Running a whole program: its definitions, settings and outputs, and outside parameters."""

from __future__ import annotations

from collections.abc import Mapping

from boxcars import limits
from boxcars.core.budget import Budget
from boxcars.core.distribution import Distribution
from boxcars.errors import DiceError
from boxcars.host import on_deep_stack
from boxcars.languages.anydice import advice, library, syntax
from boxcars.languages.anydice.compiler import Compiler, Execute
from boxcars.languages.anydice.functions import Function
from boxcars.languages.anydice.machine import Machine, too_many_calls
from boxcars.languages.anydice.tokens import NAME_IN_LABEL
from boxcars.languages.anydice.values import Scope, Unbound, Value, fixed_number, in_label, total_of
from boxcars.tree.nodes import Origin, Table
from boxcars.tree.program import Output, Program
from boxcars.tree.values import Number, describe

_SETTINGS = '"position order", "maximum function depth" and "explode depth"'
_TRUNCATED = (
    "The maximum function depth was exceeded, so the results are truncated. "
    'Raise it with: set "maximum function depth" to 100'
)


def run(script: syntax.Script, text: str, params: Mapping[str, Number], budget: Budget) -> Program:
    statements, given, parameters = _with_parameters(script, params)
    top_level = _TopLevel(Machine(budget, text))
    on_deep_stack(lambda: top_level.run(statements, given))
    notes = [_TRUNCATED] if top_level.machine.has_cut else []
    if not top_level.outputs:
        notes.append("No output statement ran, so there is nothing to show.")
    return Program("anydice", tuple(top_level.outputs), parameters=parameters, notes=tuple(notes))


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

    def __init__(self, machine: Machine) -> None:
        super().__init__(machine)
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
        finally:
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
        value, origin = self.expression(node.value), Origin(node.value.span)
        reading = " ".join(self.machine.text[slice(*node.span)].removeprefix("output").split())

        def run(scope: Scope) -> None:
            try:
                odds = _shown(value(scope))
            except DiceError as error:
                raise error.at(node.value.span) from None
            self.machine.budget.tick()
            label = _label(node, scope, len(self.outputs) + 1)
            self.outputs.append(Output(label, Table(odds, origin=origin), reading))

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
        machine, function = self.machine, Function(self.machine, node, self.block(node.body))

        def run(scope: Scope) -> None:
            if machine.functions.get(node.pattern, function) is not function:
                machine.forget()
            machine.functions[node.pattern] = function

        return run


def _shown(value: Value) -> Distribution:
    if isinstance(value, tuple):
        return Distribution.equally(value) if value else Distribution({}, 0)
    odds = total_of(value)
    if not odds.size:
        return Distribution({}, 0)
    limits.check_number_bits(max(odds.lowest.bit_length(), odds.highest.bit_length()))
    if odds.error > limits.ROUNDING_ERROR:
        message = "the weights grew too long to keep, and rounding them would spoil the answer"
        raise DiceError("limit", message, "this limit is fixed; feed the die back fewer times")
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
    if sum(len(values[name]) for name in names) > limits.PROGRAM_BYTES:
        message = f"this name is longer than the limit of {limits.PROGRAM_BYTES:,} characters"
        raise DiceError("limit", message, "this limit is fixed; shorten the name", node.span)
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
