"""A hit or wound roll."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable
from functools import cache

from msgspec import Struct, structs

from boxcars.dice import Die, d

FAIL, PASS, CRITICAL = range(3)
NONE, ONE = Die([0]), Die([1])
FACES = range(1, 7)


class Test(Struct, frozen=True):
    """What a roll needs, in unmodified faces."""

    needed: int
    modifier: int
    critical_on: int
    reroll: str
    least: int = 2
    """Lower faces fail, whatever else holds."""

    @property
    def critical(self) -> int:
        return max(self.critical_on, self.least)

    @property
    def passes(self) -> int:
        """The lowest face that passes. A critical always does."""
        return min(self._by_the_numbers, self.critical)

    @property
    def rerolls_below(self) -> int:
        faces = {"none": 1, "ones": 2, "failed": self.passes, "non-critical": self.critical}
        return faces[self.reroll]

    def result_of(self, face: int) -> int:
        return (face >= self.passes) + (face >= self.critical)

    def matters(self, modifier: int) -> bool:
        """Whether this part of its modifier does."""
        return self.passes != structs.replace(self, modifier=self.modifier - modifier).passes

    @property
    def critical_matters(self) -> bool:
        """Whether it does, apart from any ability that a critical sets off."""
        return self.critical < min(self._by_the_numbers, 6) or self.reroll == "non-critical"

    @property
    def _by_the_numbers(self) -> int:
        return max(self.needed - min(max(self.modifier, -1), 1), self.least)


def to_wound(strength: int, toughness: int) -> int:
    if strength > toughness:
        return 2 if strength >= 2 * toughness else 3
    if strength < toughness:
        return 6 if 2 * strength <= toughness else 5
    return 4


@cache
def rolled(test: Test) -> Die:
    """Whether the roll fails, passes or is critical."""
    return _result(test, FACES)


def either(result: Die, passed: Die, critical: Die) -> Die:
    return result.map((NONE, passed, critical).__getitem__)


def over_rolls(test: Test, passed: Die, critical: Die, *, reroll_one: bool) -> Callable[[int], Die]:
    """From a number of rolls, their total worth."""
    spare = range(test.rerolls_below, test.passes) if reroll_one else ()
    worth = either(_result(test, [face for face in FACES if face not in spare]), passed, critical)
    if not spare:
        return cache(lambda count: count @ worth)
    # Failures that were not rolled again are worth nothing, but one of them gets a second try.
    second_try = either(d(6).map(test.result_of), passed, critical)
    is_spare = Die({1: len(spare), 0: 6 - len(spare)})
    others = cache(lambda count: count @ worth)
    with_spare = cache(lambda count: others(count) + second_try)
    return cache(
        lambda count: (count @ is_spare).map(
            lambda n: with_spare(count - n) if n else others(count)
        )
    )


def _result(test: Test, first_faces: range | list[int]) -> Die:
    ways: Counter[int] = Counter()
    for first in first_faces:
        for second in FACES:
            ways[test.result_of(second if first < test.rerolls_below else first)] += 1
    share = math.gcd(*ways.values())
    return Die({result: count // share for result, count in ways.items()})
