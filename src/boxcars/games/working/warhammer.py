"""The working for Warhammer: the binomial formula where it fits, otherwise each stage's mean."""

from __future__ import annotations

import math
from collections.abc import Iterator
from itertools import chain, groupby, islice
from typing import TYPE_CHECKING

from boxcars.core.words import listed, number, percent, plural
from boxcars.engine.working.figures import Ways
from boxcars.games.rules.warhammer.command import Choice
from boxcars.games.rules.warhammer.rolls import Test
from boxcars.games.rules.warhammer.settings import NO_SAVE
from boxcars.games.values import words_in
from boxcars.games.wording import figure, worked
from boxcars.games.working import binomial

if TYPE_CHECKING:
    from boxcars.games.rules.warhammer.shooting import Shooting
    from boxcars.games.rules.warhammer.volley import Volley

_MOST_ADVICE = 12
_ROLLED_STRENGTH = "The roll for strength decides how many wound rolls pass"


def shooting(rules: Shooting) -> Iterator[str]:
    if rules.settings.command_reroll:
        return chain(_when_to_spend(rules), _outcome(rules))
    first = rules.volleys[0]
    shots, damage = (rules.cache.odds(die) for die in (first.attacks, first.dealt))
    w, unit = first.weapon, rules.settings
    has_criticals = w.devastating_wounds or w.lethal_hits or w.sustained_hits.most != 0
    is_odd = unit.is_mixed or w.mortal_wounds or w.reroll_one or len(first.wound_tests) > 1
    if not (unit.then or has_criticals or is_odd) and len(shots) == len(damage) == 1:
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
    unit = volley.unit
    hurdles = {"hit": _passing(volley.hit_test)} if volley.hit_test else {}
    if len(volley.wound_tests) == 1:
        hurdles["wound"] = _passing(*volley.wound_tests)
    if (save := volley.common_save or NO_SAVE) < NO_SAVE:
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
    for volley in rules.order:
        stages = list((_mortal if volley.weapon.mortal_wounds else _stages)(rules, volley))
        yield from [f"{rules.name_of(volley)}: {' '.join(stages)}"] if unit.then else stages
    if unit.is_mixed:
        saves = " A profile's saves are used from the lowest up." if unit.edition == 11 else ""
        yield (
            f"Each wound goes to the first living model, with that model's own defences.{saves}"
            f" The unit loses {rules.average(rules.damage, 'wound')}."
        )
    elif unit.wounds > 1 or unit.models:
        yield (
            f"Damage past a model's last wound is lost. So of {rules.average(rules.raw_damage)}"
            f" damage, the unit loses {rules.average(rules.damage, 'wound')}."
        )
    yield from _outcome(rules)


def _outcome(rules: Shooting) -> Iterator[str]:
    yield f"The number of models slain averages {rules.average(rules.slain)}."
    if rules.target.models:
        yield (
            f"Adding up the ways to slay {plural(rules.target.models, 'model')}, the unit is wiped"
            f" out {rules.how_often(rules.wiped)} of the time."
        )


def _mortal(rules: Shooting, volley: Volley) -> Iterator[str]:
    count = rules.average(volley.landing, "mortal wound")
    yield f"It inflicts {count} on average, which carry over from one model to the next."


def _stages(rules: Shooting, volley: Volley) -> Iterator[str]:
    w, hurdles, average = volley.weapon, _hurdles(volley), rules.average
    again = dict.fromkeys(words_in(w.reroll_one), ", one failure is rolled again")
    hits = "All hit" if w.torrent else f"{hurdles['hit']} of them hit{again.get('hit', '')}"
    extra = "" if w.torrent or w.sustained_hits.most == 0 else ", and critical hits add more"
    yield (
        f"The weapons make {average(volley.attacks, 'attack')} on average."
        f" {hits}{extra}: {average(volley.hits, 'hit')}."
    )
    passing = f"{hurdles['wound']} of wound rolls pass" if "wound" in hurdles else _ROLLED_STRENGTH
    lethal = ", and a critical hit wounds with no roll" if w.lethal_hits and not w.torrent else ""
    yield f"{passing}{again.get('wound', '')}{lethal}: {average(volley.wounding, 'wound')}."
    if save := hurdles.get("get past the save"):
        devastating = ", and a critical wound allows none" if w.devastating_wounds else ""
        yield f"{save} of saves fail{devastating}: {average(volley.unsaved)} unsaved."
    shrugs = volley.unit.feel_no_pain and not volley.target.is_mixed
    felt = f", or {average(volley.felt(volley.target.first))} after Feel No Pain" if shrugs else ""
    yield f"Each deals {average(volley.dealt)} damage{felt}."


def _when_to_spend(rules: Shooting) -> Iterator[str]:
    spent = 1 - rules.chance_of(rules.commander.positions[-1][1])
    yield (
        "Working back from the last attack, spend the re-roll only where that beats keeping it."
        f" It is spent {percent(spent)} of the time."
    )
    for volley in rules.volleys:
        lines = _advice(rules, volley)
        if shown := list(islice(lines, _MOST_ADVICE)):
            more = sum(1 for _ in lines)
            shown += [f"...and {plural(more, 'more position')}."] if more else []
            yield "\n  ".join([f"{rules.name_of(volley)}, counting the attack in hand:", *shown])


def _advice(rules: Shooting, volley: Volley) -> Iterator[str]:
    """A line for each run of positions that can arise and have the same choice."""
    choices = rules.commander.choices[volley]
    positions = sorted(rules.commander.reached(volley), key=lambda x: (-x[0], x[1]))

    def by_wounds(left: int) -> list[tuple[str, Choice]]:
        lost = [wounds for attacks, wounds in positions if attacks == left]
        runs = [(x, [*run]) for x, run in groupby(lost, lambda wounds: choices[left, wounds])]
        if len(runs) == 1:
            return [("", runs[0][0])]
        return [
            (f" and {_span([rules.target.wounds - x for x in run], 'wound')} to take", choice)
            for choice, run in runs
        ]

    for advice, lefts in groupby(dict.fromkeys(left for left, _ in positions), by_wounds):
        attacks = _span([*lefts], "attack")
        for wounds, choice in advice:
            rolls = [f"a {step} roll of {_faces(x)}" for step, x in choice._asdict().items() if x]
            action = f"re-roll {'; '.join(rolls)}" if rolls else "keep it"
            yield f"With {attacks} left{wounds}: {action}."


def _span(counts: list[int], noun: str) -> str:
    low, high = min(counts), max(counts)
    return plural(high, noun) if low == high else f"{low} to {high} {noun}s"


def _faces(faces: tuple[int, ...]) -> str:
    is_run = len(faces) > 2 and faces[-1] - faces[0] == len(faces) - 1
    return f"{faces[0]} to {faces[-1]}" if is_run else listed(faces, "or")
