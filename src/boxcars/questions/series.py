"""Lining up the figures of a sweep's points as series."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from msgspec import structs

from boxcars.errors import DiceError
from boxcars.questions.measures import Figure, chance_of
from boxcars.questions.points import Measured
from boxcars.report.answer import Series
from boxcars.report.captions import Captions
from boxcars.report.odds import Accuracy
from boxcars.report.outcomes import in_short
from boxcars.tree.values import Value, Word, in_order

Found = Measured | DiceError | None
"""What a task gave; None if the sweep was stopped before it."""

Line = list[Figure | None]

_ACCURACIES: list[Accuracy] = ["exact", "cut", "approximate"]
_SIGNS = {"exactly": "==", "at-least": ">=", "at-most": "<="}
_MOST_THRESHOLDS = 30


def series_of(
    build: str | None, column: list[Found], captions: Captions | None
) -> Iterator[Series]:
    lines = list(_lined_up(column))
    for line in lines:
        first = next(filter(None, line))
        if not first.odds:
            yield _series(build, line, captions)
            continue
        for outcome in _outcomes(line, first.statistic):
            sign = _SIGNS[first.statistic]
            test = in_short(outcome) if sign == "==" else sign + in_short(outcome)
            name = (
                f"{first.measure}{': ' * (sign == '==')}{test}" if lines[1:] or captions else test
            )
            figures = [figure and _at(figure, name, sign, outcome) for figure in line]
            series = structs.replace(_series(build, figures, captions), is_share=sign == "==")
            if isinstance(outcome, Word) and sign != "==" and name == test:
                title = f"{first.statistic.replace('-', ' ')} {outcome}"
                series = structs.replace(series, title=title)
            yield series


def _outcomes(line: Line, view: str) -> list[Value]:
    outcomes = in_order(
        {x for figure in line if figure and figure.odds for x in figure.odds.weights}
    )
    return outcomes if view == "exactly" else outcomes[:: -(-len(outcomes) // _MOST_THRESHOLDS)]


def _at(figure: Figure, name: str, sign: str, outcome: Value) -> Figure:
    assert figure.odds
    value, is_exact = chance_of(figure.odds, sign, outcome)
    if is_exact:
        return Figure(name, True, value, "exact", False)
    return structs.replace(figure, measure=name, value=value, statistic="mean", odds=None)


def _series(build: str | None, line: Line, captions: Captions | None) -> Series:
    known = [figure for figure in line if figure]
    first, last = known[0], known[-1]
    names = dict.fromkeys([first.measure, last.measure])
    return Series(
        build,
        " to ".join(names),
        max((figure.accuracy for figure in known), key=_ACCURACIES.index),
        [figure.value if figure else None for figure in line],
        first.is_chance,
        first.lower_wins,
        left_out=max(figure.left_out for figure in known),
        doubt=max(figure.doubt for figure in known),
        is_partial=any(figure.is_partial for figure in known),
        statistic=first.statistic,
        is_zero_exact=not any(figure.doubt and not figure.value for figure in known),
        title=" to ".join(_spoken(name, captions) for name in names) if captions else None,
    )


def _spoken(measure: str, captions: Captions) -> str:
    def label(found: re.Match[str]) -> str:
        caption = captions.outputs.get(found[0])
        return caption.label if caption else found[0]

    return re.sub(r"^\w+", label, measure)


def _lined_up(column: list[Found]) -> Iterable[Line]:
    """The figures of each measure, from point to point.

    A program's labels may change with its parameters, so its figures line up by position. Where
    outputs come and go, or a calculator's main output changes, they line up by name.
    """
    answered = {at: found for at, found in enumerate(column) if isinstance(found, Measured)}
    is_program = all(found.context.language for found in answered.values())
    by_position = is_program and len({len(found.figures) for found in answered.values()}) == 1
    lines: dict[object, Line] = defaultdict(lambda: [None] * len(column))
    for at, found in answered.items():
        seen: Counter[str] = Counter()
        for position, figure in enumerate(found.figures):
            seen[figure.measure] += 1
            place = position if by_position else (figure.measure, seen[figure.measure])
            lines[place, figure.statistic, figure.is_chance][at] = figure
    return lines.values()
