"""Rules as functions of the tree.

A function sees only its parameters, so the named rolls that a rule uses are passed to it too.
A rule is lowered once for each way that its arguments may be pools. A rule that calls itself is
used before its needs are known: they are guessed, and a wrong guess lowers the program again.
"""

from __future__ import annotations

from collections.abc import Callable

from msgspec import Struct, structs

from boxcars.host import on_deep_stack
from boxcars.languages.notation.bindings import Binding, bound
from boxcars.languages.notation.context import Context, Meaning
from boxcars.languages.notation.syntax import Part, Rule
from boxcars.tree import display
from boxcars.tree.nodes import NOWHERE, Call, Function, Node, Var

Key = tuple[object, ...]
"""A rule's name, and the shape of each argument."""


class Needs(Struct, frozen=True):
    """The variables that a body uses for its total, and for its dice unless it gives a number."""

    total: frozenset[str] = frozenset()
    pool: frozenset[str] | None = frozenset()

    def joined(self, other: Needs) -> Needs:
        pool = None if self.pool is None or other.pool is None else self.pool | other.pool
        return Needs(self.total | other.total, pool)


class _Lowered:
    def __init__(self, rule: Rule, args: list[Meaning], needs: Needs) -> None:
        variables = (f"{name}#{rule.start}" for name in rule.parameters)
        self.parameters = list(map(Binding, variables, args))
        self.needs, self.is_guessed = needs, False
        self.total, self.pool = Function(rule.name.name, ()), Function(rule.name.name, ())
        self.body: Meaning | None = None

    def passed(self, args: list[Meaning], needed: frozenset[str]) -> dict[str, Node]:
        own = [
            structs.replace(each, value=x) for each, x in zip(self.parameters, args, strict=True)
        ]
        outside = needed.difference(*((each.variable, each.dice) for each in own))
        return dict(each.rolls(needed)[0] for each in own) | {x: Var(x) for x in sorted(outside)}

    def finish(self, function: Function, body: Node, needed: frozenset[str]) -> None:
        function.parameters = tuple(self.passed([x.value for x in self.parameters], needed))
        function.body = bound([x for each in self.parameters for x in each.alias(needed)], body)


class Rules:
    def __init__(
        self,
        context: Context,
        lower_body: Callable[[Rule, dict[str, Meaning]], Meaning],
        guesses: dict[Key, Needs],
    ) -> None:
        self._context, self._lower_body, self._guesses = context, lower_body, guesses
        self._lowered: dict[Key, _Lowered] = {}
        self.has_guessed_wrong = False

    def call(self, rule: Rule, args: list[Meaning], call: Part) -> Meaning:
        if len(args) != len(rule.parameters):
            wanted = f"{len(rule.parameters)} argument{'s' * (len(rule.parameters) != 1)}"
            message = f"the rule {rule.name.name[:60]!r} takes {wanted}, not {len(args)}"
            raise self._context.refusal(call, message)
        shapes = [(x.yes_no, x.pool and (x.pool is x.total, x.is_one_total)) for x in args]
        key = (rule.name.name, *shapes)
        lowered = self._lowered.get(key) or on_deep_stack(lambda: self._lower(key, rule, args))
        lowered.is_guessed |= lowered.body is None
        origin = structs.replace(self._context.origin(call), role=display.CALL)

        def called(function: Function, needed: frozenset[str]) -> Node:
            return Call(function, tuple(lowered.passed(args, needed).values()), origin=origin)

        total, needs = called(lowered.total, lowered.needs.total), lowered.needs
        pool = None if needs.pool is None else called(lowered.pool, needs.pool)
        if (body := lowered.body) is None:
            return Meaning(total, pool, is_one_total=True)
        pool = total if body.pool is body.total else pool
        return Meaning(total, pool, body.yes_no, is_one_total=body.is_one_total)

    def _lower(self, key: Key, rule: Rule, args: list[Meaning]) -> _Lowered:
        lowered = self._lowered[key] = _Lowered(rule, args, self._guesses.get(key, Needs()))
        names = zip(rule.parameters, lowered.parameters, strict=True)
        body = self._lower_body(rule, {name: each.used(NOWHERE) for name, each in names})
        needs = lowered.needs.joined(
            Needs(body.total.facts.free, body.pool.facts.free if body.pool else None)
        )
        if lowered.is_guessed and needs != lowered.needs:
            self._guesses[key], self.has_guessed_wrong = needs, True
        lowered.needs, lowered.body = needs, body
        lowered.finish(lowered.total, body.total, needs.total)
        if body.pool and needs.pool is not None:
            lowered.finish(lowered.pool, body.pool, needs.pool)
        return lowered
