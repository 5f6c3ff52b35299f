"""Work on a long table looks at the clock as it goes."""

import operator
from fractions import Fraction

import pytest

from boxcars import DiceError
from boxcars.core import fair, keep_formulas, mixing, pairs, products, sums
from boxcars.core.budget import Budget
from boxcars.core.distribution import Distribution

FACES = range(1, 100_001)
WIDE, COIN = Distribution.equally(FACES), Distribution.equally([1, 2])
HALF = Distribution.certain(Fraction(1, 2))


class FewTicks(Budget):
    """Its time is up at the fiftieth look at the clock."""

    ticks = 0

    def tick(self):
        self.ticks += 1
        if self.ticks >= 50:
            raise DiceError("limit", "time is up")


@pytest.mark.parametrize("length", [0, 1, 499, 500, 501, 1000, 2345])
def test_pacing_gives_every_item_in_order(length):
    items = list(range(length))
    assert list(Budget().paced(items)) == items
    assert list(Budget().paced(item for item in items)) == items


LONG_WORK = {
    "fair sum": lambda budget: fair.fair_sum(2, FACES, budget),
    "fractions": lambda budget: sums.add([WIDE, HALF], budget),
    "keep": lambda budget: keep_formulas.highest_of_fair_dice(2, FACES, 1, budget),
    "product": lambda budget: products.product([WIDE, COIN], budget),
    "few long rows": lambda budget: pairs.combine(operator.sub, COIN, WIDE, budget),
    "comparison": lambda budget: pairs.compare(">", WIDE, WIDE, budget),
    "higher": lambda budget: pairs.higher(WIDE, COIN, budget),
    "mixture": lambda budget: mixing.mix([(1, WIDE), (1, COIN)], 2, budget),
}


@pytest.mark.parametrize("work", LONG_WORK)
def test_long_work_stops_when_time_is_up(work):
    with pytest.raises(DiceError, match="time is up"):
        LONG_WORK[work](FewTicks())
