from fractions import Fraction

from boxcars.core.budget import Budget
from boxcars.languages.loading import load


def run(text, budget=None, **params):
    program = load(text, language="anydice", params=params, budget=budget or Budget(30))
    for output in program.outputs:
        output.odds()
    return program


def chances(program):
    tables = [output.odds() for output in program.outputs]
    return [{x: Fraction(w, odds.total) for x, w in odds.weights.items()} for odds in tables]


def odds(text, **params):
    [only] = chances(run(text, **params))
    return only
