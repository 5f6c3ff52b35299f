"""Whether a sample fits the exact odds: Pearson's chi-squared test, with a verdict in words."""

from __future__ import annotations

import math
from collections.abc import Iterator

from boxcars.core import words
from boxcars.report.answer import Check
from boxcars.report.odds import Odds
from boxcars.tree.values import describe

_LEAST_EXPECTED = 10
"""Neighbouring outcomes are counted together until this many rolls are expected of them."""

_UNUSUAL, _UNBELIEVABLE = 0.01, 1e-4

Bin = tuple[int, float]
"""How many rolls were seen, and how many were expected."""


def check(sample: Odds, exact: Odds) -> Check:
    strays = [outcome for outcome in sample if outcome not in exact]
    if strays and not exact.left_out:
        verdict = f"The sample does not fit: it has {describe(strays[0])}, which cannot happen."
        return Check(exact, 0.0, verdict)
    seen, rolls = sample.weights, sample.total
    cells = [(seen.get(x, 0), rolls * weight / exact.total) for x, weight in exact.weights.items()]
    if exact.left_out:
        cells.append((sum(seen[outcome] for outcome in strays), float(rolls * exact.left_out)))
    if len(cells) == 1:
        return Check(exact, 1.0, "The sample agrees with the exact odds: there is one outcome.")
    bins = _binned(cells)
    p_value = _pearson(bins) if len(bins) > 1 else _lopsided(max(cells, key=lambda c: c[1]), rolls)
    if len(bins) == 1 and p_value >= _UNUSUAL:
        return Check(exact, p_value, "These are too few rolls to judge the fit.")
    return Check(exact, p_value, _verdict(p_value))


def _binned(cells: list[Bin]) -> list[Bin]:
    bins: list[Bin] = []
    seen, expected = 0, 0.0
    for more_seen, more_expected in cells:
        seen, expected = seen + more_seen, expected + more_expected
        if expected >= _LEAST_EXPECTED:
            bins.append((seen, expected))
            seen, expected = 0, 0.0
    last_seen, last_expected = bins.pop() if bins else (0, 0.0)
    return [*bins, (last_seen + seen, last_expected + expected)]


def _pearson(bins: list[Bin]) -> float:
    gap = sum((seen - expected) ** 2 / expected for seen, expected in bins)
    return chi_squared_tail(gap, len(bins) - 1)


def _lopsided(likeliest: Bin, rolls: int) -> float:
    """Chernoff's bound on straying this far in one outcome, which holds for rare events too."""
    seen, expected = likeliest
    sides = (seen, expected), (rolls - seen, rolls - expected)
    surprise = sum(count * math.log(count / max(mean, 1e-200)) for count, mean in sides if count)
    return min(2 * math.exp(-surprise), 1.0)


def chi_squared_tail(value: float, freedom: int) -> float:
    """The chance that a chi-squared variable is this large or larger.

    >>> round(chi_squared_tail(3.841, 1), 4), round(chi_squared_tail(23.209, 10), 4)
    (0.05, 0.01)
    """
    return min(math.fsum(_tail_terms(value / 2, freedom)), 1.0) if value > 0 else 1.0


def _tail_terms(x: float, freedom: int) -> Iterator[float]:
    # Q(s + 1, x) = Q(s, x) + x^s e^-x / s!, from Q(0, x) = 0 or Q(1/2, x) = erfc(sqrt(x)).
    if freedom % 2:
        yield math.erfc(math.sqrt(x))
    for twice in range(freedom % 2, freedom, 2):
        yield math.exp(twice / 2 * math.log(x) - x - math.lgamma(twice / 2 + 1))


def _verdict(p_value: float) -> str:
    if p_value >= _UNUSUAL:
        share = words.plural(min(round(100 * p_value), 99), "sample")
        return f"The sample agrees with the exact odds: by luck alone, {share} in 100 fit worse."
    if p_value >= _UNBELIEVABLE:
        return (
            "The sample is further from the exact odds than usual: by luck alone, only 1 sample"
            f" in {round(1 / p_value):,} fits worse. Try another seed."
        )
    return (
        "The sample does not fit the exact odds: by luck alone, fewer than 1 sample"
        f" in {round(1 / _UNBELIEVABLE):,} fits worse."
    )
