"""Lowering a whole script: its names, parameters, conditions and outputs."""

from __future__ import annotations

from collections.abc import Mapping

from msgspec import structs

from boxcars.advice import Advice, Set
from boxcars.core.budget import Budget
from boxcars.errors import DiceError
from boxcars.languages.notation import advice, syntax
from boxcars.languages.notation.context import Context, Meaning, folded
from boxcars.languages.notation.dialects import Dialect
from boxcars.languages.notation.expressions import meaning_of
from boxcars.languages.notation.notes import Notes
from boxcars.languages.notation.readings import reading
from boxcars.languages.notation.source import Source, one_line
from boxcars.languages.notation.syntax import Definition, Expr, Name, Part, Query, Script
from boxcars.tree import display, operators
from boxcars.tree.display import Display
from boxcars.tree.nodes import Const, If, Let, Node, Origin, Retry, Var
from boxcars.tree.program import Output, Program
from boxcars.tree.values import AGAIN, Number


def lower(
    script: Script, source: Source, dialect: Dialect, params: Mapping[str, Number], budget: Budget
) -> Program:
    return _Lowering(Context(source, dialect, budget), params).program(script)


class _Lowering:
    def __init__(self, context: Context, params: Mapping[str, Number]) -> None:
        self.context, self.params = context, params
        self.notes = Notes(context)
        self.names: dict[str, Meaning] = {}
        self.numerals: dict[Number, Meaning] = {}
        self.rolled_names: set[str] = set()
        self.named: list[tuple[str, Node]] = []
        self.parameters: dict[str, Number] = {}

    def program(self, script: Script) -> Program:
        outputs = []
        for statement in script.statements:
            if isinstance(statement, Definition):
                self._define(statement)
            else:
                outputs.append(self._output(statement))
            self.context.meanings.clear()
        for part in script.ignored:
            self.notes.ignored(part)
        # Conditions are closed last, since even the definitions after them are rolled.
        closed = tuple(
            output if output.shares_rolls else self._retried(output) for output in outputs
        )
        return Program("notation", closed, tuple(self.named), self.parameters, self.notes.all())

    def _lower(self, root: Part) -> list[Expr]:
        """Give a meaning to each expression in a part, and list them."""
        parts = syntax.expressions(root)
        for expr in parts:
            if type(expr) is syntax.Numeral:
                self.context.meanings[expr] = self._numeral(expr.value)
                continue
            self.context.budget.tick()
            try:
                self.context.meanings[expr] = meaning_of(expr, self.context, self._look_up)
            except DiceError as error:
                raise error.at(self.context.source.span(expr.start, expr.end)) from None
            self.notes.consider(expr)
        return parts

    def _numeral(self, value: Number) -> Meaning:
        if value not in self.numerals:
            self.context.has_fractions |= value.denominator > 1
            self.numerals[value] = Meaning(Const(value))
        return self.numerals[value]

    # Names

    def _look_up(self, expr: Name) -> Meaning:
        name = expr.name
        if name in self.names:
            return self.names[name]
        if name in self.params:
            return self._parameter(name, self.params[name])
        written = self.context.source.quote(expr)
        hint = Advice(
            f"define it first, as in {written} = 2",
            Set("give it a value with {}", "params", {name[:60]: 2}),
        )
        message = f"the name {written!r} has no value"
        raise self.context.refusal(expr, message, advice.UNKNOWN_NAMES.get(name, hint))

    def _parameter(self, name: str, value: Number) -> Meaning:
        self.parameters[name] = value
        return self._numeral(value)

    def _define(self, definition: Definition) -> None:
        name = definition.name.name
        if name in self.names:
            message = f"the name {self.context.source.quote(definition.name)!r} is defined twice"
            raise self.context.refusal(definition.name, message, "to compare, write ==")
        if name in self.params:
            self.names[name] = self._parameter(name, self.params[name])
            return
        parts = self._lower(definition.value)
        meaning = self.context.meanings[definition.value]
        if any(map(self._rolls, parts)):
            self.rolled_names.add(name)
        if isinstance(meaning.total, Const):
            if not any(isinstance(part, Name) for part in parts):
                self._parameter(name, meaning.total.value)
        elif not isinstance(meaning.total, Var):
            self.named.append(
                (name, self._worded(meaning.pool or meaning.total, definition, parts))
            )
            meaning = self._remembered(meaning, definition.name)
        self.names[name] = meaning

    def _remembered(self, meaning: Meaning, name: Name) -> Meaning:
        """What a name means once its definition is rolled."""
        variable = Var(name.name)
        if meaning.pool is None:
            return Meaning(variable, yes_no=meaning.yes_no)
        if meaning.pool is meaning.total:
            return Meaning(variable, variable)
        return self.context.pool(variable, name, meaning.faces)

    def _rolls(self, expr: Expr) -> bool:
        return _is_term(expr) or (isinstance(expr, Name) and expr.name in self.rolled_names)

    # Outputs

    def _output(self, query: Query) -> Output:
        context = self.context
        parts = self._lower(query)
        meaning = context.meanings[query.value]
        node = meaning.total
        if context.dialect.truncates_outputs and context.has_fractions and not meaning.yes_no:
            node = folded(operators.TRUNCATE, node)
        if query.condition:
            self._check_condition(query.condition)
            origin = context.origin(query.condition)
            node = If(context.total(query.condition), node, Const(AGAIN), origin=origin)
        return Output(
            context.source.words(query) if query.label is None else query.label,
            self._worded(node, query, parts),
            reading(query, context),
            meaning.yes_no,
            shares_rolls=query.condition is None,
        )

    def _check_condition(self, condition: Expr) -> None:
        parts = syntax.expressions(condition)
        if not any(isinstance(part, Name) and self._rolls(part) for part in parts):
            message = "this condition uses no named roll, so it says nothing about the output"
            hint = "name the roll, as in a = 3d6; a given a > 10"
            raise self.context.refusal(condition, message, hint)

    def _retried(self, output: Output) -> Output:
        """An output with a condition, rolled afresh with all the names until that holds."""
        node = output.node
        for name, value in reversed(self.named):
            self.context.budget.tick()
            node = Let(name, value, node)
        condition = output.node.origin
        origin = Origin(condition.span, display.CONDITION, condition.phrase)
        return structs.replace(
            output, node=Retry(node, "this condition is never true", origin=origin)
        )

    def _worded(self, node: Node, statement: Part, parts: list[Expr]) -> Node:
        """The node with the statement's text, for the roller to put the dice into."""
        text, end = self.context.source.text, statement.end
        backwards: list[str | Origin] = []
        for part in reversed(parts):
            if _is_term(part) and part.end <= end:
                self.context.budget.tick()
                backwards += one_line(text[part.end : end]), self.context.origin(part)
                end = part.start
        wording = (one_line(text[statement.start : end]), *reversed(backwards))
        shown = Display(*structs.astuple(node.origin))
        return node.with_origin(structs.replace(shown, wording=wording))


def _is_term(expr: Expr) -> bool:
    return isinstance(expr, syntax.Dice) or (
        isinstance(expr, syntax.Call) and expr.function == "chance"
    )
