"""Lowering a whole script: its definitions, parameters, conditions and outputs."""

from __future__ import annotations

from collections.abc import Mapping

from msgspec import structs

from boxcars.advice import naming
from boxcars.core import speeds
from boxcars.core.budget import Budget
from boxcars.languages.notation import syntax
from boxcars.languages.notation.bindings import Binding, bound
from boxcars.languages.notation.context import Context, Die, Meaning
from boxcars.languages.notation.dialects import Dialect
from boxcars.languages.notation.dice import die_of
from boxcars.languages.notation.parser import Parser
from boxcars.languages.notation.readings import reading
from boxcars.languages.notation.rules import Key, Needs
from boxcars.languages.notation.scopes import Scopes
from boxcars.languages.notation.source import Source, one_line
from boxcars.languages.notation.syntax import Definition, Expr, Name, Part, Query, Script
from boxcars.tree import display, operators
from boxcars.tree.build import folded, op
from boxcars.tree.display import Display
from boxcars.tree.nodes import Const, If, Node, Origin, Retry, Var
from boxcars.tree.program import Given, Output, Program, Rolled, Setting, Side
from boxcars.tree.values import AGAIN, Number, in_order


def lower(
    script: Script, source: Source, dialect: Dialect, params: Mapping[str, Given], budget: Budget
) -> Program:
    guesses: dict[Key, Needs] = {}
    while True:
        lowering = _Lowering(Context(source, dialect, budget, script), script, params, guesses)
        program = lowering.program()
        if not lowering.rules.has_guessed_wrong:
            return program


