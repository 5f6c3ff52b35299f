"""One Vega-Lite chart for any answer, which serves files, notebooks and the web page alike.

Every number is in the named `datasets`. Where only they differ between two charts, a page can
replace them in place. Users' text appears only as data, legend entries and titles.
"""

from __future__ import annotations

from textwrap import wrap

from boxcars import limits
from boxcars.errors import DiceError
from boxcars.report import check_view
from boxcars.report.answer import Answer
from boxcars.report.chart.odds import odds_panels
from boxcars.report.chart.parts import COLORS, Json, label
from boxcars.report.chart.sweeps import sweep_panels

_MOST_PANELS = 40
_WIDTH = 640
_HEIGHT = 320
_INK, _SOFT_INK, _RULE = "#1f2328", "#59636e", "#e4e7eb"

_TEXT = {"labelColor": _SOFT_INK, "titleColor": _INK, "labelFontSize": 12, "titleFontSize": 12}
_CONFIG = {
    "view": {"stroke": None},
    "mark": {"color": COLORS[0]},
    "title": {"anchor": "start", "color": _INK, "fontSize": 15, "offset": 14, "lineHeight": 20},
    "axis": _TEXT | {"gridColor": _RULE, "domainColor": _SOFT_INK, "tickColor": _SOFT_INK},
    "axisY": {"domain": False, "ticks": False, "labelPadding": 6, "titlePadding": 10},
    "legend": _TEXT | {"labelLimit": 260, "symbolOpacity": 1},
    "rule": {"color": _INK},
}


def spec(answer: Answer, view: str = "exactly") -> Json:
    check_view(view)
    if answer.rolls:
        raise DiceError("usage", "a roll has no chart", "plot its odds, or a sample of many rolls")
    if answer.sweep:
        panels = sweep_panels(answer.sweep, answer.solutions)
    else:
        panels = odds_panels(answer.outputs, answer.main_output, view)
    panels += [panel for exhibit in answer.exhibits for panel in exhibit.panels()]
    if not panels:
        raise DiceError("value", "there is nothing to draw: no output has a result")
    message = "the chart would have more than {} panels"
    limits.check(len(panels), _MOST_PANELS, message, "plot fewer builds or measures")
    names = ["points", *(f"points{number}" for number in range(2, len(panels) + 1))]
    drawings = [
        {"data": {"name": name}, "width": _WIDTH, "height": _HEIGHT, **panel.drawing}
        for name, panel in zip(names, panels, strict=True)
    ]
    apart = {"scale": {"color": "independent", "shape": "independent"}}
    title = wrap(label(answer.summary), 84, max_lines=3, placeholder=" ...")
    return {
        "$schema": "https://vega.github.io/schema/vega-lite/v6.json",
        **({"title": {"text": title}} if title else {}),
        "datasets": {name: panel.rows for name, panel in zip(names, panels, strict=True)},
        **(drawings[0] if len(drawings) == 1 else {"vconcat": drawings, "resolve": apart}),
        "background": "white",
        "padding": 16,
        "config": _CONFIG,
    }
