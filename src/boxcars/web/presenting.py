"""An answer as the page shows it. All wording is done here, so that it matches the terminal's."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain

import msgspec

from boxcars.advice import PAGE, Set, remedies, worded
from boxcars.core.budget import Budget
from boxcars.errors import DiceError
from boxcars.languages.loading import Loader
from boxcars.questions.axes import axis
from boxcars.questions.builds import builds_of, subject
from boxcars.questions.question import Question
from boxcars.report import chart, layout, phrases
from boxcars.report.answer import Answer, Result
from boxcars.report.blocks import Block, Paragraph, Table
from boxcars.report.chart.odds import MOST_LINES, chief_output
from boxcars.report.chart.parts import Json, in_words
from boxcars.report.errors import error_data, fixes_data
from boxcars.report.figures import figures
from boxcars.report.odds_tables import statistics
from boxcars.report.outcomes import as_typed
from boxcars.report.summary_tables import builds_compared, in_brief

_MOST_TILES = 12
_MOST_READINGS = 12
_MOST_CELLS = 4000


def page(answer: Answer, view: str, output: str | None) -> Json:
    """A calculator's outputs measure different things, so only the chosen `output` is charted."""
    amounts = [result for result in answer.outputs if not result.yes_no]
    labels = list(dict.fromkeys(result.label for result in amounts))
    chosen = chief_output(answer.outputs, answer.main_output)
    if chosen and output in labels:
        chosen = output
    charted = [result for result in amounts if chosen in (None, result.label)]
    views = _views(charted)
    view = view if view in views else views[0]
    drawn = _narrowed(answer, charted or answer.outputs, chosen)
    shapes = (result.odds for result in drawn.outputs)
    has_chart = bool(answer.sweep) or any(map(figures, shapes) if view == "summary" else shapes)
    blocks = [*_overview(answer), *_tables(answer, charted, view, chosen), *_caveats(answer)]
    return {
        "summary": answer.summary,
        "notes": [worded(note, PAGE) for note in answer.notes if not _is_echo(note)],
        **fixes_data(answer.fixes),
        "readings": [] if answer.main_output else _readings(answer),
        "tiles": [*_chance_tiles(answer), *_statistics_tiles(charted, chosen)],
        "outputs": labels if chosen else [],
        "output": answer.sweep.series[0].measure if answer.sweep else chosen,
        "views": views,
        "view": view,
        "chart": chart.spec(drawn, view) if has_chart else None,
        "blocks": msgspec.to_builtins(blocks),
        "working": answer.working or [],
        "has_working": not (answer.sweep or answer.seed is not None),
    }


def controls(question: Question, answer: Answer, budget: Budget) -> Json:
    """What the sliders and the sweep can work with in the build being edited, which is the last."""
    settings, language, labels = answer.settings, answer.language, []
    if question.builds or question.sweep:  # the answer has only what all its parts share
        point = {name: axis(name, values).values[-1] for name, values in question.sweep.items()}
        with suppress(DiceError):  # a sweep may have gaps
            last = subject(question, Loader(budget), builds_of(question)[-1], point)
            settings, language, labels = last.settings, last.language, last.labels
    values = {} if question.game else {name: as_typed(x) for name, x in settings.items()}
    return {"parameters": values, "language": language, "measures": labels}


def problem(error: DiceError) -> Json:
    """A refusal, with its place in the text and what the page can offer to do about it."""
    found = error_data(error, PAGE)["error"]
    settings = {each.setting: each.value for each in remedies(error.hint, Set)}
    found["can_simulate"] = "simulate" in settings or "simulate_game" in settings
    if error.span and error.source is not None:
        found |= {"span": list(error.span), "source": error.source}
    if missing := settings.get("params"):
        found["missing"] = next(iter(missing))
    return {"error": found}


def _views(charted: Sequence[Result]) -> list[str]:
    """The views that would show something of their own, the usual one first."""
    if len(charted) > MOST_LINES:
        return ["summary", "transposed"]
    has_numbers = any(figures(result.odds) for result in charted)
    views = ["exactly", *(["at-least", "at-most"] if has_numbers else [])]
    if len(charted) > 1:
        views += ["summary", "transposed"] if has_numbers else ["transposed"]
    return views


def _is_echo(note: str) -> bool:
    """The page names a build by what sets it apart, and "ap=1 has ap=1." tells nobody anything."""
    build, _, settings = note.partition(" has ")
    return f"{build}.".replace(" ", "") == settings.replace(" ", "")


