"""Refusing, before it starts, to write out what would not fit in memory or in the time left."""

from __future__ import annotations

from collections.abc import Iterable
from fractions import Fraction
from time import perf_counter
from typing import Literal

from boxcars.advice import SIMULATE, Advice, Set, remedies
from boxcars.core import speeds
from boxcars.core.budget import Budget
from boxcars.errors import DiceError
from boxcars.report.answer import Answer, Result
from boxcars.report.outcomes import check_depth
from boxcars.tree.values import Bag, Pair, Value, size

_OVERTIME = 1.0
"""Seconds past the limit. Even when the time is up, what was found in it is worth having."""

_SECONDS_AN_OUTPUT = 7 * speeds.NODE
_ENTRIES_A_WHOLE_NUMBER = {"table": 0.6, "json": 0.7, "csv": 1.8}
_ENTRIES_AN_OUTCOME = {"table": 4, "json": 7, "csv": 10}
_ENTRIES_A_FRACTION = 7  # on top of that, mostly for hashing
_SECONDS_A_PART = 8 * speeds.STATEMENT
_SECONDS_A_CHARACTER = speeds.STATEMENT
_PASSES_OVER_WEIGHTS = 14
_WORTH_TIMING = 20_000  # outcomes

_BYTES_AN_OUTPUT = 2000
_BYTES_A_ROW = 150
_COPIES = 4
"""Text is held as pieces, joined, and encoded."""


def charge_table(answer: Answer, budget: Budget) -> None:
    """For sorting the outcomes and finding their statistics."""
    memory = _BYTES_AN_OUTPUT * len(answer.outputs)
    what, way_out = "a table of so many outcomes", "ask about fewer"
    _charge(budget, what, _seconds(answer, "table"), memory, way_out)
    _charge(budget, what, _seconds_for_weights(answer), memory, way_out)


def charge_listing(
    answer: Answer, form: Literal["json", "csv"], fractions: bool, budget: Budget
) -> None:
    """For writing every outcome in full."""
    what = "a list of every outcome"
    way_out = "leave out the fractions" if fractions else "use the table format"
    seconds = _seconds(answer, form)
    rows = sum(result.odds._distribution.size for result in answer.outputs)
    memory = _BYTES_A_ROW * rows + _BYTES_AN_OUTPUT * len(answer.outputs)
    _charge(budget, what, seconds, memory, way_out)  # since even measuring them takes time
    characters = sum(len(roll.label) + len(roll.text) + len(roll.detail) for roll in answer.rolls)
    for result in answer.outputs:
        characters += _length_of_outcomes(result)
        if fractions:
            characters += sum(weight.bit_length() for weight in result.odds._counts) // 3
        if form == "csv":
            total = result.odds.total.bit_length() // 3 if fractions else 0
            characters += len(result.odds) * (len(result.label) + len(result.build or "") + total)
    seconds += characters * _SECONDS_A_CHARACTER + _seconds_for_weights(answer)
    _charge(budget, what, seconds, memory + characters * _COPIES, way_out)


def charge_roll(value: Value, budget: Budget) -> None:
    """For writing the value of one roll."""
    if isinstance(value, Bag | Pair):
        characters = _length(value)
        seconds = size(value) * _SECONDS_A_PART + characters * _SECONDS_A_CHARACTER
        _charge(budget, "the text of this roll", seconds, characters * _COPIES, "roll its sum")


def _charge(budget: Budget, what: str, seconds: float, memory: int, way_out: str) -> None:
    if seconds <= _OVERTIME and memory <= budget.memory:
        return
    try:
        budget.charge(what, memory=memory, seconds=seconds - _OVERTIME)
    except DiceError as error:
        error.hint = Advice(way_out, *(x for x in remedies(error.hint, Set) if x != SIMULATE))
        raise


def _seconds(answer: Answer, form: str) -> float:
    return sum(_SECONDS_AN_OUTPUT + _seconds_for_outcomes(each, form) for each in answer.outputs)


def _seconds_for_weights(answer: Answer) -> float:
    """One pass is timed, since its cost turns on how the weights lie in memory."""
    rolls = [result.odds for result in answer.outputs]
    tables = [odds._counts for odds in rolls if odds._distribution.size > _WORTH_TIMING]
    started = perf_counter()
    for weights in tables:
        sum(weights)
    return (perf_counter() - started) * _PASSES_OVER_WEIGHTS


def _seconds_for_outcomes(result: Result, form: str) -> float:
    odds = result.odds._distribution
    if odds.is_whole:
        return odds.size * _ENTRIES_A_WHOLE_NUMBER[form] * speeds.ENTRY
    outcomes: Iterable[Value] = odds.weights
    if form == "table":  # which sorts pairs part by part, but shows only the start of a bag
        outcomes = outcomes if Pair in odds.kinds else ()
    each = _ENTRIES_AN_OUTCOME[form] + _ENTRIES_A_FRACTION * (Fraction in odds.kinds)
    return odds.size * each * speeds.ENTRY + sum(map(size, outcomes)) * _SECONDS_A_PART


def _length_of_outcomes(result: Result) -> int:
    if result.odds._distribution.is_whole:
        return sum(map(int.bit_length, result.odds)) // 3
    return sum(map(_length, result.odds))


def _length(value: Value, depth: int = 0) -> int:
    """About how many characters it takes."""
    if type(value) is int or type(value) is Fraction:
        return (value.numerator.bit_length() + value.denominator.bit_length()) // 3 + 2
    if type(value) is Bag:
        return len(value) * max(map(_length, value[:1] + value[-1:]), default=0)
    if not isinstance(value, tuple | Pair):
        return len(str(value))
    check_depth(depth)
    parts = (value.first, value.second) if isinstance(value, Pair) else value
    return 12 + sum(_length(part, depth + 1) for part in parts)
