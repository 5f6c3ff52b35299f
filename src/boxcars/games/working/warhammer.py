"""The working for Warhammer: the binomial formula where it fits, otherwise each stage's mean."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING

from boxcars.core.words import listed, number, plural
from boxcars.engine.working.figures import Ways
from boxcars.games.rules.warhammer_settings import NO_SAVE, Test
from boxcars.games.wording import figure, worked
from boxcars.games.working import binomial

if TYPE_CHECKING:
    from boxcars.games.rules.warhammer import Shooting, Volley


def shooting(rules: Shooting) -> Iterator[str]:
    first = rules.volleys[0]
    shots, damage = (rules.cache.odds(die) for die in (first.attacks, first.dealt))
    w, unit = first.weapon, rules.settings
    has_criticals = w.devastating_wounds or w.lethal_hits or w.sustained_hits.most != 0
    if not unit.then and not has_criticals and len(shots) == len(damage) == 1:
        to_kill = -(-unit.wounds // min(damage))
        if (not unit.feel_no_pain or min(damage) == 1) and (unit.models or to_kill == 1):
            return _shot_by_shot(rules, min(shots), to_kill)
    return _stage_by_stage(rules)


def _shot_by_shot(rules: Shooting, shots: int, to_kill: int) -> Iterator[str]:
    """Each shot gets through or not, and a fixed number of them kills a model."""
    unit = rules.settings
    hurdles = _hurdles(rules.volleys[0])
    through = math.prod(hurdles.values(), start=Ways(1, 1))
    reduced = "" if str(through) == str(through.fraction) else f" = {through.fraction}"
    yield (
        f"One shot must {listed(f'{name} ({share})' for name, share in hurdles.items())}:"
        f" {through}{reduced}, or {through.percent}."
    )
    if not unit.models:
        mean = f"{number(shots)} x {figure(through.fraction)} = {worked(shots * through.fraction)}"
        yield f"Each one that gets through slays a model, so the average is {mean}."
        return
    if to_kill > 1:
        yield f"It takes {number(to_kill)} such wounds to slay a model."
    yield from binomial.at_least(
        unit.models * to_kill,
        shots,
        through.fraction,
        rules.chance_of(rules.wiped),
        of=("kill", "kills") if to_kill == 1 else ("wound", "wounds"),
        by=("shot", "shots"),
        result="the unit is wiped out",
    )


def _hurdles(volley: Volley) -> dict[str, Ways]:
    weapon, unit = volley.weapon, volley.unit
    hurdles = {} if weapon.torrent else {"hit": _passing(weapon.hit_test(unit))}
    hurdles["wound"] = _passing(weapon.wound_test(unit))
    if (save := weapon.save_needed(unit)) < NO_SAVE:
        hurdles["get past the save"] = Ways(save - 1, 6)
    if unit.feel_no_pain:
        hurdles["get past Feel No Pain"] = Ways(unit.feel_no_pain - 1, 6)
    return hurdles


def _passing(test: Test) -> Ways:
    good, again = 7 - test.passes, test.rerolls_below - 1
    if not again:
        return Ways(good, 6)
    kept = 7 - max(test.passes, test.rerolls_below)
    return Ways(6 * kept + again * good, 36)


def _stage_by_stage(rules: Shooting) -> Iterator[str]:
    unit = rules.settings
    for place, volley in enumerate(rules.volleys, start=1):
        stages = list(_stages(rules, volley))
        yield from [f"Profile {place}: {' '.join(stages)}"] if unit.then else stages
    if unit.wounds > 1 or unit.models:
        yield (
            f"Damage past a model's last wound is lost. So of {rules.average(rules.raw_damage)}"
            f" damage, the unit loses {rules.average(rules.damage, 'wound')}."
        )
    yield f"The number of models slain averages {rules.average(rules.slain)}."
    if unit.models:
        yield (
            f"Adding up the ways to slay {plural(unit.models, 'model')}, the unit is wiped out"
            f" {rules.how_often(rules.wiped)} of the time."
        )


def _stages(rules: Shooting, volley: Volley) -> Iterator[str]:
    w, hurdles, average = volley.weapon, _hurdles(volley), rules.average
    hits = "All hit" if w.torrent else f"{hurdles['hit']} of them hit"
    extra = "" if w.torrent or w.sustained_hits.most == 0 else ", and critical hits add more"
    yield (
        f"The weapons make {average(volley.attacks, 'attack')} on average."
        f" {hits}{extra}: {average(volley.hits, 'hit')}."
    )
    lethal = ", and a critical hit wounds with no roll" if w.lethal_hits and not w.torrent else ""
    yield f"{hurdles['wound']} of wound rolls pass{lethal}: {average(volley.wounding, 'wound')}."
    if save := hurdles.get("get past the save"):
        devastating = ", and a critical wound allows none" if w.devastating_wounds else ""
        yield f"{save} of saves fail{devastating}: {average(volley.unsaved)} unsaved."
    felt = f", or {average(volley.felt)} after Feel No Pain" if volley.unit.feel_no_pain else ""
    yield f"Each deals {average(volley.dealt)} damage{felt}."
