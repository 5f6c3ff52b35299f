"""Odds from elsewhere, in the form of ours."""

from collections import Counter
from fractions import Fraction


def chances(results):
    """Of equally likely results."""
    counts = Counter(results)
    return {result: Fraction(count, counts.total()) for result, count in counts.items()}


def of_icepool(die):
    return {outcome: Fraction(n, die.denominator()) for outcome, n in die.items() if n}
