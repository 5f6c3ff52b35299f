"""What to tell a player about settings that did nothing, or less than they may think."""

from __future__ import annotations

from collections.abc import Iterator

from boxcars.advice import phrase
from boxcars.core.words import listed
from boxcars.games import profiles
from boxcars.games.rules.dnd5e.settings import Profile, Target
from boxcars.games.settings import Idle

_ON_CRIT = phrase(" in {on_crit}")
_DEFENCES = ("resist", "immune", "vulnerable")
_TYPES = frozenset(
    [
        *("acid", "bludgeoning", "cold", "fire", "force", "lightning", "necrotic"),
        *("piercing", "poison", "psychic", "radiant", "slashing", "thunder"),
    ]
)


def about_attacks(own: Target) -> Iterator[str]:
    yield from own.warnings(_idle_turn(own))
    for number, profile in enumerate(own.every_profile):
        where = _ON_CRIT if profile is own.on_crit else profiles.where(number, profile.name)
        yield from profile.warnings(_idle_profile(profile, own), where)
        if own.is_set("bonus") and "bonus" not in profile.supplied:
            lead = phrase("There is no attack bonus{}, so it is 0.", where)
            yield profiles.share(own, ["bonus"], lead)
    yield from profiles.unshared_buffs(own, own.every_profile[1:])


def about_defences(foe: Target, attacker: Target) -> Iterator[str]:
    sums = [attacker.rider, *(x for profile in attacker.every_profile for x in profile.sums)]
    dealt = {term.type for each in sums for term in each.terms if term.type}
    yield from foe.warnings(_idle_defences(foe, attacker, dealt))
    named = {kind for name in _DEFENCES for kind in foe.types(name)}
    if named and (odd := sorted((named ^ dealt) - _TYPES)):
        kinds = listed(repr(kind[:40]) for kind in odd)
        yield f"The rules have no damage type {kinds}, and nothing here matches that spelling."


def _idle_profile(profile: Profile, own: Target) -> Idle:
    may_be_helped = own.has_mastery("vex", "topple") and not profile.disadvantage
    yield from (x for x in profile.d20.idle() if not (may_be_helped and x[0] == "elven_accuracy"))
    if not profile.natural_rules:
        yield "crit_range", phrase("{natural_rules} is off")
    if not profile.natural_rules and not profile.auto_crit:
        yield "crit_extra", "there are no critical hits"
    if not own.deals_damage:
        yield "extra_damage crit_extra miss_damage great_weapon", "damage is not given"
    if not any(amount and amount.has_dice for amount in (profile.damage, profile.crit_extra)):
        yield "great_weapon", "the weapon has no dice"
    if profile.mastery == "topple" and sum(each.attacks for each in own.every_profile) == 1:
        yield "mastery", "the target stands up before the next attack"


def _idle_turn(own: Target) -> Idle:
    if not own.deals_damage:
        yield "rider rider_when savage_attacker", "damage is not given"
    if not own.rider.terms:
        yield "rider_when", "there is no rider"
    if not any(each.damage and each.damage.has_dice for each in own.profiles):
        yield "savage_attacker", "the weapon has no dice"
    if not own.has_mastery("topple"):
        yield "save_dc", "no attack has topple"


def _idle_defences(foe: Target, attacker: Target, dealt: set[str]) -> Idle:
    if not attacker.deals_damage:
        yield "resistance vulnerability resist immune vulnerable", "damage is not given"
    if not attacker.has_mastery("topple"):
        yield "target_save", "no attack has topple"
    if not foe.hp:
        yield "regeneration", phrase("{hp} is not given")
    for name in _DEFENCES:
        if not dealt.intersection(foe.types(name)):
            yield name, "no damage is tagged with such a type, as in 1d8+3[fire]"
    if foe.resistance:
        yield "resist", "resistance halves every type"
    if foe.vulnerability:
        yield "vulnerable", "vulnerability doubles every type"
