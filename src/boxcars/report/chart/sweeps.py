"""Charts of a sweep: a curve for each series, or a map where two long axes cross."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import groupby, product

from msgspec.structs import replace

from boxcars.report import phrases
from boxcars.report.answer import Axis, Series, Solution, Sweep
from boxcars.report.chart import parts
from boxcars.report.chart.parts import COLORS, Json, Panel, label
from boxcars.report.outcomes import as_typed
from boxcars.tree.values import Number

_STRETCHES = 300
"""A curve is thinned to a few points in each of so many stretches, about two pixels wide."""

_MOST_CELLS_ACROSS = 80


def sweep_panels(sweep: Sweep, solutions: Sequence[Solution]) -> list[Panel]:
    names = list(map(label, phrases.series_names(sweep.series)))
    named = list(zip(names, sweep.series, strict=True))
    if len(sweep.axes) == 2:
        return [_two_axes(sweep.axes, name, series) for name, series in named]
    # Chances and means have different scales, and so have means of different things.
    has_rivals = len({series.build for series in sweep.series}) < len(named) > 1
    groups: dict[tuple[bool, str], dict[str, Series]] = {}
    for name, series in named:
        is_apart = has_rivals and not series.is_chance and series.build is not None
        groups.setdefault((series.is_chance, series.measure * is_apart), {})[name] = series
    return [
        _curves(sweep.axes[0], group, solutions) if sweep.axes else _ranking(group)
        for group in groups.values()
    ]


def _title(group: Sequence[Series]) -> str:
    if len({series.measure for series in group}) > 1:
        return _kind(group[0])
    measure = label(phrases.brief(group[0].measure.replace("_", " "), 45))
    return f"Chance of {measure}" if group[0].is_chance else f"Mean {measure}"


def _kind(series: Series) -> str:
    return "Chance" if series.is_chance else "Mean"


def _value(series: Series, value: Number | None) -> Json:
    text = "no answer" if value is None else phrases.measured(series, value)
    return {"y": parts.drawable(value), "text": text}


def _ranking(group: dict[str, Series]) -> Panel:
    rows = [{"series": name} | _value(series, series.values[0]) for name, series in group.items()]
    series = list(group.values())
    return parts.ranking(rows, _title(series), is_chance=series[0].is_chance)


def _curves(
    axis: Axis, group: dict[str, Series], solutions: Sequence[Solution], legend: str | None = None
) -> Panel:
    places = parts.positions(axis.values)
    labels = [label(as_typed(at)) for at in axis.values]
    rows = [
        {"series": name, "x": (places or labels)[i], "label": labels[i]}
        | _value(series, series.values[i])
        for name, series in group.items()
        for i in (_thinned(places, series.values) if places else range(len(labels)))
    ]
    if places is None:
        x = parts.name_axis("x", axis.name)
    else:
        x = parts.number_axis("x", axis.name, whole=all(x % 1 == 0 for x in places))
    series = list(group.values())
    y = parts.value_axis("y", _title(series), is_chance=series[0].is_chance)
    tips = parts.tooltip(series="Line", label="At", text=_kind(series[0]))
    drawing = parts.lines(rows, x, y, tips, legend)
    if solutions and solutions[0].goal is not None:
        rows[0]["goal"] = parts.drawable(solutions[0].goal)
        goal = {"y": {"field": "goal", "type": "quantitative"}}
        rule = {"mark": {"type": "rule", "strokeDash": [5, 4]}, "encoding": goal}
        drawing = {"layer": [drawing, rule]}
    return Panel(rows, drawing)


def _thinned(places: Sequence[float], values: Sequence[Number | None]) -> Sequence[int]:
    """Which points to draw. Each stretch keeps its ends, its highest, its lowest and a gap."""
    if len(places) <= 2 * _STRETCHES:
        return range(len(places))
    start, length = min(places), max(places) - min(places)
    heights = list(map(parts.drawable, values))
    along = sorted(range(len(places)), key=places.__getitem__)
    kept = set()
    for _, group in groupby(along, lambda i: int((places[i] - start) / length * _STRETCHES)):
        stretch = list(group)
        gaps = [i for i in stretch if heights[i] is None]
        ranked = sorted((height, i) for i in stretch if (height := heights[i]) is not None)
        kept |= {stretch[0], stretch[-1], *gaps[:1], *(i for _, i in ranked[:1] + ranked[-1:])}
    return sorted(kept)


def _two_axes(axes: Sequence[Axis], name: str, series: Series) -> Panel:
    """A curve for each value of the shorter axis, if there are colours enough."""
    first, second = axes
    width = len(second.values)
    if min(len(first.values), width) > len(COLORS):
        return _heat_map(axes, name, series)
    if width <= len(first.values):
        along, across, cuts = first, second, [series.values[i::width] for i in range(width)]
    else:
        starts = range(0, len(series.values), width)
        along, across, cuts = second, first, [series.values[i : i + width] for i in starts]
    group = {
        label(as_typed(at)): replace(series, values=values)
        for at, values in zip(across.values, cuts, strict=True)
    }
    panel = _curves(along, group, (), legend=across.name)
    return Panel(panel.rows, panel.drawing | ({"title": name} if series.build else {}))


def _heat_map(axes: Sequence[Axis], name: str, series: Series) -> Panel:
    (columns, x), (lines, y) = map(_side, axes, ("first", "second"))
    rows = [
        {"first": first, "second": second, "label": f"{first}, {second}"}
        | _value(series, series.values[i * len(axes[1].values) + j])
        for (i, first), (j, second) in product(columns.items(), lines.items())
    ]
    color = parts.value_axis("y", name, is_chance=series.is_chance)
    color |= {"legend": {"format": color.pop("axis")["format"]}, "scale": {"scheme": "viridis"}}
    encoding = {
        "x": x,
        "y": y | {"scale": {"reverse": True}},
        "color": color,
        "tooltip": parts.tooltip(label="At", text=_kind(series)),
    }
    return Panel(rows, {"mark": "rect", "encoding": encoding})


def _side(axis: Axis, field: str) -> tuple[dict[int, str], Json]:
    """One side of a map: the labels of the values that are drawn, by their place, and its axis."""
    stride = -(-len(axis.values) // _MOST_CELLS_ACROSS)
    labels = {i: label(as_typed(axis.values[i])) for i in range(0, len(axis.values), stride)}
    title = axis.name if stride == 1 else f"{axis.name} (one value in {stride})"
    return labels, parts.name_axis(field, title)
