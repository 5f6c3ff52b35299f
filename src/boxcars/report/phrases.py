"""A few words for one thing: an output's name, a chance, a range, a setting."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Any

from boxcars.core import words
from boxcars.core.digits import digits
from boxcars.report.answer import Result, Series
from boxcars.report.captions import Captions
from boxcars.report.figures import Figures
from boxcars.report.intervals import wilson
from boxcars.report.odds import TRIFLE, Odds
from boxcars.report.outcomes import LONGEST, as_typed, in_short
from boxcars.report.style import shortened
from boxcars.tree.values import Number

Named = Sequence[tuple[str, Result]]


def full_names(results: Sequence[Result]) -> list[str]:
    """What tells each output from the others: its build, its label, or both."""
    return _names([(result.build, result.label) for result in results])


def names(results: Sequence[Result]) -> list[str]:
    """The same, each on one short line, and no two alike."""
    return _distinct(full_names(results))


def named(results: Sequence[Result]) -> Named:
    return list(zip(names(results), results, strict=True))


def series_names(series: Sequence[Series]) -> list[str]:
    return _distinct(_names([(one.build, measure_name(one)) for one in series]))


def measure_name(series: Series) -> str:
    title = series.title or series.measure
    return title if series.is_chance else f"{series.statistic} {title}"


def measured(series: Series, value: Number) -> str:
    if series.is_chance and not value and not series.is_zero_exact:
        return _at_most(series.doubt)
    return words.spoken_chance(value) if series.is_chance else words.number(value)


def brief(text: str, most: int = LONGEST) -> str:
    return shortened(" ".join(text.split()), most)


def fraction(weight: int, total: int) -> str:
    """Counts of rolls are left as they are, while they are short enough to mean something."""
    factor = math.gcd(weight, total)
    return words.ratio(weight, total) or f"{digits(weight // factor)}/{digits(total // factor)}"


def yes_weight(odds: Odds) -> int:
    return odds._distribution.weights.get(1, 0)


def chance_of_yes(odds: Odds) -> str:
    figure, aside = yes_in_parts(odds)
    return f"{figure} ({aside})" if aside else figure


def yes_in_parts(odds: Odds, longest_total: float = math.inf) -> tuple[str, str]:
    """A figure and an aside. What was cut or rounded away may hold either answer."""
    weight, total = yes_weight(odds), odds.total
    if not total:
        return "no result", ""
    if odds.samples:
        interval = percent_interval(*odds.interval(1))
        count = f"{weight:,} of {words.plural(total, 'roll')}"
        if weight in (0, total):
            return count, interval
        return words.percent(weight, total), f"{count}; {interval}"
    doubt = odds._distribution.doubt
    if doubt and (not weight or (doubt < TRIFLE and doubt * 100 * total > weight)):
        return _at_most(doubt + Fraction(weight, total)), ""
    if doubt * 100 * total > weight and odds.left_out:
        most = Fraction(weight, total) + doubt
        return f"{words.percent(weight, total)} to {words.percent(most)}", ""
    if doubt and weight == total:
        return words.percent(1 - doubt), ""
    return words.chance(weight, total, exact=not doubt and total <= longest_total)


def short_chance(odds: Odds) -> str:
    """The chance of yes, for a column."""
    weight = yes_weight(odds)
    if odds.accuracy != "exact" and weight in (0, odds.total):
        doubt = wilson(0, odds.total)[1] if odds.samples else odds._distribution.doubt
        if doubt:
            bound = words.column_percent(1 - Fraction(doubt) if weight else doubt)
            return (">" if weight else "<") + bound.lstrip("<>")
    return words.column_percent(weight, odds.total or 1)


def places_for(largest: words.Real) -> int:
    """Decimal places for a column of percentages, so that its largest shows three figures."""
    return next((places for places in range(2, 8) if largest * 10**places >= 1), 8)


def percent_interval(low: float, high: float) -> str:
    if not low:
        return f"95% sure it is under {words.percent(high)}"
    if high == 1:
        return f"95% sure it is over {words.percent(low)}"
    return f"95% interval {words.percent(low)} to {words.percent(high)}"


def mean_interval(odds: Odds) -> str:
    """With enough places that the two ends differ."""
    if odds.total < 2:
        return "unknown"
    low, high = odds.mean_interval()
    places = next((n for n in range(2, 7) if (high - low) * 10**n >= 3), 2)
    return f"{words.decimal(low, places)} to {words.decimal(high, places)}"


def extent(odds: Odds, found: Figures) -> str:
    """The range. That of a cut roll goes on."""
    low, high = in_short(found.lowest), in_short(found.highest)
    if odds._distribution.rest_from is not None and odds._distribution.is_cut:
        return f"{low} and up"
    listed = low if found.lowest == found.highest else f"{low} to {high}"
    if odds._distribution.ends == ():
        return f"{listed} (and rarer ones)"
    return f"{listed} (cut)" if odds._distribution.is_cut else listed


def settings(values: Mapping[str, Any], captions: Captions | None = None) -> str:
    """Those that are absent or off go without saying.

    >>> settings({"chance": Fraction(1, 4), "luck": None, "rote": True, "then": [{"ap": 1}]})
    'chance=0.25, rote, then=(ap=1)'
    """
    return ", ".join(
        _setting(name, value, captions)
        for name, value in values.items()
        if value is not False and value not in (None, [], (), {})
    )


def _setting(name: str, value: Any, captions: Captions | None) -> str:
    caption = captions.parameter(name) if captions else None
    if value is True:
        return caption.label if caption else name
    parts = (
        f"({settings(x, captions)})"
        if isinstance(x, Mapping)
        else caption.say(x)
        if caption
        else as_typed(x)
        for x in (value if isinstance(value, list | tuple) else [value])
    )
    return f"{caption.label} {' '.join(parts)}" if caption else f"{name}={' '.join(parts)}"


def _at_most(doubt: Fraction) -> str:
    return words.spoken_chance(doubt) if doubt < TRIFLE else f"at most {words.percent(doubt)}"


def _names(pairs: Sequence[tuple[str | None, str]]) -> list[str]:
    is_one_each = len({build for build, _ in pairs}) == len(pairs)
    return [
        label if build in (None, label) else f"{build}" if is_one_each else f"{build}: {label}"
        for build, label in pairs
    ]


def _distinct(texts: Sequence[str]) -> list[str]:
    seen: Counter[str] = Counter()
    found = []
    for text in map(brief, texts):
        seen[text] += 1
        found.append(text if seen[text] == 1 else f"{text} ({seen[text]})")
    return found
