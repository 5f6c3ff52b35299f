"""What the formats that list every outcome have in common."""

from __future__ import annotations

from collections.abc import Iterable
from fractions import Fraction

from boxcars.core.budget import Budget
from boxcars.errors import DiceError
from boxcars.report.answer import Answer
from boxcars.report.odds import Odds
from boxcars.report.outcomes import check_depth
from boxcars.tree.values import Bag, Pair, Value

_FLOAT_BITS = 1074 + 128
"""Lower bits of a total cannot change even the smallest float."""

_BYTES_PER_ROW = 150
_COPIES = 4
"""Text is held as pieces, joined, and encoded."""

_TRIFLE = 2_000_000
_CHARACTERS_PER_SECOND = 2e7


def probabilities(weights: Iterable[int], total: int) -> list[float]:
    """The nearest floats, without dividing long integers."""
    dropped = max(total.bit_length() - _FLOAT_BITS, 0)
    total >>= dropped
    return [int(weight >> dropped) / total for weight in weights]


def charge_listing(answer: Answer, fractions: bool, budget: Budget) -> None:
    """Refuse to write out in full what would not fit in memory or in the time that is left."""
    sizes: dict[int, int] = {}
    rows = sum(len(result.odds) for result in answer.outputs)
    characters = sum(_characters(result.odds, fractions, sizes) for result in answer.outputs)
    characters += sum(_size(roll.value, sizes) for roll in answer.rolls)
    memory = rows * _BYTES_PER_ROW + characters * _COPIES
    if memory < _TRIFLE:  # even when the time is up, what was found in it is worth having
        return
    try:
        budget.charge(
            "a list of every outcome", memory=memory, seconds=characters / _CHARACTERS_PER_SECOND
        )
    except DiceError as error:
        way_out = "leave out the fractions" if fractions else "use the table format"
        error.hint = f"{way_out}, or raise the limit with --memory-limit or --time-limit"
        raise


def _characters(odds: Odds, fractions: bool, sizes: dict[int, int]) -> int:
    weights = sum(weight.bit_length() for weight in odds._counts) // 3 if fractions else 0
    if odds._distribution.is_whole:
        return weights + sum(map(int.bit_length, odds)) // 3
    return weights + sum(_size(outcome, sizes) for outcome in odds)


def _size(value: Value, sizes: dict[int, int], depth: int = 0) -> int:
    """About how long it is as text. Pairs may share their parts, so `sizes` remembers each."""
    if type(value) is int or type(value) is Fraction:
        return (value.numerator.bit_length() + value.denominator.bit_length()) // 3 + 3
    if not isinstance(value, tuple | Pair):
        return len(str(value))
    if type(value) is Bag:
        return sum(_size(atom, sizes) for atom in value)
    if id(value) not in sizes:
        check_depth(depth)
        parts = (value.first, value.second) if isinstance(value, Pair) else value
        sizes[id(value)] = 50 + sum(_size(part, sizes, depth + 1) for part in parts)
    return sizes[id(value)]
