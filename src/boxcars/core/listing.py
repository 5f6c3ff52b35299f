"""Every sorted roll of a pool, one by one: the slow way, which always works."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate
from math import comb
from operator import sub
from typing import Any

from boxcars import limits
from boxcars.core import costs, speeds
from boxcars.core.budget import Budget

Roll = tuple[tuple[Any, ...], int]
"""The faces shown, and the weight of showing them in any order."""


def rolls_of(
    count: int, faces: Sequence[tuple[Any, int]], budget: Budget, held: bool = False
) -> Iterator[Roll]:
    """Each roll of like dice, given as faces with weights. Say if all will be `held` at once."""
    _charge(count, costs.multisets(count, len(faces)), budget, held)

    def ways(weight: int, left: int, taken: int) -> int:
        return comb(left, taken) * int(weight**taken)

    return _fill(count, faces, [count] * len(faces), ways, budget)


def hands_of(count: int, cards: Sequence[tuple[Any, int]], budget: Budget) -> Iterator[Roll]:
    """Each hand drawn from cards with so many copies, with the number of ways to draw it."""
    copies = [held for _, held in cards]
    _charge(count, count_hands(count, copies), budget, held=True)
    return _fill(count, cards, copies, lambda held, _, taken: comb(held, taken), budget)


def count_hands(count: int, copies: Sequence[int]) -> int:
    """How many different hands there are, or a number that is as far out of reach."""
    if len(copies) * count > 1_000_000:
        return costs.multisets(min(count, sum(copies) - count), len(copies))
    hands = [1] + [0] * count
    for held in copies:
        fewer = [0] * (min(held, count) + 1) + (up_to := list(accumulate(hands)))
        hands = list(map(sub, up_to, fewer))
    return costs.capped(hands[count])


def _charge(count: int, rolls: int, budget: Budget, held: bool) -> None:
    limits.check_pool_size(count)
    seconds = rolls * (1 + count / 100) * speeds.ENTRY
    memory = costs.table_bytes(rolls, 64 * count + 400) if held else 0
    budget.charge("the list of every roll of this pool", memory=memory, seconds=seconds)


def _fill(
    count: int,
    faces: Sequence[tuple[Any, int]],
    most: Sequence[int],
    ways: Callable[[int, int, int], int],
    budget: Budget,
) -> Iterator[Roll]:
    """Depth first: choose the next face that shows, and how many dice show it."""
    room = [*accumulate(reversed(most), initial=0)][::-1]  # the dice that faces from here can take
    unfinished: list[tuple[tuple[Any, ...], int, int]] = [((), 1, 0)]
    if count == 0:
        yield unfinished.pop()[:2]
    while unfinished:
        budget.tick()
        shown, weight, first = unfinished.pop()
        left = count - len(shown)
        for place in range(first, len(faces)):
            face, its_weight = faces[place]
            for taken in range(max(left - room[place + 1], 1), min(left, most[place]) + 1):
                longer = shown + (face,) * taken, weight * ways(its_weight, left, taken)
                if taken == left:
                    yield longer
                else:
                    unfinished.append((*longer, place + 1))
