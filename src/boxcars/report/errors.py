"""A refusal, as JSON and as it appears in a terminal."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

from boxcars.advice import BATCH, COMMAND, FrontEnd, worded
from boxcars.errors import DiceError, Fix
from boxcars.report.style import Style, columns, harmless, shortened

_CONTEXT = 36
"""Characters of a long line that are shown on each side of the place."""

_LONGEST_MESSAGE = 2000


def error_data(error: DiceError, front_end: FrontEnd = BATCH) -> dict[str, Any]:
    """The answer that stands for a refusal in JSON."""
    message, hint = worded(error.message, front_end), worded(error.hint or "", front_end)
    fields = {"kind": error.kind, "message": message, "hint": hint or None}
    position = {"line": error.line, "column": error.column} if error.line else {}
    at_fault = {"field": error.field} if error.field else {}
    return {"error": fields | position | at_fault | fixes_data(error.fixes)}


def fixes_data(fixes: Sequence[Fix]) -> dict[str, Any]:
    """The optional field `fixes`, of a refusal or an answer."""
    return {"fixes": [fix._asdict() for fix in fixes]} if fixes else {}


def corrected(fixes: Sequence[Fix]) -> Iterator[tuple[Fix, str]]:
    """The fixes that rewrite the program, each with the text to show."""
    for fix in fixes:
        if (program := fix.change.get("program")) and fix.change.keys() == {"program"}:
            yield fix, shortened(program.strip(), _LONGEST_MESSAGE)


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
    if hint := worded(error.hint or "", COMMAND):
        lines.append(f"{style.paint('help:', 'cyan')} {_safe(hint)}")
    for _, text in corrected(error.fixes):
        lines.append(
            style.paint("try:", "cyan") + " " + "\n     ".join(map(_safe, text.split("\n")))
        )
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
