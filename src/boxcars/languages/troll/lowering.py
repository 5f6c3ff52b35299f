"""From Troll's syntax to the tree: names, loops and functions."""

from __future__ import annotations

from collections.abc import Callable, Mapping

from boxcars.core.budget import Budget
from boxcars.errors import DiceError, Span
from boxcars.host import on_deep_stack
from boxcars.languages.repairs import misspelt
from boxcars.languages.troll import advice, boxes
from boxcars.languages.troll.operations import Lowered, Operations, union
from boxcars.languages.troll.syntax import BINDERS, Compositional, Definition, Form, Syntax
from boxcars.languages.troll.tokens import KEYWORDS
from boxcars.tree import operators as ops
from boxcars.tree.build import op
from boxcars.tree.nodes import (
    Accumulate,
    Call,
    Const,
    Each,
    Fail,
    Function,
    If,
    Let,
    Node,
    Origin,
    Reduce,
    Retry,
    Var,
)
from boxcars.tree.program import Output, Program, Wanted
from boxcars.tree.values import AGAIN, EMPTY, Number

_MOST_NOTES = 5


def lower(syntax: Syntax, params: Mapping[str, Number], budget: Budget, wanted: Wanted) -> Program:
    lowering = on_deep_stack(lambda: _Lowering(syntax, params, budget))
    node = on_deep_stack(lambda: lowering.lower(syntax.main)).node
    label = lowering.adviser.quote(syntax.main.span) or "result"
    return Program(
        "troll",
        (Output(label, node, reading=label),),
        parameters=lowering.used,
        notes=tuple(dict.fromkeys(lowering.notes))[:_MOST_NOTES],
        show=boxes.show,
    )


