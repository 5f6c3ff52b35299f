"""The die that an expanding call gives: the results of its runs, mixed only when needed.

In `result: 1 + [rounds HP - DAMAGE]` one mixture is simply a part of the next. Mixing each in turn
would cost a whole table for every state. Left unmixed they form a chain without cycles, and
chances can be pushed forward through it. Dropped runs, carried locals and the depth limit have
all had their effect by then.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from fractions import Fraction

from boxcars import limits
from boxcars.core import mixing, rounding, sums
from boxcars.core.budget import Budget
from boxcars.core.chain_totals import Endings, Layers, Level, Shifts
from boxcars.core.distribution import Distribution, Weights
from boxcars.core.precision import TooCoarse
from boxcars.languages.anydice.values import DEEPEST, EMPTY, Die, Shifted, Value

Tally = dict[int | Die, int]
"""The results of the runs that were not dropped, with their weights."""

_COST_OF_PUSHING = 1  # along one move, where mixing one outcome costs 1
_MOST_PASSES = 3  # after these it is shared widely enough to deserve its own table
_FEW_ADDS = 3
_BITS_WORTH_PUSHING = 1000
_WORTH_REDUCING_BITS = range(64, 1 << 14)


class Mixture(Die):
    is_empty = False
    steps = DEEPEST  # runs may be dropped or share locals, so no tree stands for them

    def __init__(self, parts: Tally, out_of: int, budget: Budget, error: float = 0.0) -> None:
        self.parts = parts
        self.out_of = out_of
        """The weight of all runs, with those that were dropped."""
        height = -1
        for part in parts:
            if isinstance(part, Die) and part.height > height:
                height = part.height
        self._has_dice, self.height = height >= 0, height + 1 or 1
        self._error = error
        self._budget = budget
        self._mixed: Distribution | None = None
        self._row: Tally | None = None
        self._passes = 0

    def faces(self) -> Distribution:
        if self._mixed is None:
            chain = self._chain() if self.height > 1 else None
            odds = self._push_through(chain) if chain else self._mix_from_below()
            self._mixed = rounding.rounded_if_long(odds, self._budget)
        return self._mixed

    @property
    def is_plain(self) -> bool:
        """Whether every run gave a number, with an exact weight."""
        return not (self._has_dice or self._error) and sum(self.parts.values()) == self.out_of

    def bytes_held(self) -> float:
        return len(self.parts) * (100 + self.out_of.bit_length() // 8)

    def as_row(self) -> Tally:
        """Its share of a larger mixture. If it has been in one before and rolls dice of its own,
        it goes in whole, so that those dice are mixed only once."""
        if self._row is None:
            self._row = {self: sum(self.parts.values())} if self._has_dice else self.parts
            return self.parts
        return self._row

    def _chain(self) -> Layers | None:
        """The unmixed mixtures that this one leads to, if pushing through them would pay."""
        mixtures, seen, shifts = [self], set[int | Die](), Shifts()
        levels: dict[int, Level] = defaultdict(dict)
        moves = links = outcomes = 0
        for mixture in mixtures:
            is_long = mixture._error or mixture.out_of.bit_length() > _BITS_WORTH_PUSHING
            if is_long or mixture._passes >= _MOST_PASSES:
                return None
            levels[mixture.height][mixture] = sum(mixture.parts.values()), mixture.parts
            moves += len(mixture.parts)
            for part in mixture.parts:
                if type(part) is Shifted:
                    shifts[part] = part.base, part.number
                    part = part.base
                if type(part) is Mixture and part._mixed is None:
                    links += 1
                    if part not in seen:
                        seen.add(part)
                        mixtures.append(part)
                elif part not in seen:
                    seen.add(part)
                    outcomes += 1 if isinstance(part, int) else part.size * part.faces().size
        if links * (outcomes + len(levels) * bool(shifts)) <= _COST_OF_PUSHING * moves:
            return None
        chain = Layers([levels[height] for height in sorted(levels, reverse=True)], shifts)
        is_too_long = chain.bits > limits.EXACT_TOTAL_BITS and not chain.is_to_round(self._budget)
        if is_too_long or chain.most_totals > moves:
            return None
        for mixture in mixtures:
            mixture._passes += 1
        self._budget.log.append(f"recursion: pushed forward through {len(mixtures):,} states")
        return chain

    def _push_through(self, chain: Layers) -> Distribution:
        endings, unit, error = chain.endings(self._budget)
        odds = _rolled(endings, unit, self._budget, error)
        return odds.reduced() if unit.bit_length() < _WORTH_REDUCING_BITS.start else lean(odds)

    def _mix_from_below(self) -> Distribution:
        kept, error = sum(self.parts.values()), self._error
        if error and kept < self.out_of:  # scaling up what was kept magnifies any rounding
            error = float(min(2 * Fraction(error) * self.out_of / kept, Fraction(1)))
        if not self._has_dice:
            return lean(Distribution(self.parts, kept, error))
        endings: Endings = {}
        for move, weight in self.parts.items():
            part, add = (move.base, move.number) if type(move) is Shifted else (move, 0)
            if isinstance(part, Mixture) and part._mixed is None:
                part._mixed = part._mix_from_below()
            adds = endings.setdefault(part, {})
            adds[add] = adds.get(add, 0) + weight
        return lean(_rolled(endings, kept, self._budget, error))


def _rolled(endings: Endings, total: int, budget: Budget, error: float = 0.0) -> Distribution:
    """Choose a number or a die, and what to add to it; then roll."""
    numbers: Weights = {}
    dice = []
    for ending, adds in endings.items():
        if isinstance(ending, Die):
            dice.append((ending.total(), adds))
        else:
            for add, weight in adds.items():
                numbers[ending + add] = numbers.get(ending + add, 0) + weight
    if not dice:
        return Distribution(numbers, total, error)
    bits = total.bit_length() + max(die.total.bit_length() for die, _ in dice)
    is_exact = bits < limits.EXACT_TOTAL_BITS and not (error or any(die.error for die, _ in dice))
    if is_exact and any(len(adds) > _FEW_ADDS for _, adds in dice):
        # All that is added to one die is one sum. Each is a slice of the whole, and they add up.
        slices = [sums.add([Distribution(adds, total), die], budget) for die, adds in dice]
        slices += [Distribution(numbers, total)] if numbers else []
        return mixing.mix([(1, part) for part in slices], 1, budget)
    parts = [(weight, Distribution.certain(number)) for number, weight in numbers.items()]
    parts += [
        (weight, sums.add([die, Distribution.certain(add)], budget) if add else die)
        for die, adds in dice
        for add, weight in adds.items()
    ]
    return mixing.mix(parts, total, budget, error)


def lean(odds: Distribution) -> Distribution:
    """Over the smallest total, where that is worth finding."""
    is_cheap = not odds.dense and odds.total.bit_length() in _WORTH_REDUCING_BITS
    return odds.reduced() if is_cheap else odds


def as_part(result: Value | None) -> int | Die | None:
    """A sequence is summed, and an empty die dropped."""
    if isinstance(result, Die):
        return None if result.is_empty else result
    return sum(result) if isinstance(result, tuple) else result


def tally(results: Iterable[tuple[Value, int]]) -> Tally:
    """Add up the weights of equal results."""
    parts: Tally = {}
    for result, weight in results:
        if (part := result if type(result) is int else as_part(result)) is not None:
            parts[part] = parts.get(part, 0) + weight
    return parts


def mixture(parts: Tally, out_of: int, budget: Budget, error: float = 0.0) -> Die:
    if error and not parts and budget.precision.was_used:
        raise TooCoarse  # the runs that give a result may all have been rounded away
    return Mixture(parts, out_of, budget, error) if parts else EMPTY
