"""An error as data: what kind, what went wrong, where, and what to try."""

from __future__ import annotations

from typing import Any, Literal, NamedTuple, Self

Kind = Literal["syntax", "value", "limit", "usage", "internal"]
StoppedBy = Literal["interrupt", "limit", "workers"]
"""Why an answer is partial."""


class Span(NamedTuple):
    """A stretch of program text, in code points; `end` is not included."""

    start: int
    end: int


class Fix(NamedTuple):
    """An edit to offer: `change` holds the fields of the question to replace."""

    label: str
    change: dict[str, Any]


class DiceError(Exception):
    """A refusal, with its `kind`, `message` and `hint`, and its `line` and `column` if known."""

    def __init__(
        self,
        kind: Kind,
        message: str,
        hint: str | None = None,
        span: Span | None = None,
        source: str | None = None,
        field: str | None = None,
    ) -> None:
        super().__init__(message)
        self.kind: Kind = kind
        self.message = message
        self.hint = hint
        self.span = span
        self.source = source
        self.field = field
        """The parameter at fault, as a path such as `then.1.skill`."""
        self.fixes: list[Fix] = []
        self._in_build: tuple[str, str] | None = None
        """The build that the message opens with, and the rest of the message."""

    def at(self, span: Span | None = None, source: str | None = None) -> Self:
        """Say where the error arose, unless something closer to its cause already has."""
        self.span = self.span or span
        self.source = self.source or source
        return self

    @property
    def line(self) -> int | None:
        before = self._text_before()
        return None if before is None else before.count("\n") + 1

    @property
    def column(self) -> int | None:
        before = self._text_before()
        return None if before is None else len(before) - before.rfind("\n")

    def _text_before(self) -> str | None:
        if self.span is None or self.source is None:
            return None
        return self.source[: self.span.start]

    def __str__(self) -> str:
        return f"{self.message} ({self.hint})" if self.hint not in (None, "") else self.message

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.kind, self.message, self.hint, self.span, self.source), vars(self)
