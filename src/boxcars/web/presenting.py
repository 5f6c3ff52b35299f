"""An answer as the page shows it. All wording is done here, so that it matches the terminal's."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain

import msgspec
from msgspec.structs import replace

from boxcars.advice import PAGE
from boxcars.report import chart, layout, phrases
from boxcars.report.answer import Answer, Result
from boxcars.report.blocks import Block, Paragraph, Table
from boxcars.report.chart.odds import MOST_LINES, chief_output
from boxcars.report.chart.parts import Json, in_words
from boxcars.report.errors import fixes_data
from boxcars.report.figures import figures
from boxcars.report.odds_tables import statistics
from boxcars.report.summary_tables import builds_compared, in_brief
from boxcars.tree.values import Word, are_ranked

_MOST_TILES = 12
_MOST_READINGS = 12
_MOST_CELLS = 4000
_TOTAL_AT_A_GLANCE = 99_999


def page(answer: Answer, view: str, output: str | None, sweep_views: list[str]) -> Json:
    """A calculator's outputs measure different things, so only the chosen `output` is charted."""
    amounts = [result for result in answer.outputs if not result.yes_no]
    labels = list(dict.fromkeys(result.label for result in amounts))
    chosen = chief_output(answer.outputs, answer.main_output)
    if chosen and output in labels:
        chosen = output
    charted = [result for result in amounts if chosen in (None, result.label)]
    views = sweep_views or _views(charted)
    view = view if view in views else views[0]
    drawn = _narrowed(answer, charted or answer.outputs, chosen)
    shapes = (result.odds for result in drawn.outputs)
    has_chart = bool(answer.sweep) or any(map(figures, shapes) if view == "summary" else shapes)
    drawn.exhibits = answer.exhibits
    has_chart = has_chart or any(exhibit.panels() for exhibit in answer.exhibits)
    more = [block for each in answer.exhibits for block in chain(*each.sections())]
    blocks = [*more, *_overview(answer), *_tables(answer, charted, view, chosen), *_caveats(answer)]
    return {
        "summary": answer.summary,
        **fixes_data(answer.fixes),
        "readings": [] if answer.main_output else _readings(answer),
        "tiles": [
            *_solution_tiles(answer),
            *_chance_tiles(answer),
            *_statistics_tiles(charted, chosen),
        ],
        "outputs": labels if chosen else [],
        "output": chosen,
        "views": views,
        "view": view,
        "chart": chart.spec(drawn, view) if has_chart else None,
        "blocks": msgspec.to_builtins([layout.in_words_of(PAGE, block) for block in blocks]),
        "working": answer.working or [],
        "has_working": not (answer.sweep or answer.seed is not None or not answer.outputs),
    }


def _views(charted: Sequence[Result]) -> list[str]:
    """The views that would show something of their own, the usual one first."""
    if len(charted) > MOST_LINES:
        return ["summary", "transposed"]
    has_numbers = any(figures(result.odds) for result in charted)
    is_ordered = has_numbers or any(_is_ranked(result) for result in charted)
    views = ["exactly", *(["at-least", "at-most"] if is_ordered else [])]
    if len(charted) > 1:
        views += ["summary", "transposed"] if has_numbers else ["transposed"]
    return views


def _is_ranked(result: Result) -> bool:
    outcomes = result.odds.weights
    return isinstance(next(iter(outcomes), None), Word) and are_ranked(outcomes)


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


def _solution_tiles(answer: Answer) -> Iterator[Json]:
    """Where the measure reaches its goal and, if it falls again, where it last does."""
    for solution in answer.solutions[:_MOST_TILES] if answer.sweep else ():
        assert answer.sweep
        series = next(each for each in answer.sweep.series if each.build == solution.build)
        whose = f"{phrases.brief(solution.build)}: " if solution.build else ""
        for name, point in (("First", solution), ("Last", solution.boundary)):
            if solution.reached and point and point.value is not None:
                figure, aside = (
                    answer.sweep.axes[0].at(point.at),
                    phrases.measured(series, point.value),
                )
                yield {"name": f"{whose}{name} to reach", "figure": figure, "aside": aside}


def _chance_tiles(answer: Answer) -> Iterator[Json]:
    chances = [result for result in answer.outputs if result.yes_no]
    if len(chances) > _MOST_TILES or _compares_builds(answer):
        return
    for name, result in phrases.named(chances):
        figure, aside = phrases.yes_in_parts(result.odds, _TOTAL_AT_A_GLANCE)
        name = in_words(name) if answer.main_output else name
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
        if not result.sides and kinds[result.yes_no] > (_MOST_TILES if result.yes_no else 1)
    ]
    return [block for section in in_brief(listed) for block in section]


def _tables(
    answer: Answer, charted: Sequence[Result], view: str, label: str | None
) -> Iterator[Block]:
    """The terminal's tables. Its plain paragraphs hold statistics, which are shown further up."""
    if not answer.sweep and (view == "summary" or not charted):
        return
    if label:
        yield Paragraph(in_words(label), "heading")
    for block in chain(*layout.body(_narrowed(answer, charted), view)):
        if isinstance(block, Table):
            yield from _within_reason(block)
        elif isinstance(block, Paragraph) and block.role != "plain":
            yield block


def _caveats(answer: Answer) -> Iterator[Block]:
    """How far the figures can be trusted: what the terminal says below a summary."""
    for block in chain(*layout.blocks(_narrowed(answer, answer.outputs), "summary", False, PAGE)):
        if isinstance(block, Paragraph) and block.role not in ("lead", "heading"):
            yield block


def _within_reason(table: Table) -> Iterator[Block]:
    """A sweep may have more rows than a browser can lay out between two keystrokes."""
    most = max(_MOST_CELLS // max(len(table.header), 1), 1)
    totals = [row for row in table.footer if row[0] == "Total"]  # statistics are shown further up
    yield replace(table, rows=table.rows[:most], bars=table.bars[:most], footer=totals)
    if len(table.rows) > most:
        text = f"These are the first {most:,} rows of {len(table.rows):,}. The CSV lists them all."
        yield Paragraph(text, "aside")


def _compares_builds(answer: Answer) -> bool:
    return bool(answer.main_output) and len({result.build for result in answer.outputs}) > 1
