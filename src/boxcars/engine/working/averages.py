"""Averages add, and those of separate rolls multiply."""

from __future__ import annotations

from fractions import Fraction
from math import prod

from boxcars.engine.working.explainer import MOST_PARTS, Explainer
from boxcars.engine.working.figures import added, amount
from boxcars.engine.working.naming import name
from boxcars.engine.working.patterns import is_test, like_dice
from boxcars.tree import operators as ops
from boxcars.tree.nodes import Const, If, Node, Op, Uniform


def of_fair_die(explainer: Explainer, node: Node) -> Fraction | None:
    if (fixed := explainer.constant(node)) is not None:
        return Fraction(fixed)
    if not isinstance(node, Uniform):
        return None
    low, high = explainer.average(node.low), explainer.average(node.high)
    mean, ends = (low + high) / 2, added(map(amount, (low, high)))
    die = name(node, "the die")
    explainer.say(
        f"The average of {die} is midway between its ends: ({ends}) / 2 = {amount(mean)}."
    )
    return mean


def of_yes_or_no(explainer: Explainer, node: Node) -> Fraction | None:
    if not (is_test(node) or (isinstance(node, If) and explainer.is_yes_or_no(node))):
        return None
    ways = explainer.chance(node)
    explainer.say(f"A success counts 1 and a failure 0, so that averages {amount(ways.fraction)}.")
    return ways.fraction


def of_sum(explainer: Explainer, node: Node) -> Fraction | None:
    match node:
        case Op(ops.NEGATE, (term,)):
            return -explainer.average(term)
        case Op(ops.ADD, terms) if len(terms) <= 2 * MOST_PARTS:
            parts = [explainer.average(term) for term in terms]
            mean = sum(parts, Fraction())
            explainer.say(f"Averages add: {added(map(amount, parts))} = {amount(mean)}.")
            return mean
    return None


def of_product(explainer: Explainer, node: Node) -> Fraction | None:
    match node:
        case Op(ops.DIVIDE, (top, Const(bottom))) if bottom:
            part = explainer.average(top)
            mean: Fraction = part / bottom
            explainer.say(f"Divide the average by {amount(bottom)}, which gives {amount(mean)}.")
            return mean
        case Op(ops.MULTIPLY, factors) if len(factors) <= MOST_PARTS:
            parts = [explainer.average(factor) for factor in factors]
            mean, product = prod(parts, start=Fraction(1)), " x ".join(map(amount, parts))
            are_rolls = sum(not factor.facts.is_pure for factor in factors) > 1
            lead = "The averages of separate rolls multiply" if are_rolls else "Multiply"
            explainer.say(f"{lead}: {product} = {amount(mean)}.")
            return mean
    return None


def of_like_dice(explainer: Explainer, node: Node) -> Fraction | None:
    if not (found := like_dice(node)):
        return None
    count, one = explainer.average(found[0]), explainer.average(found[1])
    how_many = amount(count) if found[0].facts.is_pure else f"on average {amount(count)}"
    product = f"{amount(count)} x {amount(one)} = {amount(count * one)}"
    explainer.say(f"Averages add, and there are {how_many} of these: {product}.")
    return count * one
