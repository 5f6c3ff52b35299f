"""The sentences that open a sweep: how a measure moves, who leads where, what reaches a goal."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Sequence
from itertools import groupby, product
from typing import Any

from boxcars.core import words
from boxcars.report.answer import Axis, Series, Solution, Sweep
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
    answered = [series for series in sweep.series if any(x is not None for x in series.values)]
    by_measure: dict[str, list[Series]] = {}
    for series in answered:
        by_measure.setdefault(_subject(series), []).append(series)
    rivals = list(by_measure.values())
    is_one_each = len({series.build for series in answered}) == len(answered)
    if is_one_each and len({(series.is_chance, series.statistic) for series in answered}) == 1:
        rivals = [answered]  # builds that are different programs give one measure different names
    sentences = (
        _trend(sweep.axes, group[0]) if len(group) == 1 else _race(sweep.axes, group)
        for group in rivals[:_MOST_MEASURES]
    )
    if not rivals and (cut := [series for series in sweep.series if series.is_partial]):
        return _sentence(_decided_by_the_cut(cut[0]))
    return " ".join(sentences) or "No point could be answered."


def _decided_by_the_cut(series: Series) -> str:
    why = "it depends on where the roll is cut, and may be infinite"
    return f"there is no {series.kind} to give: {why}"


def _subject(series: Series) -> str:
    verb = "rolling " if series.measure.startswith(tuple("<=>!")) else ""
    return f"the {series.kind} of {verb}{brief(series.title or series.measure)}"


def _sentence(text: str) -> str:
    return f"{text[0].upper()}{text[1:]}."


def _at(axes: Sequence[Axis], point: Sequence[Any]) -> str:
    return words.listed(axis.at(x) for axis, x in zip(axes, point, strict=True))


def _solved(axis: Axis, series: Series, solution: Solution) -> str:
    def say(value: Number | None) -> str:
        return "no answer" if value is None else _apart(series, value, solution.goal)

    whose = f"with {brief(series.build)}, " if series.build else ""
    goal = "the goal" if solution.goal is None else measured(series, solution.goal)
    place = f"{axis.at(solution.at)} ({say(solution.value)})"
    if solution.value is None and series.is_partial:
        return _sentence(whose + _decided_by_the_cut(series))
    if not solution.reached:
        known = [i for i, value in enumerate(series.values) if value is not None]
        where = (
            _where([axis], known)
            or f" for {axis.at(axis.values[0])} to {axis.say(axis.values[-1])}"
        )
        return _sentence(
            f"{whose}{_subject(series)} does not reach {goal}{where}; it is highest at {place}"
        )
    text = f"{whose}{_subject(series)} first reaches {goal} at {place}"
    if before := solution.before:
        text += f"; {axis.say(before.at)} gives {say(before.value)}"
    else:
        text += ", the first value tried"
    if (last := solution.boundary) and (after := solution.after):
        text += f". The last to reach it is {axis.at(last.at)} ({say(last.value)})"
        text += f"; {axis.say(after.at)} gives {say(after.value)}"
    elif (
        series.is_chance
        and solution.value != 1
        and 1 in series.values
        and series.accuracy == "exact"
    ):
        text += f". It is certain at {axis.say(axis.values[series.values.index(1)])}"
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


def _where(axes: Sequence[Axis], places: Sequence[int]) -> str:
    """Which points a claim is about, unless it is about all."""
    points = math.prod(len(axis.values) for axis in axes)
    if len(places) in (0, points):
        return ""
    if len(axes) == 1 and places[-1] - places[0] == len(places) - 1:
        return f" {_stretch(axes[0], places)}, with no answer elsewhere"
    return f" at the {len(places):,} of {points:,} points that have an answer"


def _trend(axes: Sequence[Axis], series: Series) -> str:
    subject = _subject(series) + (f" with {brief(series.build)}" if series.build else "")
    return _sentence(f"{subject} {_movement(axes, series)}")


def _movement(axes: Sequence[Axis], series: Series) -> str:
    points = list(product(*(axis.values for axis in axes)))
    known = {place: value for place, value in enumerate(series.values) if value is not None}
    values, where = list(known.values()), _where(axes, list(known))
    listed = " as far as it is listed" * series.is_partial
    if max(values) - min(values) <= 2 * series.tie:
        return (
            f"is {measured(series, values[0])}{listed}{where or ' throughout' * (len(values) > 1)}"
        )
    rising = sorted(values)
    if len(axes) == 1 and values in (rising, rising[::-1]):
        verb, ends = "rises" if values == rising else "falls", (min(known), max(known))
    else:
        verb, ends = (
            "varies",
            (min(known, key=known.__getitem__), max(known, key=known.__getitem__)),
        )
    start, end = (f"{measured(series, known[i])} at {_at(axes, points[i])}" for i in ends)
    gaps = f"; {len(points) - len(known):,} of {len(points):,} points have no answer"
    return f"{verb} from {start} to {end}{listed}{gaps if where else ''}"


def _race(axes: Sequence[Axis], rivals: Sequence[Series]) -> str:
    """Which build does best, and where that changes."""
    is_shared = len({series.measure for series in rivals}) == 1
    subject = _subject(rivals[0]) if is_shared else f"the {rivals[0].kind}"
    top = ("low" if rivals[0].lower_wins else "high") + ("er" if len(rivals) == 2 else "est")
    leaders = [_leaders(rivals, place) for place in range(len(rivals[0].values))]
    places = [place for place, names in enumerate(leaders) if names]
    if not places:
        return "There is no point at which every build could be answered."

    def lead(names: Leaders) -> str:
        if len(names) == len(rivals):
            return "level"
        many = f"{len(names)} builds"
        return f"{top} with {words.listed(names) if len(names) <= _MOST_NAMED else many}"

    counts, is_whole = Counter(filter(None, leaders)), len(places) == len(leaders)
    if len(counts) == 1 and is_whole:
        if lead(leaders[0]) == "level" and axes:
            return _sentence(f"the builds are level: {subject} {_movement(axes, rivals[0])}")
        return _sentence(f"{subject} is {lead(leaders[0])}" + " throughout" * bool(axes))
    rest = "" if is_whole else "; elsewhere not every build has an answer"
    runs = [(names, list(run)) for names, run in groupby(range(len(leaders)), leaders.__getitem__)]
    if len(axes) == 1 and len(stretches := [run for run in runs if run[0]]) <= _MOST_STRETCHES:
        parts = [f"{lead(names)} {_stretch(axes[0], run)}" for names, run in stretches]
        return _sentence(f"{subject} is {words.listed(parts)}{rest}")
    parts = [f"{lead(names)} at {n:,}" for names, n in counts.most_common(_MOST_NAMED)]
    never_behind = set.intersection(*map(set, counts))
    change = "" if never_behind else "the lead changes: "
    return _sentence(f"{change}{subject} is {words.listed(parts)} of {len(leaders):,} points{rest}")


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
    first, last = axis.values[places[0]], axis.values[places[-1]]
    return f"at {axis.at(first)}" + f" to {axis.say(last)}" * (len(places) > 1)
