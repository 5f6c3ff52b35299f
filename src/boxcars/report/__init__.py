"""Answers as data, and their views: text, CSV, Markdown, JSON and charts."""

from __future__ import annotations

from typing import TYPE_CHECKING

from boxcars.errors import DiceError

if TYPE_CHECKING:
    from boxcars.core.budget import Budget
    from boxcars.report.answer import Answer
    from boxcars.report.style import Style

FORMATS = ("table", "json", "csv", "markdown")
VIEWS = ("exactly", "at-least", "at-most", "summary", "transposed")


def check_view(view: str) -> None:
    if view not in VIEWS:
        raise DiceError("usage", f"there is no view {view!r}", f"choose from {', '.join(VIEWS)}")


def render(
    answer: Answer,
    format: str = "table",  # noqa: A002
    view: str = "exactly",
    fractions: bool = False,
    style: Style | None = None,
    budget: Budget | None = None,
) -> str:
    """An answer as text, with no line feed at its end. It is refused past the `budget`."""
    from boxcars.report.style import Style

    check_view(view)
    style = style or Style()
    fractions = fractions or answer.fractions
    if format == "json":
        from boxcars.report.json_form import answer_data, encode

        return encode(answer_data(answer, fractions, budget), ascii_only=not style.unicode)
    if format == "csv":
        from boxcars.report.csv_form import csv_text

        return style.encodable(csv_text(answer, view, fractions, budget).removesuffix("\n"))

    from boxcars.report.costs import charge_table
    from boxcars.report.layout import blocks

    if budget:
        charge_table(answer, budget)
    if format == "markdown":
        from boxcars.report.markup import markdown

        return style.encodable(markdown(blocks(answer, view, fractions)))

    from boxcars.report.terminal import draw

    return style.encodable(draw(blocks(answer, view, fractions), style))
