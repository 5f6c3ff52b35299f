"""Charts of outputs: bars for one roll, lines for several, level bars for yes or no."""

from __future__ import annotations

import json
import math
from collections import Counter
from collections.abc import Sequence
from itertools import accumulate, pairwise

from boxcars.core import words
from boxcars.report import phrases
from boxcars.report.answer import Result
from boxcars.report.captions import Caption
from boxcars.report.chart import maps, parts
from boxcars.report.chart.parts import COLORS, Json, Panel, label
from boxcars.report.figures import figures
from boxcars.report.grids import margins
from boxcars.report.intervals import wilson
from boxcars.report.rows import Rows, rows_of, share_a_scale
from boxcars.tree.values import Pair

MOST_LINES = 100
"""More outputs than this are drawn as a summary."""

_TITLES = {"exactly": "Chance", "at-least": "Chance of at least", "at-most": "Chance of at most"}
_MOST_APART = 6
_STEPS = {"at-least": "step-before", "at-most": "step-after"}
"""Between two outcomes, at least is as at the higher, and at most as at the lower."""
_MOST_POINTS = 2400
_FEWEST_BARS = 7
_MOST_BARS = 400
_MOST_NAMED_BARS = 60
_LABELS_ACROSS = 90
"""Characters that fit along the axis without slanting."""


def odds_panels(results: Sequence[Result], main: str | None, view: str) -> list[Panel]:
    results = [result for result in results if result.odds]
    if view != "summary" and (chief := chief_output(results, main)):
        results = [result for result in results if result.label == chief]
    named = dict(zip(map(label, phrases.names(results)), results, strict=True))
    chances = {name: result for name, result in named.items() if result.yes_no}
    amounts = {
        name: result for name, result in named.items() if not (result.yes_no or result.sides)
    }
    panels = _grids({name: result for name, result in named.items() if result.sides})
    if view == "summary" or len(amounts) > MOST_LINES:
        panels += _summary(amounts)
    elif amounts and view == "transposed":
        panels.append(_transposed(amounts))
    else:
        panels += [_spread(group, view, main) for group in _on_one_scale(amounts)]
    if chances:
        panels.append(parts.ranking([_chance(*pair) for pair in chances.items()], "Chance"))
    return panels


def chief_output(results: Sequence[Result], main: str | None) -> str | None:
    """Which of a calculator's outputs to chart: the main one, unless that is only yes or no.

    A calculator lists a chance beside the amount that it is about: `slain`, then `wiped`.
    """
    is_chance = {result.label: result.yes_no for result in results}
    if main not in is_chance:
        return None
    places = {name: place for place, name in enumerate(is_chance)}
    amounts = [name for name in is_chance if not is_chance[name]]
    return min(amounts, key=lambda name: abs(places[name] - places[main]), default=None)


def _on_one_scale(named: dict[str, Result]) -> list[dict[str, Result]]:
    """Rolls of very different widths get a chart each, since one would flatten the other."""
    groups: list[dict[str, Result]] = []
    for name, result in named.items():
        for group in groups:
            rolls = [next(iter(group.values())).odds, result.odds]
            sizes = [max(len(odds), _FEWEST_BARS) for odds in rolls]
            if len(named) > _MOST_APART or (share_a_scale(rolls) and max(sizes) <= 20 * min(sizes)):
                group[name] = result
                break
        else:
            groups.append({name: result})
    return groups


def _grids(named: dict[str, Result]) -> list[Panel]:
    """Several maps are compared, so each has its name and all have one scale."""
    if len(named) < 2:
        return [_grid(result) for result in named.values()]
    most = max(max(x.odds.weights.values()) / x.odds.total for x in named.values())
    return [_grid(result, (0, most)).titled(name) for name, result in named.items()]


def _grid(result: Result, extent: tuple[float, float] | None = None) -> Panel:
    (down, across), odds = margins(result), result.odds
    cells = [
        {"first": label(column), "second": label(row), "label": label(f"{row}, {column}")}
        | {"y": weight / odds.total, "text": words.percent(weight, odds.total)}
        | {"brief": words.column_percent(weight, odds.total, 1)}
        for x, row in down.labels.items()
        for y, column in across.labels.items()
        if (weight := odds.weights.get(Pair(x, y)))
    ]
    columns, rows = ((side.heading, map(label, side.labels.values())) for side in (across, down))
    return maps.heat_map(cells, columns, rows, "Chance", is_chance=True, extent=extent)


def _chance(name: str, result: Result) -> Json:
    weight, total = phrases.yes_weight(result.odds), result.odds.total
    row = {"series": name, "y": weight / total, "text": phrases.short_chance(result.odds)}
    return row | _interval(weight, total) if result.odds.samples else row


def _interval(count: int, samples: int) -> Json:
    low, high = wilson(count, samples)
    return {"low": low, "high": high, "interval": phrases.percent_interval(low, high)}


