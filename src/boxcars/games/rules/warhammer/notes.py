"""What to tell a player about their settings: those that did nothing, and how some were read."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from boxcars.advice import Name, phrase
from boxcars.games import profiles
from boxcars.games.rules.warhammer.keywords import KEYWORDS, lacks_amount, plain
from boxcars.games.rules.warhammer.rolls import Test
from boxcars.games.rules.warhammer.settings import NO_SAVE, Unit
from boxcars.games.rules.warhammer.volley import Volley
from boxcars.games.settings import Idle
from boxcars.games.values import words_in

_OVERRULES = "{}{} is given, so it takes the place of its keyword."


def notes(unit: Unit, volleys: Sequence[Volley]) -> Iterator[str]:
    attacks = [volley for volley in volleys if not volley.weapon.mortal_wounds]
    yield from unit.warnings(_idle_target(unit, volleys, attacks))
    for number, volley in enumerate(volleys):
        if volley in attacks:
            where = profiles.where(number, volley.weapon.name)
            yield from volley.weapon.warnings(_idle_weapon(volley), where)
            yield from _readings(volley, where)
            yield from _keywords(volley, where)
    yield from profiles.unshared_buffs(unit, [x.weapon for x in attacks if x.weapon is not unit])


def _readings(volley: Volley, where: str) -> Iterator[str]:
    w = volley.weapon
    for name, tests in ("hit_mod", [volley.hit_test]), ("wound_mod", [*volley.wound_tests]):
        if tests[0] and abs(modifier := tests[0].modifier) > 1:
            capped = "+1" if modifier > 0 else "-1"
            yield phrase("{}{} counts as {}, the limit.", Name(name), where, capped)
    if short := re.fullmatch(r"[dD]([1245])", w.damage.text):  # players write D2 for a flat 2
        read = f"was read as a {short[1]}-sided die; for a flat {short[1]}, write {short[1]}"
        yield phrase("{damage} {}{} {}.", short[0], where, read)
    if volley.unit.edition == 11 and w.lethal_hits and w.devastating_wounds and volley.hit_test:
        better = "beside Devastating Wounds, leaving it off may do better"
        yield phrase("Lethal Hits{} is always taken; {}.", where, better)


def _keywords(volley: Volley, where: str) -> Iterator[str]:
    printed, unit = volley.weapon.printed, volley.unit
    for word in printed.unknown:
        why = "needs a number" if lacks_amount(word) else "is not modelled"
        yield phrase("The keyword {}{} {}, so it is ignored.", repr(word[:60]), where, why)
    for word in printed.overruled:
        yield phrase("{}{} is ignored: the weapon already has that keyword.", word[:60], where)
    for name in printed.amounts:
        keyword = KEYWORDS[name]
        if name not in volley.keywords:
            yield phrase("{}{} has no effect without {}.", name, where, keyword.needs)
        elif keyword.remark:
            yield phrase("{}{}: {}.", name, where, keyword.remark)
    used = volley.weapon.as_used()
    for name, value in printed.parameters().items():
        if name in volley.weapon.given and str(used.get(name)).lower() != str(value).lower():
            yield phrase(_OVERRULES, Name(name), where)
    targets = {*map(plain, words_in(unit.target_keywords))}
    applying = {written for written, against, _ in printed.anti if against in targets}
    for written in dict.fromkeys(word for word, _, _ in printed.anti if word not in applying):
        yield phrase("{}{} has no effect: {target_keywords} does not have it.", written[:60], where)
    if (printed.best_anti(targets) or NO_SAVE) < volley.weapon.anti:
        yield phrase(_OVERRULES, Name("anti"), where)


def _idle_weapon(volley: Volley) -> Idle:
    w, unit, models = volley.weapon, volley.unit, volley.target.kinds
    tests = {"hit": [volley.hit_test] if volley.hit_test else [], "wound": [*volley.wound_tests]}
    if not volley.hit_test:
        yield "skill hit_mod reroll_hits crit_hit sustained_hits lethal_hits", "torrent always hits"
    elif volley.is_psychic and w.hit_mod < 0:
        yield "hit_mod", "Psychic ignores it"
    has_ability = w.lethal_hits or w.sustained_hits.most != 0
    yield from _idle_roll(tests["hit"], w.hit_mod, "hit_mod", "crit_hit", has_ability)
    yield from _idle_roll(tests["wound"], w.wound_mod, "wound_mod", "anti", w.devastating_wounds)
    if not any(x.rerolls_below < x.passes for step in words_in(w.reroll_one) for x in tests[step]):
        yield "reroll_one", "no failed roll is left to roll again"
    if w.damage.least == w.damage.most or (w.reroll_damage_below or 0) <= w.damage.least:
        yield "reroll_damage_below", "no damage roll can be bettered by it"
    if not w.half_range:
        yield "rapid_fire melta", phrase("{half_range} is off")
    if not w.melta and w.rapid_fire.most == 0:
        yield "half_range", phrase("there is no {rapid_fire} or {melta}")
    if not volley.blast_attacks:
        yield "blast", "the unit has fewer than five models"
    if not unit.leader:
        yield "precision_hits", "there is no leader"
    if not unit.cover and "Indirect Fire" not in volley.keywords:
        yield "ignores_cover", "the target has no cover"
    if all(volley.save_needed(x) == min(volley.armour(x, ap=0), x.invulnerable) for x in models):
        yield "ap", "the save is the same without it"
    if volley.common_save == NO_SAVE and not unit.then and not volley.has_two_kinds:
        yield "devastating_wounds", "the target has no save anyway"


def _idle_roll(
    tests: Sequence[Test], amount: int, modifier: str, critical: str, has_ability: bool
) -> Idle:
    if not any(test.matters(amount) for test in tests):
        yield modifier, "a 1 always fails and a critical always succeeds"
    if not any(test.critical_matters for test in tests) and not has_ability:
        yield critical, "those rolls succeed anyway, and a critical sets nothing off"


def _idle_target(unit: Unit, volleys: Sequence[Volley], attacks: Sequence[Volley]) -> Idle:
    model, weapons = volleys[0].target.first, [volley.weapon for volley in attacks]
    if not attacks:
        names = "toughness save invulnerable cover halve_damage damage_reduction command_reroll"
        yield names, "mortal wounds need no roll and allow no save"
    if all(weapon.wound_on for weapon in weapons):
        yield "toughness", phrase("every profile gives {wound_on}")
    if all(volley.armour(model) <= model.invulnerable for volley in attacks):
        yield "invulnerable", "the armour save is as good"
    elif all(volley.armour(model) > model.invulnerable for volley in attacks):
        yield "save", "the invulnerable save is better"
    if all(volley.save_needed(model) == NO_SAVE for volley in attacks):
        yield "save", phrase("no roll can meet it at this {ap}")
    covered = [volley for volley in attacks if volley.has_cover]
    if not covered:
        yield "cover", "every weapon ignores it"
    elif unit.edition == 11:
        if all(volley.weapon.torrent or volley.weapon.skill == 6 for volley in covered):
            yield "cover", "the hit rolls are the same without it"
    elif all(
        volley.save_needed(x) == min(volley.armour(x, cover=False), x.invulnerable)
        for volley in covered
        for x in volley.target.kinds
    ):
        yield "cover", "the save is the same without it"
    if all(w.damage.most == 1 and not (w.melta and w.half_range) for w in weapons):
        yield "halve_damage damage_reduction", "damage never falls below 1"
    if not any(x.weapon.mortal_wounds or x.weapon.devastating_wounds for x in volleys):
        yield "feel_no_pain_mortal", "there are no mortal or devastating wounds"
    for name, keyword in KEYWORDS.items():
        if keyword.needs and not keyword.sets and not any(name in w.printed for w in weapons):
            yield keyword.needs, f"no weapon has {name}"
    if not unit.then:
        yield "order", "there is only one profile"
