"""D&D's attacks and fights, played die by die as the rules read. Nothing here uses boxcars."""

import re
from collections import Counter

from tests.games.tabletop import natural_roll, total


def tagged(text):
    """Each stretch of a sum, with the tag that ends it."""
    return re.findall(r"([^\[\]]+)(?:\[(\w+)\])?", str(text))


def blow(roll, p, own, foe, *, hit, crit, rider, savage):
    """The damage of one attack."""
    usual = next((tag for _, tag in tagged(p.get("damage", 0)) if tag), None)

    def weapon_die(sides):
        face = roll(sides)
        if face <= 2 and "great_weapon" in p:
            return roll(sides) if p["great_weapon"] == "reroll" else 3
        return face

    def thrown(text, times=1, die=None):
        return [(tag or usual, total(roll, part, times, die)) for part, tag in tagged(text)]

    if hit:
        times = 2 if crit else 1
        tries = [thrown(p.get("damage", 0), times, weapon_die) for _ in range(1 + savage)]
        parts = max(tries, key=lambda parts: sum(amount for _, amount in parts))
        parts += thrown(p.get("extra_damage", 0), times)
        parts += thrown(own.get("rider", 0), times) if rider else []
        parts += thrown(p.get("crit_extra", 0), 1, weapon_die) if crit else []
    else:
        parts = thrown(p.get("miss_damage", 0))
    by_type = Counter()
    for kind, amount in parts:
        by_type[kind] += amount
    return sum(taken(max(amount, 0), kind, foe) for kind, amount in by_type.items())


def taken(damage, kind, foe):
    def has(name):
        return kind in foe.get(name, "").lower().split(",")

    if has("immune"):
        return 0
    if has("resist") or foe.get("resistance"):
        damage //= 2
    return damage * 2 if has("vulnerable") or foe.get("vulnerability") else damage


def attack_roll(roll, p, foe, helped):
    natural = natural_roll(roll, p | {"advantage": p.get("advantage", False) or helped})
    added = total(roll, p.get("bonus_dice", 0)) + (roll(4) if p.get("bless") else 0)
    special = p.get("natural_rules", True)
    crit = special and natural >= p.get("crit_range", 20)
    hit = natural + p.get("bonus", 0) + added >= foe["ac"]
    hit = (hit or crit) and not (special and natural == 1)
    return hit, crit or (hit and p.get("auto_crit", False))


def turn(roll, own, foe, vexed):
    """Each attack as whether it hit, whether it was critical and its damage; and any vex left."""
    common = own.get("all", {})
    queue = [common | p for p in [own, *own.get("then", [])] for _ in range(p.get("attacks", 1))]
    planned, when = len(queue), own.get("rider_when", "first")
    made, prone, rider_left = [], False, True
    for number, p in enumerate(queue, start=1):
        hit, crit = attack_roll(roll, p, foe, vexed or prone)
        is_time = when == "first" or crit or (when == "crit-or-last" and number == planned)
        rider = hit and rider_left and is_time and number <= planned
        savage = own.get("savage_attacker", False) and not any(hit for hit, _, _ in made)
        damage = blow(roll, p, own, foe, hit=hit, crit=crit, rider=rider, savage=savage)
        made.append((hit, crit, damage))
        rider_left = rider_left and not rider
        vexed = hit and p.get("mastery") == "vex"
        if hit and p.get("mastery") == "topple" and not prone:
            prone = roll(20) + foe.get("target_save", 0) < own["save_dc"]
        if number == planned and "on_crit" in own and any(crit for _, crit, _ in made):
            queue.append(common | own["on_crit"])
    return made, vexed


def hp_after(made, hp, foe):
    hp -= sum(damage for _, _, damage in made)
    return min(hp + foe.get("regeneration", 0), foe["hp"]) if hp > 0 else 0


def dnd5e(roll, warm_up=4, **target):
    made, vexed = turn(roll, target, target, False)
    hits, crits, damages = zip(*made, strict=True)
    results = {"hit": hits[0], "crit": crits[0], "hits": sum(hits), "damage": sum(damages)}
    if "hp" in target:
        rounds, hp = 1, hp_after(made, target["hp"], target)
        results["kill"] = not hp
        while hp:
            made, vexed = turn(roll, target, target, vexed)
            rounds, hp = rounds + 1, hp_after(made, hp, target)
        results["rounds_to_kill"] = rounds
    for _ in range(warm_up if target.get("mastery") == "vex" else 0):
        made, vexed = turn(roll, target, target, vexed)
    return results | {"sustained_damage": sum(damage for _, _, damage in made)}


def fight(roll, a, b):
    lead = 0
    while not lead:
        lead = roll(20) + a.get("initiative", 0) - roll(20) - b.get("initiative", 0)
    sides, hp, vexed, rounds = [a, b], [a["hp"], b["hp"]], [False, False], 0
    while all(hp):
        rounds += 1
        for own, foe in [(0, 1), (1, 0)] if lead > 0 else [(1, 0), (0, 1)]:
            if all(hp):
                made, vexed[own] = turn(roll, sides[own], sides[foe], vexed[own])
                hp[foe] = hp_after(made, hp[foe], sides[foe])
    return {"a_wins": hp[0] > 0, "rounds": rounds, "hp_left": hp[0] or -hp[1]}
