"""Which dice to throw again, so that the mean score of the last roll is highest.

A roll, or a part of one, is a number with a digit for each face: how many dice show it. Worths
are whole numbers over one unit, so that ties are exact.
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import combinations_with_replacement
from typing import Any, NamedTuple

from boxcars import limits
from boxcars.core import costs, speeds, words
from boxcars.core.budget import Budget
from boxcars.core.distribution import Distribution
from boxcars.errors import DiceError

Faces = tuple[Any, ...]


class Pick(NamedTuple):
    """Some dice to throw again, and the mean score if all later picks are the best."""

    throw: Faces
    keep: Faces
    worth: Fraction


class Plan:
    """`faces` come with their weights, in the order of a table. `score` gives a roll's mean."""

    def __init__(
        self,
        count: int,
        faces: Sequence[tuple[Any, int]],
        most: int,
        score: Callable[[Faces], Fraction],
        budget: Budget,
    ) -> None:
        self.count, self.most, self._budget = count, min(most, count), budget
        _check_size(count, len(faces), self.most, budget)
        self._digits = {face: (count + 1) ** place for place, (face, _) in enumerate(faces)}
        self._throws = [(self._digits[face], weight) for face, weight in faces]
        self._total = sum(weight for _, weight in faces)
        self.rolls = {
            self._code(roll): roll for roll in combinations_with_replacement(self._digits, count)
        }
        scores = {code: score(roll) for code, roll in budget.paced(self.rolls.items())}
        unit = math.lcm(*(mean.denominator for mean in scores.values()))
        self._scores = {code: int(mean * unit) for code, mean in scores.items()}
        self._worths, self._first_unit = self._scores, unit
        self._rounds: list[tuple[dict[int, int], dict[int, int]]] = []
        """For 1, 2... rerolls left: the worth of each part to keep, and each roll's best part."""

    def best(self, roll: Faces, left: int) -> Pick:
        code = self._code(roll)
        return self._pick(code, self._round(left)[1][code] if left else code, left)

    def picks(self, roll: Faces, left: int) -> list[Pick]:
        """Every pick, the best first."""
        if len(roll) != self.count or not all(face in self._digits for face in roll):
            faces = words.listed(list(self._digits)[:20], "or")
            message = f"a position here is {self.count} dice, each showing {faces}"
            raise DiceError("value", message, "put commas between them")
        code = self._code(roll)
        picks = [self._pick(code, kept, left) for kept in [code, *self._keeps[code] * bool(left)]]
        return sorted(picks, key=lambda pick: -pick.worth)

    def _pick(self, code: int, kept: int, left: int) -> Pick:
        worth = self._round(left)[0][kept] if left else self._scores[code]
        unit = self._first_unit * self._total ** (self.most * left)
        return Pick(self._faces(code - kept), self._faces(kept), Fraction(worth, unit))

    def last_roll(self, times: int) -> Distribution:
        """The odds of the faces at the end."""
        going, done = self._thrown({0: 1}, self.count), Counter[int]()
        for left in range(times, 0, -1):
            best, kept = self._round(left)[1], [Counter[int]() for _ in range(self.most + 1)]
            for code, weight in going.items():
                kept[len(self._faces(code - best[code]))][best[code]] += weight
            scale, going = self._total**self.most, {}
            done = Counter({code: weight * scale for code, weight in (done + kept[0]).items()})
            for thrown in range(self.most, 0, -1):
                scale = self._total ** (self.most - thrown)
                for code, weight in kept[thrown].items():
                    going[code] = going.get(code, 0) + weight * scale
                going = self._thrown(going, 1)
        weights = {self.rolls[code]: weight for code, weight in (done + Counter(going)).items()}
        return Distribution(weights).reduced()

    def _round(self, left: int) -> tuple[dict[int, int], dict[int, int]]:
        while len(self._rounds) < left:
            picks = sum(map(len, self._keeps.values()))
            each = costs.step_seconds(len(self._rounds) * self.most * self._total.bit_length())
            self._budget.foresee(
                "so many rerolls", seconds=picks * each * (left - len(self._rounds))
            )
            self._budget.charge("so many rerolls", seconds=picks * each)
            self._rounds.append(self._one_more_round())
        return self._rounds[left - 1]

    def _one_more_round(self) -> tuple[dict[int, int], dict[int, int]]:
        worths, larger = dict[int, int](), self._worths
        for thrown, parts in enumerate(self._parts, 1):
            larger = {
                part: sum([weight * larger[part + digit] for digit, weight in self._throws])
                for part in self._budget.paced(parts)
            }
            scale = self._total ** (self.most - thrown)
            worths |= {part: worth * scale for part, worth in larger.items()}
        scale = self._total ** (self.most * (len(self._rounds) + 1))
        worths |= {code: score * scale for code, score in self._scores.items()}
        best = {
            code: max([code, *keeps], key=worths.__getitem__)
            for code, keeps in self._budget.paced(self._keeps.items())
        }
        self._worths = {code: worths[kept] for code, kept in best.items()}
        return worths, best

    @cached_property
    def _parts(self) -> list[list[int]]:
        """What can be kept when 1, 2... dice are thrown."""
        return [
            [*map(sum, combinations_with_replacement(self._digits.values(), self.count - thrown))]
            for thrown in range(1, self.most + 1)
        ]

    @cached_property
    def _keeps(self) -> dict[int, list[int]]:
        """What each roll can keep. The fewest and lowest dice are thrown first, and so win ties."""
        keeps: dict[int, list[int]] = {code: [] for code in self.rolls}
        for thrown, parts in enumerate(self._parts, 1):
            for digits in combinations_with_replacement(self._digits.values(), thrown):
                self._budget.tick()
                pick = sum(digits)
                for part in parts:
                    keeps[part + pick].append(part)
        return keeps

    def _thrown(self, parts: dict[int, int], dice: int) -> dict[int, int]:
        for _ in range(dice):
            before, parts = parts, {}
            for part, ways in self._budget.paced(before.items()):
                for digit, weight in self._throws:
                    parts[part + digit] = parts.get(part + digit, 0) + ways * weight
        return parts

    def _code(self, faces: Iterable[Any]) -> int:
        return sum([self._digits[face] for face in faces])

    def _faces(self, code: int) -> Faces:
        faces: list[Any] = []
        for face in self._digits:
            code, many = divmod(code, self.count + 1)
            faces += [face] * many
        return tuple(faces)


def _check_size(count: int, faces: int, most: int, budget: Budget) -> None:
    rolls = costs.multisets(count, faces)
    sizes = range(min(most, 1000) + 1)
    picks = sum(costs.multisets(n, faces) * costs.multisets(count - n, faces) for n in sizes)
    if max(picks, rolls * count) > limits.REROLL_PICKS:
        size = f"{rolls:,} rolls" if rolls < 10**15 else "over 10^15 rolls"
        message = (
            f"these dice have {size}, and more picks than the limit of {limits.REROLL_PICKS:,}"
        )
        raise DiceError("limit", message, "use fewer dice, or let fewer be thrown again at once")
    what = f"a game of {rolls:,} rolls and {picks:,} picks"
    seconds = rolls * 5 * speeds.NODE + picks * 6 * speeds.STATEMENT
    budget.foresee(what, memory=10 * picks + 500 * rolls, seconds=seconds)
