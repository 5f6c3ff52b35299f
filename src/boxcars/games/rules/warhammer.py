"""A unit's attacks at identical models in Warhammer 40,000, 10th or 11th edition."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache, cached_property, partial
from math import prod
from typing import NamedTuple

from boxcars.dice import Die, chain, d, highest, lowest, rule
from boxcars.errors import DiceError
from boxcars.games.base import Rules, output
from boxcars.games.calculator import Calculator
from boxcars.games.odds_cache import OddsCache
from boxcars.games.rules.warhammer_settings import Test, Unit, Weapon
from boxcars.games.working import warhammer as steps

FAIL, PASS, CRITICAL = range(3)
NONE, ONE = Die([0]), Die([1])


def rolled(test: Test) -> Die:
    """Whether a hit or wound roll fails, passes or is critical."""
    die = d(6).reroll(range(test.rerolls_below), times=1)
    return die.map(lambda face: (face >= test.passes) + (face >= test.critical))


def either(test: Die, passed: Die, critical: Die) -> Die:
    return test.map((NONE, passed, critical).__getitem__)


class Volley:
    """All the attacks of one weapon profile."""

    def __init__(self, weapon: Weapon, unit: Unit, cache: OddsCache) -> None:
        self.weapon, self.unit, self.cache = weapon, unit, cache
        self.hit = Die([PASS]) if weapon.torrent else rolled(weapon.hit_test(unit))
        self.wound = rolled(weapon.wound_test(unit))
        self.fails_save = d(6) < weapon.save_needed(unit)

    @cached_property
    def attacks(self) -> Die:
        w = self.weapon
        each = w.attacks.die + w.rapid_fire.die if w.half_range else w.attacks.die
        return w.attackers @ (each + w.blast_attacks(self.unit))

    def over_hits(self, ordinary: Die, lethal: Die) -> Die:
        """The total over all hits, given what one is worth if it rolls to wound, and if not."""
        w = self.weapon
        critical = (lethal if w.lethal_hits else ordinary) + w.sustained_hits.die @ ordinary
        return self.attacks @ either(self.hit, ordinary, critical)

    def over_unsaved(self, ordinary: Die, devastating: Die | None = None) -> Die:
        """The total over all unsaved wounds, given what one is worth."""
        savable = self.fails_save @ ordinary
        unsavable = ordinary if devastating is None else devastating
        critical = unsavable if self.weapon.devastating_wounds else savable
        return self.over_hits(either(self.wound, savable, critical), savable)

    @cached_property
    def hits(self) -> Die:
        return self.over_hits(ONE, ONE)

    @cached_property
    def wounding(self) -> Die:
        return self.over_hits(self.wound != FAIL, ONE)

    @cached_property
    def unsaved(self) -> Die:
        return self.over_unsaved(ONE)

    @cached_property
    def dealt(self) -> Die:
        """The damage of one unsaved wound, before Feel No Pain."""
        unit, damage = self.unit, self.weapon.damage.die
        melta = self.weapon.melta if self.weapon.half_range else 0
        before, after = (melta, 0) if unit.edition == 11 else (0, melta)
        damage += before
        if unit.halve_damage:
            damage = (damage + 1) // 2
        damage += after - unit.damage_reduction
        return highest(damage, 1) if unit.damage_reduction else damage

    @cached_property
    def felt(self) -> Die:
        """The same, after Feel No Pain."""
        shrugs_on = self.unit.feel_no_pain
        return self.dealt @ (d(6) < shrugs_on) if shrugs_on else self.dealt

    def applied(self, count: int | Die, lost: Die) -> Die:
        """The wounds that the unit has lost, after this many more unsaved wounds."""
        everything = self.unit.models and self.unit.models * self.unit.wounds
        return chain(self._wounded, lost, until=everything, times=count).final

    @cached_property
    def _wounded(self) -> Callable[[int], Die]:
        each = self.unit.wounds
        capped = cache(lambda left: lowest(self.felt, left))
        return cache(lambda lost: lost + capped(each - lost % each))

    @cached_property
    def by_devastating(self) -> tuple[Die, dict[int, Die]]:
        """The devastating wounds, and for each number of them, the ordinary unsaved wounds."""
        unsaved = self.cache.odds(self.unsaved)
        if unsaved.accuracy != "exact":
            message = "devastating_wounds cannot wait for other profiles if the attacks have no end"
            raise DiceError("value", message, "cap the roll, as in min(d6!, 18)")
        # The two counts depend on each other, so they are rolled as two digits of one number.
        base = max(unsaved) + 1
        ways: dict[int, dict[int, int]] = defaultdict(dict)
        for both, weight in self.cache.odds(self.over_unsaved(ONE, Die([base]))).weights.items():
            ways[both // base][both % base] = weight
        devastating = Die({count: sum(ordinary.values()) for count, ordinary in ways.items()})
        return devastating, {count: Die(ordinary) for count, ordinary in ways.items()}

    @cached_property
    def on_tracks(self) -> Callable[[int, int], Die]:
        """From the wounds lost on each of the `Tracks`, those after this volley, and the slain."""
        each = self.unit.wounds

        @cache
        def stages(lost: int) -> list[Die]:
            """After 0, 1, 2... unsaved wounds."""
            found = [Die([lost])]
            for _ in range(max(self.cache.odds(self.unsaved))):
                found.append(self.applied(1, found[-1]))
            return found

        after_ordinary = cache(
            lambda n, lost: self.by_devastating[1][n].map(stages(lost).__getitem__)
        )

        def result(a: int, b: int) -> tuple[int, int, int]:
            return a % each, b % each, a // each + b // each

        def move(a: int, b: int) -> Die:
            if not self.weapon.devastating_wounds:
                return rule(result)(self.applied(self.unsaved, Die([a])), b)
            both = self.by_devastating[0].map(lambda n: (after_ordinary(n, a), stages(b)[n]))
            return self.cache.table(both.map(lambda lost: result(*lost)))

        return cache(move)


class Tracks(NamedTuple):
    """The ordinary and the devastating wounds, each followed as if the other kind did not exist."""

    guess: int
    """The wounds that a model will have lost when the ordinary wounds are over."""
    ordinary: int
    devastating: int
    """On each track, the wounds that the wounded model has lost."""
    slain: int = 0


def side_by_side(volleys: Sequence[Volley], unit: Unit) -> Die:
    """The wounds lost, without keeping a count of waiting wounds for every volley.

    The devastating wounds start on a model as wounded as the ordinary ones will leave it. So
    guess how wounded that is, follow both kinds at once, and keep the runs that guessed right.
    """

    def fire(volley: Volley, now: Tracks) -> Die:
        def moved(result: tuple[int, int, int]) -> Tracks:
            ordinary, devastating, slain = result
            slain += now.slain
            return Tracks(now.guess, ordinary, devastating, min(slain, unit.models or slain))

        return volley.on_tracks(now.ordinary, now.devastating).map(moved)

    tracks = Die([Tracks(guess, 0, guess) for guess in range(unit.wounds)])
    for volley in volleys:
        tracks = tracks.map(partial(fire, volley))
    right = tracks.given(lambda end: end.ordinary == end.guess)
    lost = right.map(lambda end: end.slain * unit.wounds + end.devastating)
    return lowest(lost, unit.models * unit.wounds) if unit.models else lost


def in_order(lost: Die, volleys: Sequence[Volley], waiting: Sequence[tuple[Volley, int]]) -> Die:
    """The wounds lost to each volley's ordinary wounds in turn, then to the devastating ones."""
    if not volleys:
        for held, count in waiting:
            lost = held.applied(count, lost)
        return lost
    volley, *later = volleys
    if not (volley.weapon.devastating_wounds and (later or waiting)):
        return in_order(volley.applied(volley.unsaved, lost), later, waiting)
    devastating, ordinary = volley.by_devastating
    return devastating.map(
        lambda n: in_order(volley.applied(ordinary[n], lost), later, [*waiting, (volley, n)])
    )


