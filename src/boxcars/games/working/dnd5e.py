"""The working for D&D's attacks and saving throws."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from typing import TYPE_CHECKING

from boxcars.core.words import listed, number, percent, plural
from boxcars.engine.working.figures import Ways
from boxcars.games.rules.d20 import CRITICAL, D20, HIT, MISS
from boxcars.games.values import Dice
from boxcars.games.wording import power

if TYPE_CHECKING:
    from boxcars.games.rules.dnd5e.attack import Attack
    from boxcars.games.rules.dnd5e.outputs import Attacking
    from boxcars.games.rules.dnd5e.settings import Target
    from boxcars.games.rules.dnd5e_save import Spell


def turn(rules: Attacking) -> Iterator[str]:
    s = rules.settings
    yield from _to_hit(rules, rules.turn.attacks[0])
    if not s.deals_damage:
        return
    total = Fraction(0)
    for place, attack in enumerate(rules.turn.attacks):
        if place:
            hits = rules.how_often(attack.result() != MISS)
            yield f"The next kind of attack hits {hits} of the time."
        yield _damage(rules, attack)
        total += attack.profile.attacks * rules.mean_of(attack.damage)
    terms = [
        f"{each.profile.attacks} x {rules.average(each.damage)}" for each in rules.turn.attacks
    ]
    if s.then or s.attacks > 1:
        yield f"Averages add, so the turn's attacks deal {' + '.join(terms)} = {number(total)}."
    rider = rules.mean_of(rules.damage) - total
    if links := _links(s):
        yield (
            f"Following every way that the turn can go with {listed(links)} adds {number(rider)}"
            f" on average, which makes {number(total + rider)}."
        )
    elif rider:
        lands = rules.how_often(rules.hits > 0)
        yield (
            f"The rider lands if any attack hits ({lands}) and adds {number(rider)} on average,"
            f" which makes {number(total + rider)}."
        )
    if s.hp:
        yield (
            f"Adding the chances of every total of {number(s.hp)} or more, one turn kills"
            f" {rules.how_often(rules.kill)} of the time."
        )


def _links(s: Target) -> list[str]:
    """What makes one attack depend on another, unless it is only a rider on the first hit."""
    used = {
        "vex": s.has_mastery("vex"),
        "topple": s.has_mastery("topple"),
        "Savage Attacker": s.savage_attacker,
        "the attack after a critical": s.on_crit,
    }
    links = [name for name in used if used[name]]
    return [*links, "the rider"] if s.rider.terms and (links or s.rider_when != "first") else links


def save(spell: Spell, fail: Fraction) -> Iterator[str]:
    needed = spell.dc - spell.save_bonus
    yield f"A target needs {_needed(spell.dc, spell.save_bonus, spell.bonus_dice)}."
    if _is_plain(spell.d20, spell.bonus_dice):
        faces = min(max(21 - needed, 0), 20)
        yield f"{faces} of the 20 faces save and {20 - faces} fail."
        yield from _several_dice(spell.d20, faces, "save", "fail")
        fail = 1 - _succeeding(spell.d20, faces).fraction
    yield f"{_so(spell.d20, spell.bonus_dice)} it fails {percent(fail)} of the time."


def _to_hit(rules: Attacking, attack: Attack) -> Iterator[str]:
    p, ac = attack.profile, attack.foe.ac
    needs = f"You need {_needed(ac, p.bonus, p.added)}."
    if not _is_plain(p.d20, p.added):
        always = f" A natural 1 misses, and {_crits(p.crit_range)} hits." if p.natural_rules else ""
        yield needs + always
        yield f"{_so(p.d20, p.added)} you hit {rules.how_often(rules.hit)} of the time."
        return
    lowest = ac - p.bonus
    if not p.natural_rules:
        yield needs
    elif lowest < 2:
        yield f"{needs} A natural 1 still misses."
    elif lowest > p.crit_range:
        yield f"{needs} But {_crits(p.crit_range)} always hits."
    else:
        yield f"{needs} A natural 1 or 20 changes nothing here."
    floor, ceiling = (2, p.crit_range) if p.natural_rules else (1, 21)
    faces = 21 - min(max(lowest, floor), ceiling)
    yield f"{faces} of the 20 faces hit and {20 - faces} miss."
    yield from _several_dice(p.d20, faces, "hit", "miss")
    hits = _succeeding(p.d20, faces)
    yield f"So you hit {hits} of the time: {hits.percent}."


def _damage(rules: Attacking, attack: Attack) -> str:
    results = rules.cache.odds(attack.result())
    names = {HIT: "an ordinary hit", CRITICAL: "a critical hit", MISS: "a miss"}
    means = {kind: rules.mean_of(attack.damage_on(kind)) for kind in names if kind in results}
    counted = [kind for kind, mean in means.items() if mean]
    if not counted:
        return "By itself, one attack averages 0."
    cases = listed(f"{names[kind]} deals {number(means[kind])}" for kind in counted)
    terms = " + ".join(f"{percent(results[kind])} x {number(means[kind])}" for kind in counted)
    mean = sum(results[kind] * means[kind] for kind in counted)
    return f"On average {cases}. So one attack averages {terms} = {number(mean)}."


def _needed(goal: int, bonus: int, dice: Dice) -> str:
    sum_ = f"{goal} {'-' if bonus > 0 else '+'} {abs(bonus)} = {goal - bonus}" if bonus else goal
    return f"{sum_} or more on the die{f' with {dice.text} added' if _helps(dice) else ''}"


def _crits(crit_range: int) -> str:
    return "a natural 20" if crit_range == 20 else f"a natural {crit_range} or more"


def _helps(dice: Dice) -> bool:
    return not dice.least == dice.most == 0


def _is_plain(d20: D20, dice: Dice) -> bool:
    """Whether counting faces is enough."""
    return not d20.halfling_luck and not _helps(dice)


def _so(d20: D20, dice: Dice) -> str:
    if _is_plain(d20, dice):
        return "So"
    luck = ", with one 1 rolled again" if d20.halfling_luck else ""
    return f"Counting every roll of {plural(d20.dice, 'd20', 'd20')}{luck},"


def _succeeding(d20: D20, faces: int) -> Ways:
    rolls = 20**d20.dice
    return Ways(faces**d20.dice if d20.keeps_lowest else rolls - (20 - faces) ** d20.dice, rolls)


def _several_dice(d20: D20, faces: int, win: str, lose: str) -> Iterator[str]:
    if d20.dice == 1:
        return
    name, verb, ways = (
        ("disadvantage", win, faces) if d20.keeps_lowest else ("advantage", lose, 20 - faces)
    )
    who = "you" if win == "hit" else "targets"
    product = f"{power(f'{ways}/20', d20.dice)} = {ways**d20.dice}/{20**d20.dice}"
    every = "both" if d20.dice == 2 else "all three"
    yield f"With {name} {who} {verb} only if {every} dice {verb}: {product}."
