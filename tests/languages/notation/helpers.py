"""Shorthand for the tests of notation and the roller."""

from fractions import Fraction

from boxcars.core.budget import Budget
from boxcars.engine import exact
from boxcars.languages.loading import load


def program(text, dialect="default", **params):
    return load(text, language="notation", dialect=dialect, params=params, budget=Budget(20))


def distribution(text, dialect="default", **params):
    """The odds of the last output."""
    loaded = program(text, dialect, **params)
    return exact.odds(loaded.closed(loaded.outputs[-1]), Budget(20))


def chances(text, dialect="default", **params):
    odds = distribution(text, dialect, **params)
    return {outcome: Fraction(weight, odds.total) for outcome, weight in odds.weights.items()}
