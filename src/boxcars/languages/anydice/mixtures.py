"""The die that an expanding call gives: the results of its runs, mixed only when needed.

In `result: [battle A - 1 versus B]` one mixture is simply a part of the next. Mixing each in turn
would cost a whole table for every state. Left unmixed they form a chain without cycles, and
chances can be pushed forward through it at one number for every state. Dropped runs, carried
locals and the depth limit have all had their effect by then.
"""

from __future__ import annotations

from collections.abc import Iterable
from fractions import Fraction

from boxcars.core import flows, mixing
from boxcars.core.budget import Budget
from boxcars.core.distribution import Distribution
from boxcars.languages.anydice.values import EMPTY, Die, Value, total_of

Tally = dict[int | Die, int]
"""The results of the runs that were not dropped, with their weights."""

_COST_OF_PUSHING = 8  # along one move, where mixing one outcome costs 1
_MOST_PASSES = 3  # after these it is shared widely enough to deserve its own table
_SHORT_BITS = 1000
_WORTH_REDUCING_BITS = range(64, 1 << 14)


class Mixture(Die):
    def __init__(self, parts: Tally, out_of: int, budget: Budget, error: float = 0.0) -> None:
        self.parts = parts
        self.out_of = out_of
        """The weight of all runs, with those that were dropped."""
        self.is_empty = False
        self._error = error
        self._budget = budget
        self._mixed: Distribution | None = None
        self._row: Tally | None = None
        self._passes = 0

    def faces(self) -> Distribution:
        if self._mixed is None:
            chain = self._chain()
            self._mixed = self._push_through(chain) if chain else self._mix_from_below()
        return self._mixed

    def bytes_held(self) -> float:
        return len(self.parts) * (100 + self.out_of.bit_length() / 8)

    def as_row(self) -> Tally:
        """Its share of a larger mixture. If it has been in one before and rolls dice of its own,
        it goes in whole, so that those dice are mixed only once."""
        if self._row is None:
            is_whole = any(isinstance(part, Die) for part in self.parts)
            self._row = {self: sum(self.parts.values())} if is_whole else self.parts
            return self.parts
        return self._row

    def _choice(self) -> Distribution:
        """Which part is rolled. Scaling up what was kept magnifies any rounding."""
        kept, error = sum(self.parts.values()), self._error
        if error and kept < self.out_of:
            error = float(min(2 * Fraction(error) * self.out_of / kept, Fraction(1)))
        return Distribution(self.parts, kept, error)

    def _chain(self) -> list[Mixture] | None:
        """The unmixed mixtures that this one leads to, if pushing through them would pay."""
        chain, seen = [self], set[int | Die]()
        moves = links = outcomes = 0
        for mixture in chain:
            if mixture._passes >= _MOST_PASSES or mixture.out_of.bit_length() > _SHORT_BITS:
                return None
            moves += len(mixture.parts)
            for part in mixture.parts:
                if isinstance(part, Mixture) and part._mixed is None:
                    links += 1
                    if part not in seen:
                        chain.append(part)
                elif part not in seen:
                    outcomes += 1 if isinstance(part, int) else part.size * part.faces().size
                seen.add(part)
        return chain if links * outcomes > _COST_OF_PUSHING * moves else None

    def _push_through(self, chain: list[Mixture]) -> Distribution:
        for mixture in chain:
            mixture._passes += 1
        rows = {mixture: mixture._choice() for mixture in chain}
        endings = flows.solve(Distribution.certain(self), rows, self._budget).final
        self._budget.log.append(f"tail calls: pushed forward through {len(chain):,} states")
        return self._rolled(endings)

    def _mix_from_below(self) -> Distribution:
        for part in self.parts:
            if isinstance(part, Mixture) and part._mixed is None:
                part._mixed = part._mix_from_below()
        return self._rolled(self._choice())

    def _rolled(self, choice: Distribution) -> Distribution:
        """Choose a number or a die, and roll it."""
        if not choice.is_whole:
            parts = [(weight, total_of(part)) for part, weight in choice.weights.items()]
            choice = mixing.mix(parts, choice.total, self._budget, choice.error)
        is_cheap = not choice.dense and choice.total.bit_length() in _WORTH_REDUCING_BITS
        return choice.reduced() if is_cheap else choice


def tally(results: Iterable[tuple[Value, int]]) -> Tally:
    """Add up the weights of equal results. A sequence is summed, and an empty die dropped."""
    parts: Tally = {}
    for result, weight in results:
        if isinstance(result, tuple):
            result = sum(result)
        elif isinstance(result, Die) and result.is_empty:
            continue
        parts[result] = parts.get(result, 0) + weight
    return parts


def mixture(parts: Tally, out_of: int, budget: Budget, error: float = 0.0) -> Die:
    return Mixture(parts, out_of, budget, error) if parts else EMPTY
