"""Charts of cells: heat maps, and the choices of a strategy."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence

from boxcars.report.chart import parts
from boxcars.report.chart.parts import COLORS, Json, Panel, label
from boxcars.report.outcomes import in_short
from boxcars.tree.values import Number

_MOST_MARKED = 12
"""Columns in which each cell has room for its figure."""


def heat_map(
    cells: list[Json],
    across: tuple[str | None, Iterable[str]],
    down: tuple[str | None, Iterable[str]],
    title: str,
    *,
    is_chance: bool,
    extent: Sequence[float] | None = None,
) -> Panel:
    """Each cell has its `first` and `second` labels, a value `y`, a `label` and a `text`.

    Maps that are to be compared are given one `extent`.
    """
    x, y = _side("first", *across), _side("second", *down)
    heights = [cell["y"] for cell in cells if cell["y"] is not None] or [0]
    low, high = extent or (min(heights), max(heights))
    color = parts.value_axis("y", title, is_chance=is_chance)
    scale = {"scheme": "viridis", "domain": [low, high if high > low else low + 1]}
    color |= {"legend": {"format": color.pop("axis")["format"]}, "scale": scale}
    tooltip = parts.tooltip(label="At", text="Chance" if is_chance else "Value")
    layers: list[Json] = [{"mark": "rect", "encoding": {"color": color, "tooltip": tooltip}}]
    columns, lines = len(x["scale"]["domain"]), len(y["scale"]["domain"])
    if columns <= _MOST_MARKED and all("brief" in cell for cell in cells):
        is_light = {"test": f"datum.y > {low + (high - low) * 0.6}", "value": "black"}
        ink = {"text": {"field": "brief"}, "color": {"condition": is_light, "value": "white"}}
        layers.append({"mark": {"type": "text", "aria": False}, "encoding": ink})
    height = min(max(26 * lines, 80), max(360, 18 * lines))
    return Panel(cells, {"height": height, "encoding": {"x": x, "y": y}, "layer": layers})


def _side(field: str, title: str | None, labels: Iterable[str]) -> Json:
    names = list(dict.fromkeys(labels))
    is_crowded = field == "first" and len(names) <= 30 and sum(map(len, names)) > 60
    return parts.name_axis(field, title, slanted=is_crowded) | {"scale": {"domain": names}}


def choices(cells: Mapping[tuple[Number, ...], str], names: Sequence[str], title: str) -> Panel:
    rows = [
        {
            "first": in_short(at[0]),
            "second": in_short(at[1]) if at[1:] else "",
            "text": label(action),
        }
        | {"label": ", ".join(f"{name}={in_short(x)}" for name, x in zip(names, at, strict=True))}
        for at, action in cells.items()
    ]
    sides = [[in_short(x) for x in sorted({at[i] for at in cells})] for i in range(len(names))]
    color = parts.name_axis("text", "Take") | {"scale": {"range": list(COLORS)}}
    del color["axis"]
    encoding = {
        "x": _side("first", names[0], sides[0]),
        "y": _side("second", names[1], sides[1][::-1])
        if names[1:]
        else _side("second", None, [""]),
        "color": color,
        "tooltip": parts.tooltip(label="At", text="Take"),
    }
    height = {"height": min(24 * len(sides[1]), 320) if names[1:] else 40}
    return Panel(rows, {"title": label(title), "mark": "rect", "encoding": encoding} | height)
