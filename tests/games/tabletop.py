"""Each game played out die by die, as its rules read. Nothing here uses boxcars.

A game takes `roll(sides)` and the calculator's parameters, and gives one result of each output.
"""

import math
import re
from fractions import Fraction


def happens(roll, chance):
    chance = Fraction(chance)
    return roll(chance.denominator) <= chance.numerator


def total(roll, text, times=1, weapon_die=None):
    """A sum such as "2d6-1d4+3", whose dice are thrown `times` times."""
    result = 0
    for sign, count, sides, flat in re.findall(r"([-+]?)(?:(\d*)d(\d+)|(\d+))", str(text).lower()):
        throw = roll if sign == "-" else weapon_die or roll
        term = int(flat) if flat else sum(throw(int(sides)) for _ in range(int(count or 1) * times))
        result += -term if sign == "-" else term
    return result


def binomial(roll, tries, chance, need=1):
    count = sum(happens(roll, chance) for _ in range(tries))
    return {
        "successes": count,
        "exactly": count == need,
        "at_least": count >= need,
        "at_most": count <= need,
    }


def proc(roll, chance, dice=1, luck=None, scale=1, tries=1):
    one = min(Fraction(chance) * Fraction(scale), 1)

    def attempt():
        if luck is not None:
            rolls = [happens(roll, one) for _ in range(1 + abs(luck))]
            return any(rolls) if luck >= 0 else all(rolls)
        whole, part = divmod(Fraction(dice), 1)
        if any(happens(roll, one) for _ in range(whole)):
            return True
        return part > 0 and roll(10**9) / 10**9 > float(1 - one) ** float(part)

    first = 1
    while not attempt():
        first += 1
    return {"proc": attempt(), "first_proc": first, "procs": sum(attempt() for _ in range(tries))}


def prd(roll, constant, tries=1):
    procs, since, attempt = [], 0, 0
    while attempt < tries or not procs:
        attempt, since = attempt + 1, since + 1
        if happens(roll, min(Fraction(constant) * since, 1)):
            procs.append(attempt)
            since = 0
    in_time = sum(at <= tries for at in procs)
    return {"first_try": procs[0] == 1, "first_proc": procs[0], "procs": in_time}


def pity(roll, chance, tries, copies=1, featured=1, guarantee=True, **p):
    since, is_sure = p.get("start_pity", 0), p.get("start_guaranteed", False)
    wins, attempt = [], 0
    while attempt < tries or len(wins) < copies:
        attempt, since = attempt + 1, since + 1
        now = Fraction(chance)
        if since >= p.get("soft_pity", math.inf):
            now += Fraction(p["soft_step"]) * (since - p["soft_pity"] + 1)
        if since == p.get("hard_pity") or happens(roll, min(now, 1)):
            since = 0
            if is_sure or happens(roll, featured):
                wins.append(attempt)
                is_sure = False
            else:
                is_sure = guarantee
    won = sum(at <= tries for at in wins)
    return {"tries_needed": wins[copies - 1], "success": won >= copies, "copies_won": won}


def versus(roll, a, b, ties="stand"):
    margin = total(roll, a) - total(roll, b)
    while margin == 0 and ties == "reroll":
        margin = total(roll, a) - total(roll, b)
    win, lose = (
        margin > 0 or (margin == 0 and ties == "a"),
        margin < 0 or (margin == 0 and ties == "b"),
    )
    return {"win": win, "lose": lose, "tie": not win and not lose, "margin": margin}


def natural_roll(roll, p):
    advantage = p.get("advantage", False) - p.get("disadvantage", False)
    count = 3 if advantage > 0 and p.get("elven_accuracy") else 2 if advantage else 1
    dice = [roll(20) for _ in range(count)]
    if p.get("halfling_luck") and 1 in dice:
        dice[dice.index(1)] = roll(20)
    return min(dice) if advantage < 0 else max(dice)


