"""An answer at Python's prompt or in a notebook."""

from __future__ import annotations

from boxcars.advice import PYTHON
from boxcars.errors import DiceError
from boxcars.report.answer import Answer
from boxcars.report.blocks import Section
from boxcars.report.layout import blocks
from boxcars.report.style import Style
from boxcars.report.terminal import draw


def prompt_text(answer: Answer) -> str:
    style = Style()
    return style.encodable(draw(_sections(answer), style))


def notebook_html(answer: Answer) -> str:
    """The tables, with a chart below the opening if there is one to draw."""
    from base64 import b64encode

    from boxcars.report.markup import html

    sections = _sections(answer)
    if all(result.yes_no for result in answer.outputs) and not answer.sweep:
        return html(sections)
    try:
        chart = answer.plot()
        chart.spec.pop("title", None)
        svg = b64encode(chart._picture(".svg").encode()).decode()
    except DiceError:
        return html(sections)
    image = f'<img alt="A chart of the table below" src="data:image/svg+xml;base64,{svg}">'
    opening = 1 if answer.summary else 0
    tables = f'<div style="max-height:30em;overflow:auto">{html(sections[opening:])}</div>'
    return f"{html(sections[:opening])}{image}{tables}"


def _sections(answer: Answer) -> list[Section]:
    return blocks(answer, "exactly", answer.fractions, PYTHON)
