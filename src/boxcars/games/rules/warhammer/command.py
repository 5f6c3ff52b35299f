"""The best use of one Command Re-roll, by working back from the last attack."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from functools import cache, cached_property, partial
from typing import NamedTuple

from boxcars.core import costs
from boxcars.dice import Die, chain, d, rule
from boxcars.games.rules.warhammer.rolls import CRITICAL, FACES, FAIL, PASS
from boxcars.games.rules.warhammer.volley import Volley, shrugged

_D6 = dict.fromkeys(FACES, 1)


class Worth(NamedTuple):
    """Of a position, with the re-roll gone and with it in hand. Only its order matters."""

    spent: int
    held: int

    def times(self, factor: int) -> Worth:
        return Worth(self.spent * factor, self.held * factor)


class Choice(NamedTuple):
    """The rolls of one attack on which to spend it."""

    hit: tuple[int, ...] = ()
    wound: tuple[int, ...] = ()
    damage: tuple[int, ...] = ()


class Attack:
    """One attack of a volley, roll by roll."""

    def __init__(self, volley: Volley) -> None:
        self.volley, model = volley, volley.target.first
        self.hit, [self.wound] = volley.hit_test, volley.wound_tests
        self.save, self.wounds = volley.save_needed(model), model.wounds
        self.again_below = volley.weapon.reroll_damage_below or 0
        self.damage = volley.cache.distribution(volley.weapon.damage.die)
        self.felt = {
            roll: shrugged(volley.modified(Die([roll])), model.feel_no_pain)
            for roll in self.damage.weights
        }
        self._odds = {roll: volley.cache.distribution(die) for roll, die in self.felt.items()}
        self._felt_total = math.lcm(*(odds.total for odds in self._odds.values()))
        self.total = (36 if self.hit else 1) * 36 * 6 * self.damage.total**2 * self._felt_total

    def best(self, lost: int, after: Sequence[Worth]) -> tuple[Worth, Choice]:
        """Its worth, times `total`, given the worth of each number of wounds lost after it."""
        left = self.wounds - lost % self.wounds

        def dealt(roll: int) -> Worth:
            odds = self._odds[roll]
            mean = _weighted(
                [(ways, after[lost + min(x, left)]) for x, ways in odds.weights.items()]
            )
            return mean.times(self._felt_total // odds.total)

        unsaved, on_damage = _best_of(self.damage.weights, self.again_below, dealt)
        nothing = after[lost].times(self.damage.total**2 * self._felt_total)
        wounded = _weighted([(self.save - 1, unsaved), (7 - self.save, nothing)])
        by_result = nothing.times(6), wounded, wounded
        wound = self.wound
        hit, on_wound = _best_of(_D6, wound.rerolls_below, lambda x: by_result[wound.result_of(x)])
        if not (test := self.hit):
            return hit, Choice((), on_wound, on_damage)
        critical = wounded.times(36) if self.volley.weapon.lethal_hits else hit
        by_hit = nothing.times(6 * 36), hit, critical
        worth, on_hit = _best_of(_D6, test.rerolls_below, lambda x: by_hit[test.result_of(x)])
        return worth, Choice(on_hit, on_wound, on_damage)

    def played(self, choice: Choice, is_held: bool) -> Die:
        """Its damage, and whether the re-roll is still in hand."""
        weapon = self.volley.weapon

        @cache
        def to_damage(is_held: bool) -> Die:
            roll = _rolled(weapon.damage.die, self.again_below, choice.damage, is_held)
            return roll.map(lambda end: (self.felt[end[0]], end[1]))

        @cache
        def to_save(is_held: bool) -> Die:
            return d(6).map(lambda face: to_damage(is_held) if face < self.save else (0, is_held))

        @cache
        def to_wound(is_held: bool) -> Die:
            roll = _rolled(d(6), self.wound.rerolls_below, choice.wound, is_held)
            return roll.map(lambda x: to_save(x[1]) if self.wound.result_of(x[0]) else (0, x[1]))

        if not (hit := self.hit):
            return to_wound(is_held)
        steps: dict[int, Callable[[bool], object]] = {
            FAIL: lambda is_held: (0, is_held),
            PASS: to_wound,
            CRITICAL: to_save if weapon.lethal_hits else to_wound,
        }
        roll = _rolled(d(6), hit.rerolls_below, choice.hit, is_held)
        return roll.map(lambda end: steps[hit.result_of(end[0])](end[1]))


class Commander:
    """Makes a wipe-out likeliest, and then mean damage highest. On a tie it keeps the re-roll."""

    def __init__(self, volleys: Sequence[Volley]) -> None:
        self.volleys, self.target, self.cache = volleys, volleys[0].target, volleys[0].cache
        self._attacks = {each: Attack(each) for each in volleys if not each.weapon.mortal_wounds}

    @cached_property
    def choices(self) -> dict[Volley, dict[tuple[int, int], Choice]]:
        """For each volley, by the attacks left with this one, and the wounds lost so far."""
        wounds, budget = self.target.wounds, self.cache.budget
        counts = {volley: self.cache.distribution(self._count(volley)) for volley in self.volleys}
        bits = sum(
            count.total.bit_length() + count.highest * self._total(volley).bit_length()
            for volley, count in counts.items()
        )
        positions = costs.capped(wounds * (1 + sum(count.highest for count in counts.values())))
        budget.charge(
            "finding the best re-roll",
            seconds=positions * 200 * costs.step_seconds(0, 2 * bits),
            memory=costs.table_bytes(positions, 0) + costs.table_bytes(wounds, 12 * bits),
        )
        # A wipe-out is worth so much that the least chance of one outweighs any damage.
        worth = [Worth(x, x) for x in (*range(wounds), wounds + (2 * wounds << bits))]
        choices: dict[Volley, dict[tuple[int, int], Choice]] = {}
        for volley, count in reversed(counts.items()):
            choices[volley], total = {}, self._total(volley)
            before = [each.times(count.weights.get(0, 0)) for each in worth]
            for left in range(1, count.highest + 1):
                found = [self._best(volley, lost, worth) for lost in budget.paced(range(wounds))]
                choices[volley] |= {(left, lost): choice for lost, (_, choice) in enumerate(found)}
                worth = [*(each for each, _ in found), worth[-1].times(total)]
                ways = count.weights.get(left, 0)
                before = [
                    _weighted([(total, a), (ways, b)]) for a, b in zip(before, worth, strict=True)
                ]
            worth = before
        return choices

    def _count(self, volley: Volley) -> Die:
        """Its attacks, or its mortal wounds."""
        return volley.attacks if volley in self._attacks else volley.landing

    def _total(self, volley: Volley) -> int:
        return (self._attacks.get(volley) or volley.ordinary[0][1]).total

    def _best(self, volley: Volley, lost: int, after: Sequence[Worth]) -> tuple[Worth, Choice]:
        if volley in self._attacks:
            return self._attacks[volley].best(lost, after)
        [(_, mortal)] = volley.ordinary
        return _weighted([(ways, after[x]) for x, ways in mortal.row(lost).items()]), Choice()

    @cached_property
    def positions(self) -> list[Die]:
        """The wounds lost and whether the re-roll is in hand: at first, and after each volley."""
        found = [Die([(0, True)])]
        for volley in self.volleys:
            start = rule(lambda left, position: (left, *position))(self._count(volley), found[-1])
            run = chain(partial(self._next, volley), start, until=lambda now: not now[0])
            found.append(self.cache.table(run.final.map(lambda end: end[1:])))
        return found

    def reached(self, volley: Volley) -> set[tuple[int, int]]:
        """The positions among its `choices` that can arise with the re-roll in hand."""
        odds, found = self.cache.distribution, set()
        before = odds(self.positions[self.volleys.index(volley)]).weights
        todo = [(left, *start) for left in odds(volley.attacks).weights for start in before]
        while todo:
            left, lost, is_held = now = todo.pop()
            if is_held and (left, lost) in self.choices[volley] and (left, lost) not in found:
                found.add((left, lost))
                todo += odds(self._next(volley, now)).weights
        return found

    def _next(self, volley: Volley, now: tuple[int, int, bool]) -> Die:
        left, lost, is_held = now
        if not (front := self.target.front(lost)):
            return Die([(0, lost, is_held)])
        if volley not in self._attacks:
            return volley.felt(front[0]).map(lambda point: (left - 1, lost + point, is_held))
        choice = self.choices[volley][left, lost] if is_held else Choice()
        attack = self._played(volley, choice, is_held)
        return attack.map(lambda end: (left - 1, lost + min(end[0], front[1]), end[1]))

    @cached_property
    def _played(self) -> Callable[[Volley, Choice, bool], Die]:
        return cache(lambda volley, *rest: self.cache.table(self._attacks[volley].played(*rest)))


def _weighted(parts: Sequence[tuple[int, Worth]]) -> Worth:
    return Worth(sum(ways * x.spent for ways, x in parts), sum(ways * x.held for ways, x in parts))


def _best_of(
    faces: Mapping[int, int], again_below: int, worth_of: Callable[[int], Worth]
) -> tuple[Worth, tuple[int, ...]]:
    """A roll's worth, times its total squared, and the faces on which to spend the re-roll."""
    total, worth = sum(faces.values()), {face: worth_of(face) for face in faces}
    again = _weighted([(ways, worth[face]) for face, ways in faces.items()])
    parts, spend_on = [], []
    for face, ways in faces.items():
        kept = again if face < again_below else worth[face].times(total)
        if face >= again_below and again.spent > kept.held:
            kept = Worth(kept.spent, again.spent)
            spend_on.append(face)
        parts.append((ways, kept))
    return _weighted(parts), tuple(sorted(spend_on))


def _rolled(die: Die, again_below: int, spend_on: tuple[int, ...], is_held: bool) -> Die:
    """The face that stands, and whether the re-roll is still in hand."""

    def kept(face: int) -> tuple[Die | int, bool]:
        if face < again_below:
            return die, is_held
        return (die, False) if is_held and face in spend_on else (face, is_held)

    return die.map(kept)