def felt(damage, p):
    damage = max(damage, 0)
    if p.get("resistance"):
        damage //= 2
    return damage * 2 if p.get("vulnerability") else damage


def dnd5e_save(roll, dc, damage, hp, save_bonus=0, targets=1, on_save="half", **p):
    rolled = max(total(roll, damage), 0)
    fails, taken = [], []
    for _ in range(targets):
        failed = natural_roll(roll, p) + save_bonus + total(roll, p.get("bonus_dice", 0)) < dc
        if on_save == "half" and p.get("evasion"):
            amount = rolled // 2 if failed else 0
        else:
            amount = rolled if failed else rolled // 2 if on_save == "half" else 0
        fails.append(failed)
        taken.append(felt(amount, p))
    return {
        "fail": fails[0],
        "failures": sum(fails),
        "damage_each": taken[0],
        "damage": sum(taken),
        "kills": sum(amount >= hp for amount in taken),
    }


POOLS = {
    "shadowrun": {"sides": 6, "target": 5},
    "shadowrun4": {"sides": 6, "target": 5},
    "owod": {"sides": 10, "target": 6, "ones_cancel": True},
    "nwod": {"sides": 10, "target": 8, "again": 10},
    "exalted": {"sides": 10, "target": 7, "double": 10},
}


def pool(roll, preset=None, **given):
    if preset in ("blades", "year-zero"):
        return (blades if preset == "blades" else year_zero)(roll, **given)
    p = {"again": 0, "double": 0, "limit": math.inf, **POOLS.get(preset, {}), **given}
    is_chance_die = preset == "nwod" and p["size"] <= 0
    if is_chance_die:
        p |= {"size": 1, "target": 10, "double": 0, "again": p["again"] and 10}
    if p.get("edge"):
        again = p["again"] if preset == "shadowrun4" and p["size"] == 0 else 6
        p |= {"size": p["size"] + p["edge"], "again": again, "limit": math.inf}
    first = [roll(p["sides"]) for _ in range(p["size"])]
    faces = [
        roll(p["sides"])
        if p.get("rote") and face < p["target"] and not (is_chance_die and face == 1)
        else face
        for face in first
    ]
    live_ones = max(faces.count(1) - p.get("ignore_ones", 0), 0)
    for face in faces:
        if p["again"] and face >= p["again"]:
            faces.append(roll(p["sides"]))  # the loop goes on to the added die
    scored = sum(2 if p["double"] and x >= p["double"] else x >= p["target"] for x in faces)
    successes = min(max(scored - live_ones, 0) if p.get("ones_cancel") else scored, p["limit"])
    ones, half = first.count(1), len(first) / 2
    glitch = ones > half if preset == "shadowrun" else ones >= half and ones > 0
    return {
        "successes": successes,
        "success": successes >= p.get("need", 1),
        "glitch": glitch,
        "critical_glitch": glitch and all(face < p["target"] for face in first),
        "botch": scored == 0 and live_ones > 0,
        "dramatic_failure": is_chance_die and first == [1],
        "exceptional": successes >= 5,
    }


def blades(roll, size):
    dice = [roll(6) for _ in range(size)] or [min(roll(6), roll(6))]
    return {"result": 3 if dice.count(6) > 1 else [0, 0, 0, 1, 1, 2][max(dice) - 1]}


def year_zero(roll, size, skill_dice=0, gear_dice=0, push="never", need=1):
    base, skill, gear = ([roll(6) for _ in range(n)] for n in (size, skill_dice, gear_dice))
    pushed = push == "always" or (push == "failed" and (base + skill + gear).count(6) < need)
    if pushed:
        base, gear = ([x if x in (1, 6) else roll(6) for x in dice] for dice in (base, gear))
        skill = [x if x == 6 else roll(6) for x in skill]
    sixes = (base + skill + gear).count(6)
    return {
        "successes": sixes,
        "success": sixes >= need,
        "banes": pushed * base.count(1),
        "gear_banes": pushed * gear.count(1),
    }
