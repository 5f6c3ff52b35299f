"""An answer at Python's prompt or in a notebook, where advice cannot name command-line options."""

from __future__ import annotations

from boxcars.errors import DiceError
from boxcars.report.answer import Answer
from boxcars.report.blocks import Block, Paragraph, Section
from boxcars.report.layout import blocks
from boxcars.report.style import Style
from boxcars.report.terminal import draw

_ADVICE = {
    "add --output and its name": "print its odds from .outputs",
    "pick one with --output, or use --format csv": "pick one from .outputs, or use .to_csv()",
    "--format csv lists everything": "dict(odds) lists everything",
}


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
    sections = blocks(answer, "exactly", answer.fractions)
    return [[_reworded(block) for block in section] for section in sections]


def _reworded(block: Block) -> Block:
    if not isinstance(block, Paragraph) or block.role != "aside":
        return block
    text = block.text
    for options, python in _ADVICE.items():
        text = text.replace(options, python)
    return Paragraph(text, "aside")