class Shooting(Rules[Unit]):
    MAIN = ("wiped", "slain")

    @cached_property
    def volleys(self) -> list[Volley]:
        return [Volley(weapon, self.settings, self.cache) for weapon in self.settings.weapons]

    @output()
    def attacks(self) -> Die:
        """The attacks made."""
        return sum((volley.attacks for volley in self.volleys), NONE)

    @output()
    def hits(self) -> Die:
        """The hits, with the extra ones."""
        return sum((volley.hits for volley in self.volleys), NONE)

    @output()
    def wounding(self) -> Die:
        """The hits that wound, with the automatic ones."""
        return sum((volley.wounding for volley in self.volleys), NONE)

    @output()
    def unsaved(self) -> Die:
        """The wounds that are not saved."""
        return sum((volley.unsaved for volley in self.volleys), NONE)

    @output()
    def raw_damage(self) -> Die:
        """The damage after Feel No Pain, with none lost to overkill."""
        return sum((volley.over_unsaved(volley.felt) for volley in self.volleys), NONE)

    @output()
    def damage(self) -> Die:
        """The wounds that the unit really loses."""
        unit = self.settings
        if unit.models == 1:
            return lowest(self.raw_damage, unit.wounds)
        if unit.wounds == 1:
            kills = sum((each.over_unsaved(each.felt > 0) for each in self.volleys), NONE)
            return lowest(kills, unit.models) if unit.models else kills
        waiting = [each for each in self.volleys if each.weapon.devastating_wounds]
        if waiting[1:] and prod(len(each.by_devastating[1]) for each in waiting) > unit.wounds**3:
            return side_by_side(self.volleys, unit)
        return in_order(NONE, self.volleys, ())

    @output()
    def slain(self) -> Die:
        """The models destroyed."""
        wounds = self.settings.wounds
        return self.damage // wounds if wounds > 1 else self.damage

    @output(needs="models", yes_no=True)
    def wiped(self) -> Die:
        """The whole unit is destroyed."""
        return self.slain == self.settings.models

    def notes(self) -> Iterator[str]:
        unit = self.settings
        yield from super().notes()
        for place, weapon in enumerate(unit.weapons):
            where = f" in then {place}" if place else ""
            if place:
                yield from weapon.warnings(weapon.idle_against(unit), where)
            for name, modifier in ("hit_mod", weapon.hit_mod), ("wound_mod", weapon.wound_mod):
                if abs(modifier) > 1:
                    yield f"{name}{where} counts as {'+1' if modifier > 0 else '-1'}, the limit."

    def summary(self) -> str:
        unit = self.settings
        slain = f"{self.average(self.slain, 'model')} on average"
        if unit.models == 1:
            return (
                f"In {unit.edition}th edition, the attacks destroy the model"
                f" {self.how_often(self.wiped)} of the time, and take"
                f" {self.average(self.damage, 'wound')} off it on average."
            )
        wiped = (
            f" and wipe out the unit {self.how_often(self.wiped)} of the time"
            if unit.models
            else ""
        )
        return f"In {unit.edition}th edition, the attacks slay {slain}{wiped}."

    def working(self) -> Iterator[str]:
        return steps.shooting(self)


_MARINES = {"attackers": 10, "attacks": 2, "skill": 3, "strength": 4, "ap": 1}
CALCULATOR = Calculator(
    "warhammer", Unit, Shooting, {**_MARINES, "toughness": 4, "save": 4, "models": 5}
)
