"""Who has won a fight by each round."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from itertools import accumulate
from typing import TYPE_CHECKING, Any

from boxcars.core import words
from boxcars.core.distribution import Distribution
from boxcars.report.answer import Exhibit

if TYPE_CHECKING:
    from boxcars.report.chart.parts import Panel

_SETTLED = 0.999
"""The chart stops at the round by which this share of fights is over."""


class Winners(Exhibit):
    def __init__(self, build: str | None, names: Sequence[str], endings: Distribution) -> None:
        self._build = build
        self._names = names if names[0] != names[1] else [f"{names[0]} (a)", f"{names[1]} (b)"]
        ways: Counter[tuple[int, bool]] = Counter()
        for (number, hp_left), weight in endings.weights.items():
            ways[number, hp_left > 0] += weight
        rounds = range(1, max(ways)[0] + 1)
        self._a, self._b = (
            [won / endings.total for won in accumulate(ways[number, is_a] for number in rounds)]
            for is_a in (True, False)
        )

    def panels(self) -> list[Panel]:
        from boxcars.report.chart import parts

        shown = 1 + sum(a + b < _SETTLED for a, b in zip(self._a, self._b, strict=True))
        rows = [
            {"series": parts.label(name), "x": number, "y": won, "text": words.percent(won)}
            for name, by_round in zip(self._names, (self._a, self._b), strict=True)
            for number, won in enumerate(by_round[:shown], start=1)
        ]
        x = parts.number_axis("x", f"Round ({self._build})" if self._build else "Round", whole=True)
        tips = parts.tooltip(series="Side", x="Round", text="Has won")
        return [parts.Panel(rows, parts.lines(rows, x, parts.value_axis("y", "Has won"), tips))]

    def fields(self) -> dict[str, Any]:
        return {"won_by_round": [{"build": self._build, "a": self._a, "b": self._b}]}