def _narrowed(answer: Answer, results: Sequence[Result], main: str | None = None) -> Answer:
    """These results, or the sweep, with none of the words that the page shows elsewhere."""
    return Answer(
        None,
        "",
        outputs=results,
        seed=answer.seed,
        sweep=answer.sweep,
        solutions=answer.solutions,
        main_output=main,
    )


def _readings(answer: Answer) -> list[tuple[str, str]]:
    """Troll and AnyDice give the source as its own reading, which the editor already shows."""
    results = answer.outputs
    if answer.language != "notation" or len(results) > _MOST_READINGS:
        return []
    if len({result.reading for result in results}) == 1:
        results = results[:1]
    names = phrases.names(results) if len(results) > 1 else ["Read as"] * len(results)
    pairs = zip(names, results, strict=True)
    return [(name, phrases.brief(one.reading, 400)) for name, one in pairs if one.reading != name]


def _chance_tiles(answer: Answer) -> Iterator[Json]:
    chances = [result for result in answer.outputs if result.yes_no]
    if len(chances) > _MOST_TILES or _compares_builds(answer):
        return
    for name, result in phrases.named(chances):
        figure, _, aside = phrases.chance_of_yes(result.odds).partition(" (")
        name = in_words(name) if answer.main_output else name
        aside = re.sub(r"^\d+/\d{6,},? ?", "", aside[:-1])  # a long fraction is no help at a glance
        yield {"name": name, "figure": figure, "aside": aside, "is_chance": True}


def _statistics_tiles(charted: Sequence[Result], label: str | None) -> Iterator[Json]:
    if len(charted) != 1:
        return
    odds = charted[0].odds
    mean, spread, mean_deviation, median, extent = statistics(odds)
    if not mean:
        return
    interval = f"95% interval {phrases.mean_interval(odds)}" if odds.samples else None
    yield {"name": in_words(f"mean {label or ''}".strip()), "figure": mean, "aside": interval}
    yield {"name": "Spread", "figure": spread, "aside": f"mean deviation {mean_deviation}"}
    yield {"name": "Median", "figure": median}
    if not label:  # a calculator's chances need the room
        yield {"name": "Range", "figure": extent}


def _overview(answer: Answer) -> list[Block]:
    """A row for each output or build that the tiles do not cover."""
    if answer.main_output and _compares_builds(answer):
        by_build = builds_compared(answer.outputs, answer.main_output)
        header, *rows = zip(by_build.header, *by_build.rows, strict=True)
        return [Table(header, [(in_words(name), *cells) for name, *cells in rows])]
    kinds = Counter(result.yes_no for result in answer.outputs)
    listed = [
        (in_words(name) if answer.main_output else name, result)
        for name, result in phrases.named(answer.outputs)
        if kinds[result.yes_no] > (_MOST_TILES if result.yes_no else 1)
    ]
    return [block for section in in_brief(listed) for block in section]


def _tables(
    answer: Answer, charted: Sequence[Result], view: str, label: str | None
) -> Iterator[Block]:
    """The terminal's tables. Its plain paragraphs hold statistics, which are shown further up."""
    if view == "summary":
        return
    if label:
        yield Paragraph(in_words(label), "heading")
    for block in chain(*layout.body(_narrowed(answer, charted), view)):
        if isinstance(block, Table):
            yield from _within_reason(block)
        elif isinstance(block, Paragraph) and block.role != "plain":
            yield layout.in_words_of(PAGE, block)


def _caveats(answer: Answer) -> Iterator[Block]:
    """How far the figures can be trusted: what the terminal says below a summary."""
    for block in chain(*layout.blocks(_narrowed(answer, answer.outputs), "summary", False, PAGE)):
        if isinstance(block, Paragraph) and block.role not in ("lead", "heading"):
            yield block


def _within_reason(table: Table) -> Iterator[Block]:
    """A sweep may have more rows than a browser can lay out between two keystrokes."""
    most = max(_MOST_CELLS // max(len(table.header), 1), 1)
    yield Table(table.header, table.rows[:most], bars=table.bars[:most])
    if len(table.rows) > most:
        text = f"These are the first {most:,} rows of {len(table.rows):,}. The CSV lists them all."
        yield Paragraph(text, "aside")


def _compares_builds(answer: Answer) -> bool:
    return bool(answer.main_output) and len({result.build for result in answer.outputs}) > 1