class _Lowering(Scopes):
    def __init__(
        self,
        context: Context,
        script: Script,
        params: Mapping[str, Given],
        guesses: dict[Key, Needs],
    ) -> None:
        super().__init__(context, script, guesses)
        self.params = params
        self._outside: dict[str, Meaning] = {}
        self.bindings: list[Binding] = []
        self.parameters: dict[str, Setting] = {}

    def program(self) -> Program:
        outputs = []
        for statement in self.script.statements:
            if isinstance(statement, Definition):
                self._define(statement)
            else:
                outputs.append(self._output(statement))
            self.context.meanings.clear()
        self.check_names()
        self.notes.on_the_whole()
        if not any(isinstance(given, str | Rolled) for given in self.params.values()):
            self.notes.on_texts()
        named = self._named({name for output in outputs for name in output.node.facts.free})
        # Conditions are closed last, since even the definitions after them are rolled.
        closed = (x if x.shares_rolls else self._retried(x, named) for x in outputs)
        words = tuple(in_order(self.context.words.values()))
        return Program(
            "notation", tuple(closed), tuple(named), self.parameters, self.notes.all(), words=words
        )

    def _named(self, needed: set[str]) -> list[tuple[str, Node]]:
        backwards: list[tuple[str, Node]] = []
        for binding in reversed(self.bindings):
            for name, value in reversed(binding.rolls(needed)):
                backwards.append((name, value))
                needed |= value.facts.free
        return backwards[::-1]

    # Names

    def outside(self, name: Name) -> Meaning | None:
        if name.name not in self.params:
            return None
        if name.name not in self._outside:
            meaning = self._given(name)
            is_fixed = isinstance(meaning.total, Const)
            self._outside[name.name] = meaning if is_fixed else self._bind(name, meaning)
        return self._outside[name.name]

    def _given(self, name: Name) -> Meaning:
        match given := self.params[name.name]:
            case Rolled(text, total, pool):
                self.parameters[name.name], self.context.has_fractions = text, True
                return Meaning(total, pool or total)
            case str():
                self.parameters[name.name] = given
                return self._roll_in(given, name)
        self.parameters[name.name] = given
        return self.numeral(given)

    def _roll_in(self, text: str, name: Name) -> Meaning:
        """A parameter's text. Its own places mean nothing here, so all point at its name."""
        outer = self.context
        source = Source(text, outer.source.span(name.start, name.end))
        with naming(name.name[:60]):
            script = Parser(source, outer.dialect, outer.budget, {}).whole()
            match script.statements:
                case [Query(condition=None, second=None) as query] if not script.rules:
                    context = Context(source, outer.dialect, outer.budget, script)
                    outer.words |= context.words | outer.words
                    outer.faces_in_words = [*outer.faces_in_words, *script.faces]
                    context.words, inner = outer.words, _Lowering(context, script, {}, {})
                    inner.lower(query)
                    inner.check_names()
                    outer.has_fractions |= context.has_fractions
                    return context.meanings[query.value]
            raise outer.refusal(name, "a parameter is one number or one roll", "such as 3 or 2d6")

    def _define(self, definition: Definition) -> None:
        name, context = definition.name, self.context
        if name.name in self.names:
            raise self.defined_twice(name)
        if not definition.is_die and (meaning := self.outside(name)):
            self.names[name.name] = definition.start, meaning
            return
        if name.name in self.params:
            meaning, parts = self._given(name), []
        else:
            self.lower(definition.value)
            meaning, parts = context.meanings[definition.value], syntax.expressions(definition)
        total, is_default = meaning.total, not any(isinstance(part, Name) for part in parts)
        if definition.is_die:
            meaning = structs.replace(meaning, die=self._die(name, meaning))
        elif not isinstance(meaning.pool or total, Const | Var) or meaning.die:
            pool = meaning.pool and self._worded(meaning.pool, definition, parts)
            total = (
                pool if pool and meaning.pool is total else self._worded(total, definition, parts)
            )
            meaning = self._bind(name, structs.replace(meaning, total=total, pool=pool))
        elif isinstance(total, Const) and isinstance(total.value, Number) and is_default:
            self.parameters[name.name] = total.value
        self.names[name.name] = definition.start, meaning

    def _die(self, name: Name, meaning: Meaning) -> Die:
        if name.name == "F":
            raise self.context.refusal(name, "dF is the Fate die, so no die can be F", "rename it")
        return meaning.die or die_of(meaning.total, self.context)

    def _bind(self, name: Name, meaning: Meaning) -> Meaning:
        self.bindings.append(Binding(name.name, meaning))
        return self.bindings[-1].used(self.context.origin(name))

    # Outputs

    def _output(self, query: Query) -> Output:
        context = self.context
        self.lower(query)
        node, yes_no, sides = self._result(query.value), context.meanings[query.value].yes_no, None
        if query.second:
            first, second = (
                Side(context.source.quote(x), context.meanings[x].yes_no)
                for x in (query.value, query.second)
            )
            node = op(operators.PAIR, node, self._result(query.second))
            yes_no, sides = False, (first, second)
        if query.condition:
            self._check_condition(query.condition)
            origin = context.origin(query.condition)
            node = If(context.test(query.condition), node, Const(AGAIN), origin=origin)
        return Output(
            context.source.words(query) if query.label is None else query.label,
            self._worded(node, query, syntax.expressions(query)),
            reading(query, context, self.notes.definitions, self.script.rules, self.parameters),
            yes_no,
            shares_rolls=query.condition is None,
            sides=sides,
        )

    def _result(self, expr: Expr) -> Node:
        context, meaning = self.context, self.context.meanings[expr]
        is_cut = context.dialect.truncates_outputs and context.has_fractions and not meaning.yes_no
        return (
            folded(operators.TRUNCATE, meaning.total)
            if is_cut and not context.words
            else meaning.total
        )

    def _check_condition(self, condition: Expr) -> None:
        parts = (x for x in syntax.expressions(condition) if isinstance(x, Name | syntax.Call))
        if not any(self.context.total(part).facts.free for part in parts):
            self.check_names()
            message = "this condition uses no named roll, so it says nothing about the output"
            hint = "name the roll, as in a = 3d6; a given a > 10"
            raise self.context.refusal(condition, message, hint)

    def _retried(self, output: Output, named: list[tuple[str, Node]]) -> Output:
        """An output with a condition, rolled afresh with all the names until that holds."""
        self.context.budget.charge("this condition", seconds=len(named) * speeds.NODE)
        condition = output.node.origin
        origin = Origin(condition.span, display.CONDITION, condition.phrase)
        node = Retry(bound(named, output.node), "this condition is never true", origin=origin)
        return structs.replace(output, node=node)

    def _worded(self, node: Node, statement: Part, parts: list[Expr]) -> Node:
        """The node with the statement's text, for the roller to put the dice into."""
        text, end = self.context.source.text, statement.end
        backwards: list[str | Origin] = []
        for part in reversed(parts):
            if part.end <= end and (role := self._role(part)):
                self.context.budget.tick()
                origin = structs.replace(self.context.origin(part), role=role)
                backwards += one_line(text[part.end : end]), origin
                end = part.start
        wording = (one_line(text[statement.start : end]), *reversed(backwards))
        shown = Display(*structs.astuple(node.origin))
        return node.with_origin(structs.replace(shown, wording=wording))

    def _role(self, expr: Expr) -> str | None:
        """Whether its dice are shown in its place, or after it."""
        match expr:
            case (
                syntax.Call(is_rule=True)
                | syntax.Call(function="best" | "worst" | "best_rerolls" | "draw")
            ):
                return display.CALL
            case syntax.Dice() | syntax.Call(function="chance"):
                return display.TERM
            case Name() if self.context.meanings[expr].die:
                return display.TERM
        return None
