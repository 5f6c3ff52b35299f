"""The sentences that open a sweep: how a measure moves, who leads where, what reaches a goal."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import groupby, product
from typing import Any

from boxcars.core import words
from boxcars.report.answer import Axis, Series, Solution, Sweep
from boxcars.report.outcomes import as_typed
from boxcars.report.phrases import brief, measured
from boxcars.tree.values import Number

_MOST_MEASURES = 4
_MOST_STRETCHES = 4
_MOST_NAMED = 3

Leaders = tuple[str, ...]


def sweep_summary(sweep: Sweep, solutions: Sequence[Solution]) -> str:
    if solutions:
        by_build = {series.build: series for series in sweep.series}
        return " ".join(_solved(sweep.axes[0], by_build[one.build], one) for one in solutions)
    by_measure: dict[str, list[Series]] = {}
    for series in sweep.series:
        if any(value is not None for value in series.values):
            by_measure.setdefault(_subject(series), []).append(series)
    rivals = list(by_measure.values())
    if len(rivals) > 1 and len({series.build for series in sweep.series}) == len(sweep.series):
        # Builds that are different programs give one measure under different names.
        rivals = [list(sweep.series)] if len({s.is_chance for s in sweep.series}) == 1 else rivals
    sentences = (
        _trend(sweep.axes, group[0]) if len(group) == 1 else _race(sweep.axes, group)
        for group in rivals[:_MOST_MEASURES]
    )
    return " ".join(sentences) or "No point could be answered."


def _subject(series: Series) -> str:
    verb = "rolling " if series.measure.startswith(tuple("<=>!")) else ""
    return f"the {'chance' if series.is_chance else 'mean'} of {verb}{brief(series.measure)}"


def _sentence(text: str) -> str:
    return f"{text[0].upper()}{text[1:]}."


def _at(axes: Sequence[Axis], point: Sequence[Any]) -> str:
    return words.listed(f"{axis.name}={as_typed(x)}" for axis, x in zip(axes, point, strict=True))


def _solved(axis: Axis, series: Series, solution: Solution) -> str:
    def say(value: Number | None) -> str:
        return "no answer" if value is None else _apart(series, value, solution.goal)

    whose = f"with {brief(series.build)}, " if series.build else ""
    goal = "the goal" if solution.goal is None else measured(series, solution.goal)
    place = f"{axis.name}={as_typed(solution.at)} ({say(solution.value)})"
    if not solution.reached:
        ends = f"{axis.name}={as_typed(axis.values[0])} to {as_typed(axis.values[-1])}"
        text = f"{_subject(series)} does not reach {goal} for {ends}; it is highest at {place}"
        return _sentence(whose + text)
    text = f"{whose}{_subject(series)} first reaches {goal} at {place}"
    if before := solution.before:
        text += f"; {as_typed(before.at)} gives {say(before.value)}"
    else:
        text += ", the first value tried"
    if series.is_chance and solution.value != 1 and 1 in series.values:
        text += f". It is certain at {as_typed(axis.values[series.values.index(1)])}"
    return _sentence(text)


def _apart(series: Series, value: Number, goal: Number | None) -> str:
    """With more places if it would otherwise look like the goal, which it misses."""
    for places in range(2, 10):
        texts = [
            words.column_percent(x, places=places) if series.is_chance else words.decimal(x, places)
            for x in (value, goal or 0)
        ]
        if goal is None or value + series.tie >= goal or texts[0] != texts[1]:
            return measured(series, value) if places == 2 else texts[0]
    return f"just under {measured(series, goal or 0)}"


def _trend(axes: Sequence[Axis], series: Series) -> str:
    points = product(*(axis.values for axis in axes))
    known = [(x, at) for x, at in zip(series.values, points, strict=True) if x is not None]
    values = [value for value, _ in known]
    subject = _subject(series) + (f" with {brief(series.build)}" if series.build else "")
    if max(values) - min(values) <= 2 * series.tie:
        where = " throughout" if len(values) > 1 else ""
        return _sentence(f"{subject} is {measured(series, values[0])}{where}")
    rising = sorted(values)
    if len(axes) == 1 and values in (rising, rising[::-1]):
        verb, ends = "rises" if values == rising else "falls", (known[0], known[-1])
    else:
        verb, ends = "varies", (known[values.index(rising[0])], known[values.index(rising[-1])])
    start, end = (f"{measured(series, value)} at {_at(axes, at)}" for value, at in ends)
    return _sentence(f"{subject} {verb} from {start} to {end}")


def _race(axes: Sequence[Axis], rivals: Sequence[Series]) -> str:
    """Which build does best, and where that changes."""
    is_shared = len({series.measure for series in rivals}) == 1
    kind = "the chance" if rivals[0].is_chance else "the mean"
    subject = _subject(rivals[0]) if is_shared else kind
    top = ("low" if rivals[0].lower_wins else "high") + ("er" if len(rivals) == 2 else "est")
    leaders = [_leaders(rivals, place) for place in range(len(rivals[0].values))]

    def lead(names: Leaders) -> str:
        if len(names) == len(rivals):
            return "level"
        many = f"{len(names)} builds"
        return f"{top} with {words.listed(names) if len(names) <= _MOST_NAMED else many}"

    distinct = set(filter(None, leaders))
    if not distinct:
        return "There is no point at which every build could be answered."
    if len(distinct) == 1:
        return _sentence(f"{subject} is {lead(distinct.pop())}" + " throughout" * bool(axes))
    places = [place for place, names in enumerate(leaders) if names]
    stretches = [(names, list(run)) for names, run in groupby(places, leaders.__getitem__)]
    if len(axes) == 1 and len(stretches) <= _MOST_STRETCHES:
        parts = [f"{lead(names)} {_stretch(axes[0], run)}" for names, run in stretches]
        return _sentence(f"{subject} is {', '.join(parts[:-1])}, and {parts[-1]}")
    commonest = max(sorted(distinct), key=leaders.count)
    count = f"{leaders.count(commonest):,} of {len(places):,} points"
    return _sentence(f"the lead changes: {subject} is {lead(commonest)} at {count}")


def _leaders(rivals: Sequence[Series], place: int) -> Leaders:
    """Nobody leads where a build has no answer."""
    values = [value for series in rivals if (value := series.values[place]) is not None]
    if len(values) < len(rivals):
        return ()
    best = min(values) if rivals[0].lower_wins else max(values)
    tie = 2 * max(series.tie for series in rivals)
    level = [series for series, x in zip(rivals, values, strict=True) if -tie <= x - best <= tie]
    return tuple(brief(series.build or series.measure) for series in level)


def _stretch(axis: Axis, places: Sequence[int]) -> str:
    first, last = as_typed(axis.values[places[0]]), as_typed(axis.values[places[-1]])
    return f"at {axis.name}={first}" if first == last else f"at {axis.name}={first} to {last}"