def _spread(named: dict[str, Result], view: str, main: str | None) -> Panel:
    """How the chance is spread over the outcomes."""
    first, *others = named.values()
    check = None if others else first.check
    rolls = [result.odds for result in named.values()] + ([check.exact] if check else [])
    listed = rows_of(rolls, min(max(_MOST_POINTS // len(rolls), _MOST_NAMED_BARS), _MOST_BARS))
    if _places(listed, view) is None:
        listed = rows_of(rolls, _MOST_NAMED_BARS)
    if listed.is_grouped and not listed.width and view == "exactly":
        listed = rows_of(rolls, 2 * _MOST_NAMED_BARS, even=True)
    view = view if listed.is_ordered else "exactly"
    places = _places(listed, view)
    rows = [row for i, name in enumerate(named) for row in _rows(listed, i, name, view, places)]
    title = (
        parts.in_words(first.caption.label if first.caption else first.label) if main else "Result"
    )
    x, y = _axes(
        listed,
        view,
        phrases.brief(title if main or others else first.label or title),
        first.caption,
    )
    tips = parts.tooltip(series="Output", label="Result", text=_TITLES[view])
    is_sample = bool(first.odds.samples)
    all_tips = tips + parts.tooltip(interval="Sample") * is_sample
    if others:
        drawing = parts.lines(rows, x, y, all_tips, steps=_STEPS.get(view, "") if places else "")
    else:
        margins = [_margins(rows[0], places)] if places else []
        drawing = {"encoding": {"y": y}, "layer": [_bars(x, all_tips, is_sample), *margins]}
    if is_sample:
        drawing["layer"].append(parts.whiskers("y", x=x))
    if check:
        exact = _rows(listed, 1, "exact", view, places)
        rows += [{**row, "y": None, "exact": row["y"]} for row in exact]
        drawing["layer"].append(_exact_dots(x, tips))
    return Panel(rows, drawing)


def _axes(listed: Rows, view: str, title: str, caption: Caption | None) -> tuple[Json, Json]:
    if listed.unlisted:
        title += f" (the likeliest {len(listed.rows)} of {len(listed.rows) + listed.unlisted:,})"
    if _places(listed, view) is None:
        is_crowded = sum(len(row.label(view)) + 2 for row in listed.rows) > _LABELS_ACROSS
        x = parts.name_axis("label", title, slanted=is_crowded)
        x["sort"] = {"field": "order", "op": "min"}
    else:
        is_whole = all(odds._distribution.is_whole for odds in listed.rolls)
        x = parts.number_axis("x", title, whole=is_whole)
        if len(listed.rows) <= _FEWEST_BARS and not listed.is_grouped:
            x["axis"]["values"] = _places(listed, view)
        if caption and caption.names:  # a calculator's own words, never a user's
            names = {str(value): name for value, name in caption.names.items()}
            x["axis"]["labelExpr"] = f"{json.dumps(names)}[datum.value] || datum.label"
    per = (
        f" per range of {words.number(listed.width)}" if listed.width and view == "exactly" else ""
    )
    return x, parts.value_axis("y", _TITLES[view] + per)


def _places(listed: Rows, view: str) -> list[float] | None:
    """Where on a number line each row that is drawn belongs, if one would not mislead."""
    if not listed.is_ordered or (listed.is_grouped and not listed.width and view == "exactly"):
        return None
    rows = [row for row in listed.rows if not row.tail]
    if listed.width and view == "exactly":
        return parts.positions([listed.middle(row) for row in rows])
    places = parts.positions([row.high if view == "at-most" else row.low for row in rows])
    if places and len(places) <= _MOST_NAMED_BARS and len(listed.rolls) == 1:
        return places if places[-1] - places[0] <= _MOST_BARS * _gap(places) else None
    return places


def _gap(places: list[float]) -> float:
    return min((b - a for a, b in pairwise(places)), default=1)


def _rows(listed: Rows, roll: int, name: str, view: str, places: list[float] | None) -> list[Json]:
    """Folded tails are too small to see, and what cannot happen gets no point."""
    odds = listed.rolls[roll]
    cells = zip(listed.rows, listed.weights[roll], listed.column(roll, view), strict=True)
    drawn = [cell for cell in cells if not cell[0].tail]
    reach = _gap(places or []) * (0.43 if len(drawn) <= 100 else 0.55)
    rows = []
    for order, (row, own, weight) in enumerate(drawn):
        if not own:
            continue
        point: Json = {"series": name, "label": label(row.label(view)), "order": order}
        point |= {"y": weight / odds.total, "text": words.percent(weight, odds.total)}
        if places:
            x = places[order]
            point |= {"x": x, "from": x - reach, "to": x + reach}
        rows.append(point | _interval(weight, odds.total) if odds.samples else point)
    if len(listed.rolls) > 1:
        _split_into_runs(rows, view)
    if places and view in _STEPS:
        _fill_gaps(rows, view, _gap(places))
    return rows


def _fill_gaps(rows: list[Json], view: str, step: float) -> None:
    """At least is not 0 between two outcomes, so a bar reaches over to its neighbour."""
    for low, high in pairwise(rows):
        gap = high["x"] - low["x"] - step
        if view == "at-least":
            high["from"] -= gap
        else:
            low["to"] += gap


def _split_into_runs(rows: list[Json], view: str) -> None:
    """A line from a miss's 0 to the least damage would lend a chance to the numbers between."""
    places = [row.get("x", 0) for row in rows]
    step = _gap(places) if view == "exactly" else math.inf
    runs = list(accumulate((b - a > 1.5 * step for a, b in pairwise(places)), initial=0))
    sizes = Counter(runs)
    for row, run in zip(rows, runs, strict=False):
        row |= {"run": run, "lone": sizes[run] == 1}


def _bars(x: Json, tooltip: list[Json], is_faint: bool) -> Json:
    mark: Json = {"type": "bar", **({"color": COLORS[4]} if is_faint else {})}
    if x["type"] == "nominal":
        return {"mark": mark, "encoding": {"x": x, "tooltip": tooltip}}
    # The outline keeps a bar in sight when it is narrower than a pixel.
    mark |= {"type": "rect", "stroke": mark.get("color", COLORS[0]), "strokeWidth": 0.6}
    sides = {"x": x | {"field": "from"}, "x2": {"field": "to"}, "y2": {"datum": 0}}
    return {"mark": mark, "encoding": {**sides, "tooltip": tooltip}}


def _margins(row: Json, places: list[float]) -> Json:
    """An unseen line, kept in one row, that stretches the axis so that few bars stay narrow."""
    margin = (row["to"] - row["from"]) * max(_FEWEST_BARS - len(places), 0) / 2
    row |= {"left": places[0] - margin, "right": places[-1] + margin}
    ends = {"x": {"field": "left", "type": "quantitative"}, "x2": {"field": "right"}}
    return {"mark": {"type": "rule", "opacity": 0, "aria": False}, "encoding": ends}


def _exact_dots(x: Json, tooltip: list[Json]) -> Json:
    color = {"datum": "exact", "scale": {"range": [COLORS[3]]}, "title": None}
    y = {"field": "exact", "type": "quantitative"}
    return {
        "mark": {"type": "point", "filled": True, "size": 40, "opacity": 1},
        "encoding": {"x": x, "y": y, "color": color, "tooltip": tooltip},
    }


def _transposed(named: dict[str, Result]) -> Panel:
    """A line for each outcome across the outputs, or a map if they are too many to follow."""
    listed = rows_of([result.odds for result in named.values()], 24)
    rows: list[Json] = [
        {
            "series": label(row.label()),
            "label": name,
            "y": weights[i] / odds.total,
            "text": words.percent(weights[i], odds.total),
        }
        for i, row in enumerate(listed.rows)
        for name, odds, weights in zip(named, listed.rolls, listed.weights, strict=True)
    ]
    if len(listed.rows) > _FEWEST_BARS:
        cells = [
            row
            | {
                "first": row["series"],
                "second": row["label"],
                "brief": f"{row['y']:.0%}" if 0.005 <= row["y"] < 0.995 else "",
                "label": f"{row['label']}, {row['series']}",
            }
            for row in rows
            if row["y"]
        ]
        columns = "Result", (label(row.label()) for row in listed.rows)
        return maps.heat_map(cells, columns, (None, named), "Chance", is_chance=True)
    x = parts.name_axis(
        "label", None, slanted=sum(len(name) + 2 for name in named) > _LABELS_ACROSS
    )
    tooltip = parts.tooltip(label="Output", series="Result", text="Chance")
    return Panel(rows, parts.lines(rows, x, parts.value_axis("y", "Chance"), tooltip, "Result"))


def _summary(named: dict[str, Result]) -> list[Panel]:
    """Each output's range, the mean, and one standard deviation on either side of it."""
    rows = []
    for name, result in named.items():
        if (found := figures(result.odds)) and found.mean is not None and found.stdev is not None:
            low = max(found.mean - found.stdev, found.lowest)
            high = min(found.mean + found.stdev, found.highest)
            ends = (found.lowest, low, found.mean, high, found.highest)
            fields = zip(("lowest", "low", "x", "high", "highest"), ends, strict=True)
            texts = {"mean": words.number(found.mean), "spread": words.number(found.stdev)}
            row = {"series": name, "range": phrases.extent(result.odds, found), **texts}
            rows.append(row | {field: parts.drawable(end) for field, end in fields})

    def span(low: str, high: str, mark: Json) -> Json:
        x = parts.number_axis(low, "Mean, spread and range")
        x["axis"]["tickCount"] = 10
        return {"mark": mark, "encoding": {"x": x, "x2": {"field": high}}}

    dot = {"type": "point", "filled": True, "size": 90, "opacity": 1}
    tooltip = parts.tooltip(series="Output", mean="Mean", spread="Spread", range="Range")
    drawing = {
        "height": parts.band_height(len(rows)),
        "encoding": {"y": parts.name_axis("series", None), "tooltip": tooltip},
        "layer": [
            span("lowest", "highest", {"type": "rule"}),
            span("low", "high", {"type": "rule", "strokeWidth": 14, "color": COLORS[4]}),
            {"mark": dot, "encoding": {"x": {"field": "x", "type": "quantitative"}}},
        ],
    }
    return [Panel(rows, drawing)] if rows else []
