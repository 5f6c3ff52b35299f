"""An answer as the page shows it. All wording is done here, so that it matches the terminal's."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

import msgspec

from boxcars.core.budget import Budget
from boxcars.errors import DiceError
from boxcars.questions.axes import axis
from boxcars.questions.question import Question
from boxcars.questions.subject import builds_of, subject
from boxcars.report import chart, layout, phrases
from boxcars.report.answer import Answer, Result
from boxcars.report.blocks import Block, Paragraph, Table
from boxcars.report.errors import error_data
from boxcars.report.odds_tables import statistics
from boxcars.report.outcomes import as_typed
from boxcars.report.summary_tables import builds_compared, in_brief
from boxcars.web import advice

Json = dict[str, Any]

_MOST_TILES = 12
_MOST_READINGS = 12


def page(answer: Answer, view: str, output: str | None) -> Json:
    """A calculator's outputs measure different things, so only the chosen `output` is charted."""
    amounts = [result for result in answer.outputs if not result.yes_no]
    labels = list(dict.fromkeys(result.label for result in amounts))
    chosen = output if output in labels else _nearest_to_main(answer)
    chosen = chosen if answer.main_output else None
    charted = [result for result in amounts if chosen in (None, result.label)]
    drawn = _narrowed(answer, charted or answer.outputs, chosen)
    has_chart = bool(answer.sweep) or any(result.odds for result in drawn.outputs)
    return {
        "summary": answer.summary,
        "notes": [advice.reworded(note) for note in answer.notes],
        "readings": [] if answer.main_output else _readings(answer),
        "tiles": [*_chance_tiles(answer), *_statistics_tiles(charted, chosen)],
        "outputs": labels,
        "output": chosen,
        "has_views": bool(charted),
        "chart": chart.spec(drawn, view) if has_chart else None,
        "blocks": msgspec.to_builtins([*_overview(answer), *_tables(answer, charted, view)]),
        "working": answer.working or [],
        "has_working": not (answer.sweep or answer.seed is not None),
    }


def controls(question: Question, answer: Answer, budget: Budget) -> Json:
    """What the sliders and the sweep can work with in the build being edited, which is the last."""
    settings, language, labels = answer.settings, answer.language, []
    if question.builds or question.sweep:  # the answer has only what all its parts share
        point = {name: axis(name, values).values[-1] for name, values in question.sweep.items()}
        with suppress(DiceError):  # a sweep may have gaps
            last = subject(question, budget, builds_of(question)[-1], point)
            settings, language, labels = last.settings, last.language, last.labels
    values = {} if question.game else {name: as_typed(x) for name, x in settings.items()}
    return {"parameters": values, "language": language, "measures": labels}


def problem(error: DiceError) -> Json:
    """A refusal, with its place in the text and what the page can offer to do about it."""
    found = error_data(error)["error"]
    hint = error.hint or ""
    found |= {"hint": advice.reworded(hint), "can_simulate": hint == advice.FEWER_DICE}
    if error.span and error.source is not None:
        found |= {"span": list(error.span), "source": error.source}
        if "--set" in hint and (name := error.source[slice(*error.span)]).isidentifier():
            found["missing"] = name
    return {"error": found}


def _nearest_to_main(answer: Answer) -> str | None:
    """A calculator lists a chance beside the amount that it is about: `slain`, then `wiped`."""
    is_chance = {result.label: result.yes_no for result in answer.outputs}
    labels = list(is_chance)
    if answer.main_output not in labels:
        return None
    main = labels.index(answer.main_output)
    amounts = [label for label in labels if not is_chance[label]]
    return min(amounts, key=lambda label: abs(labels.index(label) - main), default=None)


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
    names = phrases.names(results) if len(results) > 1 else ["Read as"] * len(results)
    pairs = zip(names, results, strict=True)
    return [(name, phrases.brief(one.reading, 400)) for name, one in pairs if one.reading != name]


def _chance_tiles(answer: Answer) -> Iterator[Json]:
    chances = [result for result in answer.outputs if result.yes_no]
    if len(chances) > _MOST_TILES or _compares_builds(answer):
        return
    for name, result in zip(phrases.names(chances), chances, strict=True):
        figure, _, aside = phrases.chance_of_yes(result.odds).partition(" (")
        name = _in_words(name) if answer.main_output else name
        aside = re.sub(r"^\d+/\d{6,},? ?", "", aside[:-1])  # a long fraction is no help at a glance
        yield {"name": name, "figure": figure, "aside": aside, "is_chance": True}


def _statistics_tiles(charted: Sequence[Result], label: str | None) -> Iterator[Json]:
    if len(charted) != 1:
        return
    mean, spread, mean_deviation, median, extent = statistics(charted[0].odds)
    if mean and label:  # a calculator's chances need room too
        yield {"name": _in_words(f"mean {label}"), "figure": mean}
        yield {"name": "Spread", "figure": spread}
        yield {"name": "Median", "figure": median}
    elif mean:
        yield {"name": "Mean", "figure": mean}
        yield {"name": "Spread", "figure": spread, "aside": f"mean deviation {mean_deviation}"}
        yield {"name": "Median", "figure": median}
        yield {"name": "Range", "figure": extent}


def _overview(answer: Answer) -> list[Block]:
    """A row for each output or build that the tiles do not cover."""
    if answer.main_output and _compares_builds(answer):
        by_build = builds_compared(answer.outputs, answer.main_output)
        header, *rows = zip(by_build.header, *by_build.rows, strict=True)
        return [Table(header, [(_in_words(name), *cells) for name, *cells in rows])]
    chances = sum(result.yes_no for result in answer.outputs)
    is_listed = {True: chances > _MOST_TILES, False: len(answer.outputs) - chances > 1}
    named = zip(phrases.names(answer.outputs), answer.outputs, strict=True)
    listed = [
        (_in_words(name) if answer.main_output else name, result)
        for name, result in named
        if is_listed[result.yes_no]
    ]
    return [block for section in in_brief(listed) for block in section]


def _tables(answer: Answer, charted: Sequence[Result], view: str) -> Iterator[Block]:
    """The terminal's tables and caveats, less the statistics, which are shown above them."""
    if not (charted or answer.sweep):
        return
    for section in layout.blocks(_narrowed(answer, charted), view):
        for block in section:
            if isinstance(block, Table):
                yield msgspec.structs.replace(block, footer=())
            elif isinstance(block, Paragraph) and not block.text.startswith("Mean "):
                yield Paragraph(advice.reworded(block.text), block.role)


def _compares_builds(answer: Answer) -> bool:
    return bool(answer.main_output) and len({result.build for result in answer.outputs}) > 1


def _in_words(label: str) -> str:
    return label.replace("_", " ").capitalize()