class _Lowering(Operations):
    """Lowers the declarations as it is made, and is then ready for the main expression."""

    def __init__(self, syntax: Syntax, params: Mapping[str, Number], budget: Budget) -> None:
        super().__init__(advice.Adviser(syntax.text))
        self.budget = budget
        self.used: dict[str, Number] = {}
        self.scope: dict[str, Lowered | None] = {}
        self.outside: Mapping[str, Number] | None = None
        """The outside variables, which only the main expression sees."""
        self.functions = {
            name: Function(name, found.parameters if isinstance(found, Definition) else ("pool",))
            for name, found in syntax.functions.items()
        }
        self.summaries: dict[str, Callable[[Node, Origin], Node]] = {}
        """The compositional functions. Written out at each call, they leave its pool unrolled."""
        for name, found in syntax.functions.items():
            if isinstance(found, Compositional):
                self.summaries[name] = self.summary(name, found)
                self.functions[name].body = self.summaries[name](Var("pool"), Origin())
        for name, found in syntax.functions.items():
            if isinstance(found, Definition):
                self.functions[name].body = self.body(found)
        self.scope, self.outside = {}, params

    def body(self, definition: Definition) -> Node:
        self.scope = {name: Lowered(Var(name)) for name in definition.parameters}
        return self.lower(definition.body).node

    def summary(self, name: str, declared: Compositional) -> Callable[[Node, Origin], Node]:
        zero = self.body(Definition((), declared.zero))
        each, join = (Function(name, part.parameters) for part in (declared.each, declared.join))
        each.body, join.body = self.body(declared.each), self.body(declared.join)
        [element] = each.parameters
        match declared.join.body.kind, zero:
            case "+", Const(0):
                worth = op(ops.NUMBER, each.body, origin=Origin(declared.each.body.span))
                return lambda pool, origin: op(ops.SUM, Each(element, pool, worth), origin=origin)
            case "U", Const(value) if value == EMPTY:
                return lambda pool, origin: Each(element, pool, each.body, origin=origin)
        return lambda pool, origin: Reduce(pool, zero, each, join, origin=origin)

    def lower(self, form: Form) -> Lowered:
        self.budget.tick()
        if numeral := self.numeral(form):
            return numeral
        origin = Origin(form.span, phrase=self.adviser.quote(form.span))
        if form.kind in BINDERS:
            return self.binder(form, origin)
        if form.kind in ("name", "~"):
            return self.name(form, origin)
        if form.kind in ("+", "-", "*"):
            return self.arithmetic(form, origin)
        if form.kind in ("U", *boxes.JOINS):
            return self.series(form, origin)
        parts = [self.lower(part) for part in form.parts]
        return (self.call if form.kind == "call" else self.apply)(form, parts, origin)

    # Names

    def name(self, form: Form, origin: Origin) -> Lowered:
        name = form.word
        if known := self.scope.get(name):
            return known
        if self.outside and name in self.outside:
            self.used[name] = value = self.outside[name]
            if not isinstance(value, int):
                message = f"Troll has only whole numbers, but {name} is {value}"
                raise DiceError("value", message, span=form.span)
            return Lowered(Const(value, origin=origin), is_number=True)
        if form.kind == "name":
            hint = advice.unknown_name(name, in_function=self.outside is None)
            names = [bound for bound, value in self.scope.items() if value and len(bound) > 2]
            hint = misspelt(self.adviser.text, form.span, [*names, *KEYWORDS]) or hint
            return _failure(f"'{name}' has no value here", form, hint)
        default = self.lower(form.parts[0])
        if self.outside is not None and default.is_number and isinstance(default.node, Const):
            self.used.setdefault(name, default.node.value)
        return default

    def binder(self, form: Form, origin: Origin) -> Lowered:
        name = form.word
        value = self.lower(form.parts[0])
        is_inlined = form.kind == ":=" and isinstance(value.node, Const)
        bound = Lowered(Var(name), is_number=value.is_number or form.kind == "foreach")
        hidden, self.scope[name] = self.scope.get(name), value if is_inlined else bound
        body = self.lower(form.parts[1])
        self.scope[name] = hidden

        if is_inlined:
            return body
        if form.kind == ":=":
            size = body.size and Let(name, value.node, body.size, origin=origin)
            return Lowered(Let(name, value.node, body.node, origin=origin), body.is_number, size)
        if form.kind == "foreach":
            return Lowered(Each(name, value.node, body.node, origin=origin))
        return self.loop(form, value, body, origin)

    def loop(self, form: Form, value: Lowered, test: Lowered, origin: Origin) -> Lowered:
        keyword, ending = form.kind.split()
        again = self.test(form.parts[1], test)
        if ending == "until":
            again = op(ops.NOT, again)
        if test.is_number:
            origin = Origin(origin.span, phrase=origin.phrase, hint=advice.ONLY_EMPTY_IS_FALSE)
        if keyword == "accumulate":
            return Lowered(Accumulate(form.word, value.node, again, origin=origin))
        attempt = Let(form.word, value.node, If(again, Const(AGAIN), Var(form.word)))
        return Lowered(Retry(attempt, origin=origin), value.is_number)

    def call(self, form: Form, parts: list[Lowered], origin: Origin) -> Lowered:
        name, args = form.word, tuple(part.node for part in parts)
        if name not in self.functions:
            start = self.adviser.text.index(name, form.span.start)
            hint = misspelt(self.adviser.text, Span(start, start + len(name)), self.functions)
            declare = f"declare it with 'function {name}(x) = ...'"
            return _failure(f"there is no function called '{name}'", form, hint or declare)
        wanted = len(self.functions[name].parameters)
        if len(args) != wanted:
            plural = "" if wanted == 1 else "s"
            return _failure(f"'{name}' takes {wanted} argument{plural}, not {len(args)}", form)
        if name in self.summaries:
            return Lowered(self.summaries[name](args[0], origin))
        return Lowered(Call(self.functions[name], args, origin=origin))

    # Chains of one operator, which become one wide node

    def arithmetic(self, form: Form, origin: Origin) -> Lowered:
        family = ("*",) if form.kind == "*" else ("+", "-")
        links = [form]
        while links[-1].parts[0].kind in family:
            links.append(links[-1].parts[0])
        terms = [self.number(links[-1], 0, self.lower(links[-1].parts[0]))]
        for link in reversed(links):
            term = self.number(link, 1, self.lower(link.parts[1]))
            terms.append(op(ops.NEGATE, term) if link.kind == "-" else term)
            self.check_grouping(link)
        operator = ops.MULTIPLY if form.kind == "*" else ops.ADD
        return Lowered(op(operator, *terms, origin=origin), is_number=True)

    def series(self, form: Form, origin: Origin) -> Lowered:
        family = ("U",) if form.kind == "U" else boxes.JOINS
        signs, parts = [], []
        while form.kind in family:
            signs.append(form.kind)
            parts.append(self.lower(form.parts[0]))
            form = form.parts[1]
        parts.append(self.lower(form))
        if signs[0] == "U":
            return union(parts, origin)
        return Lowered(op(boxes.joining(signs), *(part.node for part in parts), origin=origin))


def _failure(message: str, form: Form, hint: str | None = None) -> Lowered:
    return Lowered(Fail(message, origin=Origin(form.span, hint=hint)))
