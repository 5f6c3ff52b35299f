"""The figures that every view gives for an output."""

from __future__ import annotations

from fractions import Fraction

from msgspec import Struct

from boxcars.report.odds import Odds
from boxcars.report.statistics import Statistics
from boxcars.tree.values import Number

_UNLIKELY = Fraction(1, 10**6)
_FAR = 1000
"""A result so many times the usual size is the sign of a tail that may never die down."""


class Figures(Struct, frozen=True):
    mean: Fraction | None
    """This and the spreads are None where the cut would decide them."""
    mean_is_exact: bool
    stdev: Fraction | None
    mean_deviation: Fraction | None
    median: Number
    lowest: Number
    highest: Number


def figures(odds: Odds) -> Figures | None:
    """None unless there are outcomes, and all are numbers."""
    found = odds._statistics
    if found is None:
        return None
    true_mean = odds._distribution.true_mean
    is_exact = true_mean is not None or (odds.accuracy == "exact" and found.mean_is_exact)
    return Figures(
        average := mean(odds),
        is_exact,
        None if is_spread_unknown(odds) else found.stdev,
        None if average is None else found.mean_deviation,
        found.outcomes[min(odds._place_reaching(Fraction(1, 2)), len(found.outcomes) - 1)],
        *(odds._distribution.ends or (found.outcomes[0], found.outcomes[-1])),
    )


def is_partial(odds: Odds) -> bool:
    """Whether what was cut may well move the statistics: it is likely, or it lies far out."""
    left_out, found = odds.left_out, odds._statistics
    if not left_out or not found or odds._distribution.true_mean is not None:
        return left_out > _UNLIKELY
    reach = found.outcomes[-1] - found.outcomes[0]
    return left_out > _UNLIKELY or left_out * reach > _UNLIKELY * (1 + abs(found.mean))


def is_mean_unknown(odds: Odds) -> bool:
    """Whether the mean of what is listed says more about the cut than about the roll."""
    found = odds._statistics
    if not (found and is_partial(odds)) or odds._distribution.true_mean is not None:
        return False
    reach = found.outcomes[-1] - found.outcomes[0]
    return _reaches_far(found) or 10 * odds.left_out * reach > 1 + abs(found.mean)


def is_spread_unknown(odds: Odds) -> bool:
    """The same of the spread, which may be infinite where the mean is not."""
    found = odds._statistics
    if not (odds.left_out and found):
        return False
    reach = found.outcomes[-1] - found.outcomes[0]
    hidden = odds.left_out * reach**2 / (100 * _UNLIKELY)
    return is_mean_unknown(odds) or (
        hidden > 1 and _reaches_far(found) and hidden > 1 + found.variance
    )


def _reaches_far(found: Statistics) -> bool:
    usual = 1 + abs(Fraction(found.median)) + found.mean_deviation
    return found.outcomes[-1] - found.outcomes[0] > _FAR * usual


def mean(odds: Odds) -> Fraction | None:
    """The mean alone, if there is one to give. It is quicker to find than all the figures."""
    known, found = odds._distribution.true_mean, odds._statistics
    if known is not None or not found or is_mean_unknown(odds):
        return known
    has_cancelled = found.outcomes[0] < 0 < found.outcomes[-1] and not is_partial(odds)
    return Fraction(0) if has_cancelled and abs(found.mean) <= mean_doubt(odds) else found.mean


def mean_doubt(odds: Odds) -> Fraction:
    """About how far the mean of what is listed may be from the true one."""
    found = odds._needed_statistics()
    reach = 1 + max(-found.outcomes[0], found.outcomes[-1])
    return 2 * reach * odds._distribution.doubt
