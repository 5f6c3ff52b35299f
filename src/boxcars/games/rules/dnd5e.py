"""One turn of attacks in D&D 5th edition, by the 2014 rules unless marked."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property

from boxcars.core.words import plural
from boxcars.dice import Die, chain, d, highest
from boxcars.errors import DiceError
from boxcars.games import profiles
from boxcars.games.base import Rules, output
from boxcars.games.calculator import Calculator
from boxcars.games.parameters import parameter
from boxcars.games.rules.d20 import CRITICAL, D20, HIT, MISS, taken
from boxcars.games.settings import Idle, Settings
from boxcars.games.spelling import Params
from boxcars.games.values import Dice, Sum
from boxcars.games.working import dnd5e as steps


class Profile(Settings):
    """Some identical attacks."""

    bonus: int = parameter(
        "int", "Attack bonus", "the attack bonus", default=0, usual=(-2, 17), common=True
    )
    attacks: int = parameter(
        "int", "Attacks", "the attacks in a turn", default=1, minimum=1, usual=(1, 8), common=True
    )
    damage: Sum | None = parameter("sum", "Damage", "the weapon damage of a hit", common=True)
    advantage: bool = parameter("flag", "Advantage", "keep the higher of two d20", common=True)
    disadvantage: bool = parameter("flag", "Disadvantage", "keep the lower of two d20", common=True)
    bonus_dice: Dice = parameter(
        "dice", "Bonus dice", "added to each attack roll: 1d4 for bless, -1d4 for bane", default=0
    )
    elven_accuracy: bool = parameter("flag", "Elven Accuracy", "advantage rolls three d20")
    halfling_luck: bool = parameter("flag", "Halfling luck", "roll one 1 again, once")
    crit_range: int = parameter(
        "int",
        "Critical on",
        "the lowest natural roll that crits",
        default=20,
        minimum=2,
        maximum=20,
    )
    natural_rules: bool = parameter(
        "flag", "Natural 1 and 20", "a natural 1 misses and a natural 20 crits", default=True
    )
    auto_crit: bool = parameter(
        "flag", "Every hit crits", "every hit is critical, as on a paralysed target"
    )
    extra_damage: Sum = parameter("sum", "Extra damage", "added to every hit, as by hex", default=0)
    crit_extra: Sum = parameter(
        "sum", "Extra on a critical", "added to a critical hit, and not doubled", default=0
    )
    miss_damage: Sum = parameter(
        "sum", "Damage on a miss", "the damage of a miss, as with graze", default=0
    )
    great_weapon: str = parameter(
        "choice",
        "Great Weapon Fighting",
        "a weapon die's 1 or 2 is rolled again, as in 2014, or counts as 3, as in 2024",
        default="none",
        choices=("none", "reroll", "floor"),
    )

    @property
    def d20(self) -> D20:
        return D20(self.advantage, self.disadvantage, self.halfling_luck, self.elven_accuracy)

    def idle_against(self, target: Target) -> Idle:
        yield from self.d20.idle()
        if not self.natural_rules:
            yield "crit_range", "natural_rules is off"
        if not self.natural_rules and not self.auto_crit:
            yield "crit_extra", "there are no critical hits"
        if not target.deals_damage:
            yield "extra_damage crit_extra miss_damage great_weapon", "damage is not given"
        weapon_dice = (*(self.damage.terms if self.damage else ()), *self.crit_extra.terms)
        if not any(count > 0 for count, _ in weapon_dice):
            yield "great_weapon", "the weapon has no dice"


class Target(Profile):
    """The first profile, and what all of them share."""

    PROFILE = Profile

    ac: int = parameter("int", "Armour class", "the armour class", required=True, usual=(8, 25))
    hp: int | None = parameter(
        "int", "Hit points", "the target's hit points", minimum=1, usual=(1, 200), common=True
    )
    rider: Sum = parameter(
        "sum", "Once a turn", "added to the turn's first hit, as sneak attack is", default=0
    )
    resistance: bool = parameter("flag", "Resistance", "halve each attack's damage")
    vulnerability: bool = parameter("flag", "Vulnerability", "double each attack's damage")
    then: tuple[Profile, ...] = parameter(
        "profiles", "Then", "further attacks at the same target", holds=Profile, item="Attack"
    )
    all: Params = profiles.all_parameter(Profile)

    @property
    def profiles(self) -> tuple[Profile, ...]:
        return (self, *self.then)

    @property
    def deals_damage(self) -> bool:
        return any(profile.damage for profile in self.profiles)

    def check(self) -> None:
        if self.hp and not self.deals_damage:
            raise DiceError("usage", "damage is required with hp", "write it like 1d8+3")

    def idle(self) -> Idle:
        yield from self.idle_against(self)
        if not self.deals_damage:
            yield "rider resistance vulnerability", "damage is not given"


class Attack:
    """One attack of a profile."""

    def __init__(self, profile: Profile, target: Target) -> None:
        self.profile, self.target = profile, target

    def result_of(self, natural: int) -> Die | int:
        p = self.profile
        if p.natural_rules and natural == 1:
            return MISS
        if p.natural_rules and natural >= p.crit_range:
            return CRITICAL
        hits = p.bonus_dice.die >= self.target.ac - p.bonus - natural
        return hits * CRITICAL if p.auto_crit else hits

    @cached_property
    def result(self) -> Die:
        """A miss, a hit or a critical hit."""
        return self.profile.d20.natural().map(self.result_of)

    def damage_on(self, result: int, *, with_rider: bool = False) -> Die:
        p, target = self.profile, self.target
        if result == MISS:
            total = _rolled(p.miss_damage)
        else:
            times = 2 if result == CRITICAL else 1
            total = _rolled(p.damage, times, p.great_weapon) + _rolled(p.extra_damage, times)
            if with_rider:
                total += _rolled(target.rider, times)
            if result == CRITICAL:
                total += _rolled(p.crit_extra, 1, p.great_weapon)
        return taken(highest(total, 0), target.resistance, target.vulnerability)

    @cached_property
    def damage(self) -> Die:
        """Without the rider."""
        return self.result.map(self.damage_on)

    def onwards(self, count: int, if_none_hit: Die, if_any_hit: Die) -> Die:
        """The damage of `count` such attacks with the rider in hand, and of all that follow."""
        miss = self.damage_on(MISS)
        first_hit = {kind: self.damage_on(kind, with_rider=True) for kind in (HIT, CRITICAL)}

        def total(run: tuple[int, int]) -> Die:
            last, made = run
            if last == MISS:
                return count @ miss + if_none_hit
            return (made - 1) @ miss + first_hit[last] + (count - made) @ self.damage + if_any_hit

        run = chain(lambda _: self.result, MISS, until=(HIT, CRITICAL), times=count)
        return run.both.map(total)


def _rolled(amount: Sum | None, times: int = 1, great_weapon: str = "none") -> Die:
    """A sum whose dice, but not its flat number, are rolled this many times."""
    total = Die([amount.flat if amount else 0])
    for count, sides in amount.terms if amount else ():
        if count > 0:
            total += (count * times) @ _weapon_die(sides, great_weapon)
        else:
            total -= (-count * times) @ d(sides)
    return total


def _weapon_die(sides: int, great_weapon: str) -> Die:
    if great_weapon == "reroll":
        return d(sides).reroll((1, 2), times=1)
    return highest(d(sides), 3) if great_weapon == "floor" else d(sides)


class Turn(Rules[Target]):
    MAIN = ("damage", "hit")

    @cached_property
    def attacks(self) -> list[Attack]:
        return [Attack(profile, self.settings) for profile in self.settings.profiles]

    def damage_of(self, counts: list[int]) -> Die:
        """The damage of a turn with this many attacks of each profile."""
        rider = self.settings.rider
        rider_in_hand = rider_spent = Die([0])
        for attack, count in reversed([*zip(self.attacks, counts, strict=True)]):
            rider_in_hand = attack.onwards(count, rider_in_hand, rider_spent)
            rider_spent = count @ attack.damage + rider_spent
        return rider_in_hand if rider.terms or rider.flat else rider_spent

    @output(yes_no=True)
    def hit(self) -> Die:
        """One attack of the first profile hits, critically or not."""
        return self.attacks[0].result != MISS

    @output(yes_no=True)
    def crit(self) -> Die:
        """One attack of the first profile is a critical hit."""
        return self.attacks[0].result == CRITICAL

    @output()
    def hits(self) -> Die:
        """The hits in the turn."""
        return sum(
            (each.profile.attacks @ (each.result != MISS) for each in self.attacks), Die([0])
        )

    @output(needs="damage")
    def damage(self) -> Die:
        """The turn's damage, not capped by hit points."""
        return self.damage_of([profile.attacks for profile in self.settings.profiles])

    @output(needs="hp", yes_no=True)
    def kill(self) -> Die:
        """One turn kills the target."""
        return self.damage >= (self.settings.hp or 0)

    @output(needs="hp", wait=True)
    def rounds_to_kill(self) -> Die:
        """The turns until the target is dead."""
        return self.damage.rolls_to_reach(self.settings.hp or 0)

    def has(self, parameter: str) -> bool:
        return self.settings.deals_damage if parameter == "damage" else super().has(parameter)

    @cached_property
    def is_harmless(self) -> bool:
        # Two attacks of a profile show all that it can do: hit with the rider, and without.
        short_turn = self.damage_of([min(each.attacks, 2) for each in self.settings.profiles])
        return not any(self.cache.odds(short_turn))

    def never(self) -> dict[str, str]:
        is_endless = self.has("hp") and self.is_harmless
        return {"rounds_to_kill": "the damage is always 0"} if is_endless else {}

    def notes(self) -> Iterator[str]:
        yield from super().notes()
        for place, profile in enumerate(self.settings.then, start=1):
            yield from profile.warnings(profile.idle_against(self.settings), f" in then {place}")

    def summary(self) -> str:
        s = self.settings
        which = "the first attack" if s.then else "an attack"
        hits = f"Against AC {s.ac}, {which} hits {self.how_often(self.hit)} of the time"
        if not s.deals_damage:
            made = sum(profile.attacks for profile in s.profiles)
            each = f", so {plural(made, 'attack')} land {self.average(self.hits)} on average"
            return f"{hits}{each if made > 1 else ''}."
        deals = f"a turn deals {self.average(self.damage)} damage on average"
        if not s.hp:
            return f"{hits}, and {deals}."
        return f"{hits}; {deals} and kills {self.how_often(self.kill)} of the time."

    def working(self) -> Iterator[str]:
        return steps.turn(self)


CALCULATOR = Calculator(
    "dnd5e", Target, Turn, {"ac": 16, "bonus": 7, "attacks": 2, "damage": "2d6+4", "hp": 30}
)
