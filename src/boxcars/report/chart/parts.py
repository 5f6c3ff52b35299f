"""The pieces of Vega-Lite that all charts are made of."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from msgspec import Struct

from boxcars.report.statistics import as_float
from boxcars.report.style import harmless
from boxcars.tree.values import Number

Json = dict[str, Any]

COLORS: tuple[str, ...] = (
    "#0072b2",
    "#e69f00",
    "#009e73",
    "#d55e00",
    "#56b4e9",
    "#cc79a7",
    "#7f7f7f",
)
COLORS += ("#882255", "#999933", "#332288")
"""Okabe and Ito's palette for colour-blind readers, less its yellow, with grey for its black,
and three of Paul Tol's muted colours."""

_MANY_COLORS = {"name": "viridis", "extent": [0, 0.9]}
"""For more lines than that. Its last yellow would be lost on white."""

_MOST_MARKED = 60
"""A line with more points than this shows none of them."""

_LARGEST = 1e300


class Panel(Struct, frozen=True):
    rows: list[Json]
    drawing: Json

    def titled(self, title: str) -> Panel:
        return Panel(self.rows, self.drawing | {"title": _title(title)})


def label(text: str) -> str:
    """Text for a chart. Vega keeps labels as an object's keys, so none may be a name it has."""
    text = harmless(text).encode(errors="backslashreplace").decode()
    text = text.replace("\ufffe", "").replace("\uffff", "")  # XML has no place for these
    is_inherited = text.startswith(("__", "toString", "toLocale", "hasOwn", "isProto", "property"))
    return f"{text} " if is_inherited or text in ("constructor", "valueOf") else text


def in_words(name: str) -> str:
    """
    >>> in_words("tries_needed"), in_words("AC")
    ('Tries needed', 'AC')
    """
    return name[:1].upper() + name[1:].replace("_", " ")


def _title(text: str | None) -> str | None:
    """Vega-Lite copies titles into expressions without escaping backslashes."""
    return text and label(text).replace("\\", "\N{SET MINUS}")


def drawable(value: Number | None) -> float | None:
    near = as_float(value)
    return near if near is not None and abs(near) < _LARGEST else None


def positions(values: Sequence[Any]) -> list[float] | None:
    """Where to draw rising values on a number line, if they are numbers that it can tell apart."""
    if not all(isinstance(value, Number) and not isinstance(value, bool) for value in values):
        return None
    places = [place for value in values if (place := drawable(value)) is not None]
    if len(set(places)) < len(values):
        return None
    is_precise = len(places) < 2 or max(places) - min(places) > 1e-9 * abs(places[0])
    return places if is_precise else None


def _channel(field: str, kind: str, title: str | None, **more: Any) -> Json:
    return {"field": field, "type": kind, "title": _title(title), **more}


def number_axis(field: str, title: str | None, *, whole: bool = False) -> Json:
    axis: Json = {"grid": False, "format": ",.12~g", "labelFlush": False, "labelSeparation": 8}
    axis["labelExpr"] = (
        "abs(datum.value) >= 1e12 ? format(datum.value, '.4~e') : "
        "abs(datum.value) >= 1e9 ? format(datum.value / 1e9, '.7~g') + ' billion' : datum.label"
    )
    if whole:
        axis["labelExpr"] = f"datum.value % 1 ? '' : {axis['labelExpr']}"
        axis["tickMinStep"] = 1
    scale = {"zero": False, "nice": False, "padding": 10}
    return _channel(field, "quantitative", title, axis=axis, scale=scale)


def name_axis(field: str, title: str | None, *, slanted: bool = False) -> Json:
    axis = {"labelAngle": -45 if slanted else 0, "labelOverlap": True, "labelLimit": 220}
    return _channel(field, "nominal", title, axis=axis, sort=None)


def value_axis(field: str, title: str | None, *, is_chance: bool = True) -> Json:
    axis = {"format": ".4~p" if is_chance else ",.6~g", "tickCount": 6}
    scale = {"nice": axis["tickCount"]}
    return _channel(field, "quantitative", title, axis=axis, scale=scale)


def tooltip(**titles: str) -> list[Json]:
    return [{"field": field, "type": "nominal", "title": title} for field, title in titles.items()]


def colors(names: list[str], legend: str | None) -> Json:
    """A colour for each `series`."""
    scale = {"range": list(COLORS)} if len(names) <= len(COLORS) else {"scheme": _MANY_COLORS}
    return _channel("series", "nominal", legend, scale={"domain": names, **scale})


def lines(
    rows: list[Json], x: Json, y: Json, tips: list[Json], legend: str | None = None, steps: str = ""
) -> Json:
    """A line for each `series` in the rows, told apart by the shape of its points too.

    It joins only points of the same `run`.
    """
    names = list(dict.fromkeys(row["series"] for row in rows))
    is_few = len(names) <= len(COLORS)
    is_marked = len(rows) <= _MOST_MARKED * len(names)
    encoding = {"x": x, "y": y}
    on_points: Json = {}
    if len(names) > 1:
        series = _channel("series", "nominal", legend)
        encoding["color"] = colors(names, legend)
        if is_few and is_marked:
            on_points["shape"] = series | {"scale": {"domain": names}}
    if not is_marked:  # hidden points still carry the tooltips, and a lone one has no line to show
        on_points["opacity"] = {"condition": {"test": "datum.lone", "value": 1}, "value": 0}
    size = 45 if is_few and is_marked else 18
    line = {"type": "line", "strokeWidth": 2, "strokeJoin": "round"}
    line |= {"interpolate": steps} if steps else {}
    points = {"type": "point", "filled": True, "size": size, "opacity": 1}
    return {
        "encoding": encoding,
        "layer": [
            {"mark": line, "encoding": {"detail": {"field": "run"}}},
            {"mark": points, "encoding": {"tooltip": tips, **on_points}},
        ],
    }


def ranking(rows: list[Json], title: str, *, is_chance: bool = True) -> Panel:
    """A level bar for each row's `y`, named by its `series` and marked with its `text`."""
    x = value_axis("y", title, is_chance=is_chance)
    layers: list[Json] = [
        {"mark": {"type": "bar", "height": {"band": 0.7}}},
        {
            "mark": {"type": "text", "align": "left", "dx": 6},
            "encoding": {"text": {"field": "text"}},
        },
    ]
    encoding = {
        "x": x | {"scale": {"domain": [0, 1]}} if is_chance else x,
        "y": name_axis("series", None),
        "tooltip": tooltip(series="Output", text="Chance" if is_chance else "Mean"),
    }
    if any("low" in row for row in rows):
        layers[1]["encoding"]["x"] = {"field": "high", "type": "quantitative"}
        layers.append(whiskers("x"))
    return Panel(rows, {"height": band_height(len(rows)), "encoding": encoding, "layer": layers})


def whiskers(along: str, **across: Json) -> Json:
    """A sample's intervals, from `low` to `high`."""
    ends = {along: {"field": "low", "type": "quantitative"}, f"{along}2": {"field": "high"}}
    return {"mark": {"type": "rule", "strokeWidth": 1.5}, "encoding": ends | across}


def band_height(rows: int) -> int:
    return min(max(30 * rows, 40), 900)
