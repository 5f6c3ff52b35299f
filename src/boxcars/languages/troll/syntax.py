"""A Troll program as it was written."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from msgspec import Struct

from boxcars.errors import Span

FILTERS = {"=": "==", "=/=": "!=", "<": "<", ">": ">", "<=": "<=", ">=": ">="}
"""Each comparison, and the name of its operator in the tree."""

BINDERS = (":=", "foreach", "repeat while", "repeat until", "accumulate while", "accumulate until")
"""The forms whose second part sees the name in `word`."""


class Form(Struct, frozen=True, eq=False):
    """An expression.

    `kind` is its operator, first keyword or opening bracket, or else "number", "name" or "string".
    Prefix `-` is "negate". `d`, `z` and `'` have one part as a prefix and two as an infix.
    """

    kind: str
    span: Span
    parts: tuple[Form, ...] = ()
    word: str = ""
    """The literal's text, or the name that it uses, binds or calls."""

    def unbracketed(self) -> Form:
        form = self
        while form.kind == "(":
            form = form.parts[0]
        return form


class Definition(Struct, frozen=True):
    parameters: tuple[str, ...]
    body: Form


class Compositional(Struct, frozen=True):
    """Its two operations are functions too: one of an element, and one of two results."""

    zero: Form
    each: Definition
    join: Definition


class Syntax(Struct, frozen=True):
    text: str
    main: Form
    functions: dict[str, Definition | Compositional]


def free_names(form: Form) -> Iterator[str]:
    """The names that it uses with neither a binding nor a default."""
    bound: Counter[str] = Counter()
    pending: list[Form | tuple[str, int]] = [form]
    while pending:
        match pending.pop():
            case (name, change):
                bound[name] += change
            case Form("name", word=name) if not bound[name]:
                yield name
            case Form(kind, _, (value, body), name) if kind in BINDERS:
                pending += (name, -1), body, (name, 1), value
            case Form(parts=parts):
                pending += parts
