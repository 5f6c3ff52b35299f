"""Seconds of CPU for `boxcars army`, and a few of its cells beside Icepool.

python -m benchmarks.armies [LIST...]
"""

import os
import subprocess
import sys
import time
from fractions import Fraction
from pathlib import Path

import icepool

from boxcars import DiceError, ask, read_army
from boxcars.games.rules.warhammer.keywords import read_keywords

CELLS = 3
MODELLED = {"Pistol", "Assault", "Heavy", "One Shot", "Twin-linked", "Blast", "Rapid Fire"}
MODELLED |= {"Sustained Hits"}
"""The keywords that the Icepool version below has rules for, or that do nothing here."""


def command_seconds(*arguments):
    before = os.times()
    command = [sys.executable, "-m", "boxcars", "army", *arguments]
    subprocess.run(command, check=True, capture_output=True)
    after = os.times()
    return sum(after[2:4]) - sum(before[2:4])


def profiles(params):
    return [params, *params.get("then", [])]


def is_modelled(params):
    keywords = [read_keywords(each.get("keywords")) for each in profiles(params)]
    return not {"groups", "feel_no_pain"} & params.keys() and all(
        not each.anti and each.amounts.keys() <= MODELLED for each in keywords
    )


def die(text):
    roll, _, bonus = str(text).lower().partition("+")
    count, is_dice, sides = roll.partition("d")
    total = int(count or 1) @ icepool.d(int(sides)) if is_dice else icepool.Die([int(count)])
    return total + int(bonus or 0)


def in_icepool(target):
    """Mean damage: count each weapon's unsaved wounds, then apply them one after another."""
    wounds, most = target["wounds"], target["wounds"] * target["models"]

    def wounded(lost, damage):
        return min(lost + damage, lost - lost % wounds + wounds, most)

    lost = icepool.Die([0])
    for weapon in profiles(target):
        unsaved, damage = unsaved_wounds(weapon, target), die(weapon["damage"])
        after = [lost]
        for _ in range(unsaved.max_outcome()):
            after.append(icepool.map(wounded, after[-1], damage))
        lost = unsaved.map(dict(enumerate(after)))
    return lost.mean()


def unsaved_wounds(weapon, target):
    keywords, d6 = read_keywords(weapon.get("keywords")), icepool.d6
    attacks = die(weapon["attacks"]) + die(keywords.amounts.get("Rapid Fire", 0))
    attacks += target["models"] // 5 * ("Blast" in keywords)
    critical = 1 + die(keywords.amounts.get("Sustained Hits", 0))
    hits = d6.map(lambda face: critical if face == 6 else int(face >= weapon["skill"]))
    ratio = Fraction(weapon["strength"], target["toughness"])
    wound = d6 >= 4 - (ratio > 1) - (ratio >= 2) + (ratio < 1) + (ratio <= Fraction(1, 2))
    if "Twin-linked" in keywords:
        wound = wound.reroll([False], depth=1)
    fails = d6 < min(target["save"] + weapon["ap"], target.get("invulnerable", 7))
    return weapon["attackers"] @ (attacks @ (hits @ (wound & fails).if_else(1, 0)))


def timed(work, *arguments, **keywords):
    start = time.process_time()
    return work(*arguments, **keywords), (time.process_time() - start) * 1000


def race(answer):
    """The cells with the most damage, of those that both can work out."""
    fair = [cell for cell in answer.cells if is_modelled(cell.question["params"])]
    for cell in sorted(fair, key=lambda cell: -cell.damage)[:CELLS]:
        _, ours = timed(ask, **cell.question, outputs=["damage", "wiped"])
        mean, theirs = timed(in_icepool, cell.question["params"])
        assert abs(mean - cell.damage) < 1e-9
        names = f"{answer.units[cell.unit]} to {answer.targets[cell.target]}, {cell.phase}"
        print(f"  {names}: {ours:.0f} ms, and Icepool {theirs:.0f} ms")


def main(paths):
    for path in paths:
        try:
            army = read_army(path)
        except DiceError as error:
            print(error.message)
            continue
        standard, itself = command_seconds(path), command_seconds(path, "--against", path)
        print(
            f"{Path(path).name}: {standard:.1f} s for the standard targets, {itself:.1f} s itself"
        )
        race(ask(army=army))


if __name__ == "__main__":
    main(sys.argv[1:] or ["example"])
