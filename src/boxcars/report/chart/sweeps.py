"""Charts of a sweep: a curve for each series, or a map where two long axes cross."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import groupby, product

from msgspec.structs import replace

from boxcars.report import phrases
from boxcars.report.answer import Axis, Series, Solution, Sweep
from boxcars.report.chart import maps, parts
from boxcars.report.chart.parts import Json, Panel, label
from boxcars.tree.values import Number

_STRETCHES = 300
"""A curve is thinned to a few points in each of so many stretches, about two pixels wide."""

_MOST_CELLS_ACROSS = 80
_MOST_CURVES = 7


def sweep_panels(sweep: Sweep, solutions: Sequence[Solution]) -> list[Panel]:
    names = list(map(label, phrases.series_names(sweep.series)))
    named = list(zip(names, sweep.series, strict=True))
    if len(sweep.axes) == 2:
        return [_two_axes(sweep, name, series) for name, series in named]
    if sweep.axes and all(series.is_share for series in sweep.series):
        wholes = groupby(sweep.series, lambda x: (x.build, x.measure.rpartition(": ")[0]))
        return [_stacked(sweep.axes[0], list(shares), *whose) for whose, shares in wholes]
    # Chances and means have different scales, and so have means of different things.
    has_rivals = len({series.build for series in sweep.series}) < len(named) > 1
    groups: dict[tuple[bool, str], dict[str, Series]] = {}
    for name, series in named:
        is_apart = has_rivals and not series.is_chance and series.build is not None
        groups.setdefault((series.is_chance, series.statistic + series.measure * is_apart), {})[
            name
        ] = series
    return [
        _curves(sweep.axes[0], group, solutions) if sweep.axes else _ranking(group)
        for group in groups.values()
    ]


def _title(group: Sequence[Series]) -> str:
    if len({series.measure for series in group}) > 1:
        return group[0].kind.capitalize()
    measure = label(phrases.brief(group[0].title or group[0].measure, 45))
    return f"{'Chance of' if group[0].is_chance else group[0].kind.capitalize()} {measure}"


def _stacked(axis: Axis, shares: list[Series], build: str | None, output: str) -> Panel:
    names = [label(phrases.brief(x.measure.removeprefix(f"{output}: "))) for x in shares]
    places = range(0, len(axis.values), -(-len(axis.values) // _MOST_CELLS_ACROSS))
    rows = [
        {"series": name, "order": order, "label": label(axis.say(axis.values[i]))}
        | _value(series, series.values[i])
        for order, (name, series) in enumerate(zip(names, shares, strict=True))
        for i in places
    ]
    encoding = {
        "x": parts.name_axis("label", _axis_title(axis)),
        "y": parts.value_axis("y", "Chance") | {"scale": {"domain": [0, 1]}},
        "color": parts.colors(names, "Result") | {"legend": {"values": names[::-1]}},
        "order": {"field": "order"},
        "tooltip": parts.tooltip(series="Result", label="At", text="Chance"),
    }
    title = label(": ".join(filter(None, (build, output))))
    return Panel(rows, {"mark": "bar", "encoding": encoding} | ({"title": title} if title else {}))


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
    labels = [label(axis.say(at)) for at in axis.values]
    rows = [
        {"series": name, "x": (places or labels)[i], "label": labels[i]}
        | _value(series, series.values[i])
        for name, series in group.items()
        for i in (_thinned(places, series.values) if places else range(len(labels)))
    ]
    title = _axis_title(axis)
    if places is None:
        x = parts.name_axis("x", title)
    else:
        is_chance = bool(axis.caption and axis.caption.is_chance)
        x = parts.number_axis("x", title, whole=all(x % 1 == 0 for x in places) and not is_chance)
        x["axis"] |= {"format": ".4~p"} if is_chance else {}
    series = list(group.values())
    y = parts.value_axis("y", _title(series), is_chance=series[0].is_chance)
    tips = parts.tooltip(series="Line", label="At", text=series[0].kind.capitalize())
    drawing = parts.lines(rows, x, y, tips, legend)
    if solutions and solutions[0].goal is not None:
        rows[0]["goal"] = parts.drawable(solutions[0].goal)
        goal = {"y": {"field": "goal", "type": "quantitative"}}
        rule = {"mark": {"type": "rule", "strokeDash": [5, 4]}, "encoding": goal}
        reached = (one for one in solutions if one.reached)
        ends = {label(axis.say(end.at)) for one in reached for end in (one, one.boundary) if end}
        for row in rows:
            row["end"] = row["label"] in ends
        upright = rule | {"transform": [{"filter": "datum.end"}], "encoding": {"x": x}}
        drawing = {"layer": [drawing, rule, upright]}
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


def _two_axes(sweep: Sweep, name: str, series: Series) -> Panel:
    """A curve for each value of the shorter axis, if there are colours enough."""
    first, second = sweep.axes
    width = len(second.values)
    if min(len(first.values), width) > _MOST_CURVES:
        return _heat_map(sweep, name, series)
    if width <= len(first.values):
        along, across, cuts = first, second, [series.values[i::width] for i in range(width)]
    else:
        starts = range(0, len(series.values), width)
        along, across, cuts = second, first, [series.values[i : i + width] for i in starts]
    group = {
        label(across.say(at)): replace(series, values=values)
        for at, values in zip(across.values, cuts, strict=True)
    }
    panel = _curves(along, group, (), legend=_axis_title(across))
    return Panel(panel.rows, panel.drawing | ({"title": name} if series.build else {}))


def _heat_map(sweep: Sweep, name: str, series: Series) -> Panel:
    (x, columns), (y, lines) = map(_side, sweep.axes)
    cells = [
        {"first": first, "second": second, "label": f"{first}, {second}"}
        | _value(series, series.values[i * len(sweep.axes[1].values) + j])
        for (i, first), (j, second) in product(columns.items(), lines.items())
    ]
    alike = [each for each in sweep.series if each.kind == series.kind]
    alike = [each for each in alike if each.measure == series.measure or each.build != series.build]
    heights = [h for each in alike for h in map(parts.drawable, each.values) if h is not None] or [
        0
    ]
    sides = (x, columns.values()), (y, reversed(lines.values()))
    extent = min(heights), max(heights)
    panel = maps.heat_map(
        cells, *sides, _title([series]), is_chance=series.is_chance, extent=extent
    )
    return Panel(panel.rows, panel.drawing | ({"title": name} if len(sweep.series) > 1 else {}))


def _side(axis: Axis) -> tuple[str, dict[int, str]]:
    """One side of a map: its title, and the labels of the values that are drawn, by their place."""
    stride = -(-len(axis.values) // _MOST_CELLS_ACROSS)
    labels = {i: label(axis.say(axis.values[i])) for i in range(0, len(axis.values), stride)}
    title = _axis_title(axis)
    return title if stride == 1 else f"{title} (one value in {stride})", labels


def _axis_title(axis: Axis) -> str:
    return parts.in_words(axis.title) if axis.caption else axis.name
