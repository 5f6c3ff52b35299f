"""A refusal, as JSON and as it appears in a terminal."""

from __future__ import annotations

from typing import Any

from boxcars.errors import DiceError
from boxcars.report.style import Style, columns, harmless, shortened

_CONTEXT = 36
"""Characters of a long line that are shown on each side of the place."""

_LONGEST_MESSAGE = 2000


def error_data(error: DiceError) -> dict[str, Any]:
    """The answer that stands for a refusal in JSON."""
    fields = {"kind": error.kind, "message": error.message, "hint": error.hint}
    position = {"line": error.line, "column": error.column} if error.line else {}
    return {"error": fields | position}


def error_text(error: DiceError, style: Style | None = None) -> str:
    """The message, its place in the program, and the hint.

    >>> from boxcars.errors import Span
    >>> print(error_text(DiceError("value", "no sides", "try d6", Span(2, 3), "2d0 + 3")))
    error: no sides
      2d0 + 3
        ^
    help: try d6
    """
    style = style or Style()
    lines = [f"{style.paint('error:', 'red')} {_safe(error.message)}", *_place(error, style)]
    if error.hint:
        lines.append(f"{style.paint('help:', 'cyan')} {_safe(error.hint)}")
    return style.encodable("\n".join(lines))


def _safe(message: str) -> str:
    return harmless(shortened(message, _LONGEST_MESSAGE))


def _place(error: DiceError, style: Style) -> list[str]:
    if error.span is None or not error.source:
        return []
    start, end = error.span
    before = error.source[:start].rpartition("\n")[2]
    rest = error.source[start:].partition("\n")[0].rstrip("\r")
    if len(before) + len(rest) > 2 * _CONTEXT:
        before = before if len(before) <= _CONTEXT else "..." + before[-_CONTEXT:]
        rest = rest if len(rest) <= _CONTEXT else rest[:_CONTEXT] + "..."
    margin = f"  line {error.line}: " if "\n" in error.source.rstrip() else "  "

    def shown(text: str) -> str:
        return style.encodable(harmless(text))

    carets = "^" * max(columns(shown(rest[: end - start])), 1)
    indent = " " * columns(margin + shown(before))
    return [margin + shown(before + rest), indent + style.paint(carets, "red")]
