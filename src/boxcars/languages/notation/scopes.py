"""Lowering expressions in their scope: names, parameters, blocks and calls of rules."""

from __future__ import annotations

from collections.abc import Mapping
from itertools import count

from msgspec import structs

from boxcars.advice import Advice, Set
from boxcars.core import words
from boxcars.errors import DiceError
from boxcars.languages.notation import advice, syntax
from boxcars.languages.notation.bindings import Binding, bound
from boxcars.languages.notation.context import ONE, Context, Meaning
from boxcars.languages.notation.expressions import meaning_of
from boxcars.languages.notation.functions import FUNCTIONS
from boxcars.languages.notation.notes import Notes
from boxcars.languages.notation.rules import Key, Needs, Rules
from boxcars.languages.notation.syntax import Block, Call, Expr, Name, Part, Rule, Script
from boxcars.tree import display
from boxcars.tree.nodes import Const, Let, Node, Repeat, Rerolls, Var
from boxcars.tree.program import Given
from boxcars.tree.values import Number

_MOST_MISSING = 20


class Scopes:
    params: Mapping[str, Given]

    def __init__(self, context: Context, script: Script, guesses: dict[Key, Needs]) -> None:
        self.context, self.script = context, script
        self.notes = Notes(context, script)
        self.rules = Rules(context, self._rule_body, guesses)
        self.names: dict[str, tuple[int, Meaning]] = {}
        """The program's own, each with the place where it is defined."""
        self.missing: dict[str, Name] = {}
        self._locals: Mapping[str, Meaning] = {}
        self._horizon = len(context.source.text)
        """Names that are defined from here on are out of sight."""
        self._numerals: dict[Number, Meaning] = {}
        self._serials = count()

    def outside(self, name: Name) -> Meaning | None:
        """The meaning of a parameter."""
        raise NotImplementedError

    def lower(self, root: Part) -> None:
        """Give a meaning to each expression in a part."""
        parts = syntax.expressions(root, into_blocks=False)
        rules = {x.args[1] for x in parts if _is_best_rerolls(x) and isinstance(x, Call)}
        for expr in parts:
            if type(expr) is syntax.Numeral or expr in rules:
                self.context.meanings[expr] = self.numeral(getattr(expr, "value", 0))
                continue
            self.context.budget.tick()
            try:
                self.context.meanings[expr] = self._meaning_of(expr)
            except DiceError as error:
                self.check_names()
                raise error.at(self.context.source.span(expr.start, expr.end)) from None
            self.notes.consider(expr)

    def numeral(self, value: Number) -> Meaning:
        if value not in self._numerals:
            self.context.has_fractions |= value.denominator > 1
            self._numerals[value] = Meaning(Const(value))
        return self._numerals[value]

    def check_names(self) -> None:
        """Ask for all the missing values at once."""
        if not self.missing:
            return
        source, names = self.context.source, list(self.missing)[:_MOST_MISSING]
        first = self.missing[names[0]]
        written = [repr(source.quote(self.missing[name])) for name in names]
        message = f"the name {written[0]} has no value"
        if names[1:]:
            message = f"the names {words.listed(written)} have no values"
        is_from_sheet = written[0].startswith("'@")
        names_seen = (*self.names, *self._locals, *self.notes.definitions, *self.params)
        known = [name for name in dict.fromkeys(names_seen) if name not in self.missing]
        hint = Advice(
            None if is_from_sheet else advice.nearest(source, first, known),
            None if is_from_sheet else f"define it first, as in {source.quote(first)} = 2",
            Set(
                "give it a value with {}" if not names[1:] else "give them values with {}",
                "params",
                {name[:200]: 2 for name in names},
            ),
        )
        if names[0] in self.notes.definitions:
            message = f"the name {written[0]} is used before it is defined"
            raise self.context.refusal(first, message, "move its definition up")
        raise self.context.refusal(first, message, advice.UNKNOWN_NAMES.get(names[0], hint))

    def _meaning_of(self, expr: Expr) -> Meaning:
        match expr:
            case Name():
                return self._look_up(expr)
            case Block():
                return self._block(expr)
            case Call(function=name, is_rule=True):
                args = [self.context.meanings[arg] for arg in expr.args]
                return self.rules.call(self.script.rules[name], args, expr)
            case Call(function="best_rerolls"):
                return self._best_rerolls(expr)
        return meaning_of(expr, self.context)

    def _look_up(self, expr: Name) -> Meaning:
        if expr.name in self._locals:
            return self._locals[expr.name]
        place, meaning = self.names.get(expr.name, (0, None))
        if meaning and place < self._horizon:
            if not meaning.die:
                return meaning
            origin = structs.replace(self.context.origin(expr), role=display.TERM)
            node = meaning.die.node
            node = (
                Repeat(ONE, node, origin=origin) if node.origin.role else node.with_origin(origin)
            )
            return Meaning(node, node, meaning.yes_no, die=meaning.die)
        if meaning := self.outside(expr):
            return meaning
        if expr.name in self.script.rules:
            message = f"{self.context.source.quote(expr)!r} is a rule, so it needs brackets"
            raise self.context.refusal(expr, message, f"call it, as in {expr.name[:60]}(...)")
        self.missing.setdefault(expr.name, expr)
        return Meaning(ONE, ONE)

    def _block(self, block: Block) -> Meaning:
        outer, bindings = self._locals, list[Binding]()
        self._locals = own = dict(outer)
        for place, definition in enumerate(block.definitions):
            name = definition.name
            if any(name.name == earlier.name.name for earlier in block.definitions[:place]):
                raise self.defined_twice(name)
            self.lower(definition.value)
            value = self.context.meanings[definition.value]
            bindings.append(Binding(f"{name.name}#{name.start}", value))
            own[name.name] = bindings[-1].used(self.context.origin(name))
        self.lower(block.result)
        self._locals, result = outer, self.context.meanings[block.result]

        def closed(node: Node) -> Node:
            for binding in reversed(bindings):
                node = bound(binding.rolls(node.facts.free), node)
            return node

        total = closed(result.total)
        pool = total if result.pool is result.total else result.pool and closed(result.pool)
        return structs.replace(result, total=total, pool=pool, die=None)

    def defined_twice(self, name: Name) -> DiceError:
        message = f"the name {self.context.source.quote(name)!r} is defined twice"
        return self.context.refusal(name, message, "to compare, write ==")

    def _rule_body(self, rule: Rule, parameters: dict[str, Meaning]) -> Meaning:
        context = self.context
        outer = self._locals, self._horizon, context.meanings
        self._locals, self._horizon, context.meanings = parameters, rule.start, {}
        self.lower(rule.body)
        body = context.meanings[rule.body]
        self._locals, self._horizon, context.meanings = outer
        return body

    def _best_rerolls(self, call: Call) -> Meaning:
        context, (term, name, *sizes) = self.context, call.args
        hint = FUNCTIONS[call.function].hint
        if not isinstance(term, syntax.Dice) or term.modifiers:
            raise context.refusal(term, "best_rerolls needs one dice term with no modifiers", hint)
        rule = self.script.rules.get(name.name) if isinstance(name, Name) else None
        if rule is None or len(rule.parameters) != 1:
            hint = f"define one, as in score(p) = largest_set(p); {hint}"
            raise context.refusal(name, "best_rerolls needs the name of a rule of one pool", hint)
        roll = Var(f"<roll {next(self._serials)}>")
        score = self.rules.call(rule, [context.pool(roll, term)], name)
        pool, sides = context.dice(term), []
        while isinstance(pool, Let) and pool.name.startswith("<number"):
            sides.append((pool.name, pool.value))
            pool = pool.body
        is_single = context.meanings[term].total is context.meanings[term].pool
        count, die = (
            (pool.count, pool.body) if isinstance(pool, Repeat) and not is_single else (ONE, pool)
        )
        times, most = context.total(sizes[0]), context.total(sizes[1]) if sizes[1:] else None
        origin = structs.replace(context.origin(call), role=display.CALL)
        node = Rerolls(roll.name, count, times, most, die, score.total, origin=origin)
        return Meaning(bound(sides, node), yes_no=score.yes_no)


def _is_best_rerolls(expr: Expr) -> bool:
    return isinstance(expr, Call) and expr.function == "best_rerolls" and not expr.is_rule
