"""Charts of a sweep: a curve for each series, or a map where two long axes cross."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import product

from msgspec.structs import replace

from boxcars.report import phrases
from boxcars.report.answer import Axis, Series, Solution, Sweep
from boxcars.report.chart import parts
from boxcars.report.chart.parts import COLORS, Json, Panel, label
from boxcars.report.outcomes import as_typed
from boxcars.tree.values import Number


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
    kind = "Chance" if group[0].is_chance else "Mean"
    measures = {series.measure for series in group}
    return f"{kind} of {label(phrases.brief(group[0].measure, 45))}" if len(measures) == 1 else kind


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
        {"series": name, "x": x, "label": text} | _value(series, value)
        for name, series in group.items()
        for x, text, value in zip(places or labels, labels, series.values, strict=True)
    ]
    if places is None:
        x = parts.name_axis("x", label(axis.name))
    else:
        x = parts.number_axis("x", label(axis.name), whole=all(x % 1 == 0 for x in places))
    series = list(group.values())
    y = parts.value_axis("y", _title(series), is_chance=series[0].is_chance)
    tips = parts.tooltip(
        series="Line", label="At", text="Chance" if series[0].is_chance else "Mean"
    )
    drawing = parts.lines(rows, x, y, tips, legend)
    if solutions and solutions[0].goal is not None:
        rows[0]["goal"] = parts.drawable(solutions[0].goal)
        goal = {"y": {"field": "goal", "type": "quantitative"}}
        rule = {"mark": {"type": "rule", "strokeDash": [5, 4]}, "encoding": goal}
        drawing = {"layer": [drawing, rule]}
    return Panel(rows, drawing)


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
    panel = _curves(along, group, (), legend=label(across.name))
    return Panel(panel.rows, panel.drawing | ({"title": name} if series.build else {}))


def _heat_map(axes: Sequence[Axis], name: str, series: Series) -> Panel:
    labels = [[label(as_typed(at)) for at in axis.values] for axis in axes]
    rows = [
        {"first": first, "second": second, "label": f"{first}, {second}"} | _value(series, value)
        for (first, second), value in zip(product(*labels), series.values, strict=True)
    ]
    color = parts.value_axis("y", name, is_chance=series.is_chance)
    color |= {"legend": {"format": color.pop("axis")["format"]}, "scale": {"scheme": "viridis"}}
    encoding = {
        "x": parts.name_axis("first", label(axes[0].name)),
        "y": parts.name_axis("second", label(axes[1].name)) | {"scale": {"reverse": True}},
        "color": color,
        "tooltip": parts.tooltip(label="At", text="Chance" if series.is_chance else "Mean"),
    }
    return Panel(rows, {"mark": "rect", "encoding": encoding})
