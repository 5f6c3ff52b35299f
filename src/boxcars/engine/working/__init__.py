"""The working: short steps that reach an answer as one would on paper.

Each method is a function of the `Explainer` and a node. It says its steps and gives the figure that
they lead to, or None if it does not fit. The first that fits is used.
"""

from __future__ import annotations

from fractions import Fraction

from boxcars.core import words
from boxcars.core.budget import Budget
from boxcars.engine import exact
from boxcars.engine.exact import Solved
from boxcars.engine.working import (
    averages,
    binomial,
    cases,
    counting,
    fallback,
    independent,
    open_ended,
)
from boxcars.engine.working.explainer import Explainer, Methods
from boxcars.engine.working.figures import amount
from boxcars.tree.program import Output, Program

_CHANCES = Methods(
    (
        fallback.stated_chance,
        cases.given,
        independent.opposite,
        independent.all_or_any,
        cases.either_of_one_roll,
        cases.chance_by_roll,
        cases.chance_by_test,
        counting.without_modifier,
        independent.best_or_worst,
        binomial.none_or_all,
        binomial.formula,
        open_ended.reaching,
        open_ended.any_success,
        counting.grid,
        counting.opposed_rolls,
        counting.favourable_rolls,
    ),
    last_resort=fallback.chance,
)
_AVERAGES = Methods(
    (
        averages.of_fair_die,
        averages.of_yes_or_no,
        averages.of_sum,
        averages.of_product,
        averages.of_like_dice,
        open_ended.average,
        cases.average_by_roll,
        cases.average_by_test,
        counting.average,
    ),
    last_resort=fallback.average,
)


def explain(
    program: Program, output: Output, budget: Budget, known: Solved | None = None
) -> list[str]:
    """The steps, unnumbered. The last one gives the answer."""
    return derive(program, output, budget, known)[0]


def derive(
    program: Program, output: Output, budget: Budget, known: Solved | None = None
) -> tuple[list[str], Fraction | None]:
    """The steps and the figure that they reach: the chance of yes, or the average of numbers."""
    node, yes_no = program.closed(output, budget), output.yes_no
    odds, game = known or exact.solved(program, output, budget)
    if game:
        from boxcars.engine.working.strategy import strategy

        return strategy(node, odds, game, budget), odds.exact_mean()
    explainer = Explainer({node: odds}, budget, _CHANCES, _AVERAGES)
    if not odds.is_numeric:
        return fallback.likeliest(odds, program.show), None
    if yes_no or (odds.size == 2 and odds.weights.keys() == {0, 1}):
        ways = explainer.chance(node)
        answer = f"So the chance{'' if yes_no else ' of a 1'} is {ways.in_full()}."
        return [*explainer.steps, answer], ways.fraction
    average = explainer.average(node)
    exactly, rounded = amount(average), words.number(average)
    figure = f"{exactly}, or about {rounded}" if "/" in exactly else exactly
    return [*explainer.steps, f"So the average is {figure}."], average
