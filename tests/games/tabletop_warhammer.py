"""Warhammer played die by die and model by model. Nothing here uses boxcars."""

import math
import re
from collections import Counter
from fractions import Fraction

from tests.games.tabletop import total


def armed(profile, unit):
    """A profile with `all` and its keywords applied."""
    common = unit.get("all", {})
    w = common | profile
    words = f"{profile.get('keywords', '')}, {common.get('keywords', '')}"
    w["cover"] = unit.get("cover", False)
    if "Twin-linked" in words:
        w.setdefault("reroll_wounds", "failed")
    for against, needed in re.findall(r"Anti-(\w+) (\d)", words):
        if against.lower() in unit.get("target_keywords", "").split(","):
            w["anti"] = min(w.get("anti", 6), int(needed))
    if "Psychic" in words and unit.get("edition") == 11:
        w |= {"hit_mod": max(w.get("hit_mod", 0), 0), "cover": False}
    if "Heavy" in words and unit.get("stationary"):
        w["hit_mod"] = w.get("hit_mod", 0) + 1
    if "Lance" in words and unit.get("charged"):
        w["wound_mod"] = w.get("wound_mod", 0) + 1
    if "Indirect Fire" in words and unit.get("unseen"):
        w |= {"hit_mod": w.get("hit_mod", 0) - 1, "cover": True, "misses_up_to": 3}
    if w.get("ignores_cover"):
        w["cover"] = False
    if "Precision" in words:
        w["precision_hits"] = True
    if blast := re.search(r"Blast (\d)", words):
        w["blast"] = int(blast[1])
    return w


def roll_all(roll, count, needed, modifier, critical, reroll, one_more, fails_up_to=1):
    """For each die that succeeds, whether it is critical."""

    def succeeds(face):
        modified = face + max(-1, min(1, modifier))
        return face > fails_up_to and (face >= critical or modified >= needed)

    def is_rerolled(face):
        fails = not succeeds(face)
        return {"ones": face == 1, "failed": fails, "non-critical": fails or face < critical}.get(
            reroll
        )

    faces = []
    for _ in range(count):
        face = roll(6)
        if is_rerolled(face):
            face = roll(6)
        elif one_more and not succeeds(face):
            face, one_more = roll(6), False
        faces.append(face)
    return [face >= critical for face in faces if succeeds(face)]


def wound_needed(strength, toughness):
    if strength >= 2 * toughness:
        return 2
    if strength > toughness:
        return 3
    if strength == toughness:
        return 4
    return 6 if 2 * strength <= toughness else 5


def wounds_of(roll, w, unit, models, counts):
    """The numbers of ordinary and devastating wounds."""
    attacks = 0
    for _ in range(w.get("attackers", 1)):
        attacks += total(roll, w.get("attacks", 1)) + models // 5 * w.get("blast", 0)
        attacks += total(roll, w.get("rapid_fire", 0)) if w.get("half_range", True) else 0
    hits, automatic, again = attacks, 0, w.get("reroll_one", "")
    if not w.get("torrent"):
        skill = min(w["skill"] + (w["cover"] and unit.get("edition") == 11), 6)
        test = skill, w.get("hit_mod", 0), w.get("crit_hit", 6), w.get("reroll_hits")
        rolled = roll_all(roll, attacks, *test, "hit" in again, w.get("misses_up_to", 1))
        hits = len(rolled) + sum(total(roll, w.get("sustained_hits", 0)) for x in rolled if x)
        automatic = sum(rolled) if w.get("lethal_hits") else 0
    needed = w.get("wound_on") or wound_needed(total(roll, w["strength"]), unit["toughness"])
    test = needed, w.get("wound_mod", 0), w.get("anti", 6), w.get("reroll_wounds")
    rolled = roll_all(roll, hits - automatic, *test, "wound" in again)
    counts.update(attacks=attacks, hits=hits, wounding=automatic + len(rolled))
    devastating = sum(rolled) if w.get("devastating_wounds") else 0
    return automatic + len(rolled) - devastating, devastating


def save_needed(w, model, unit):
    ap, save = abs(w.get("ap", 0)), model.get("save", 7)
    armour = save + ap
    if w["cover"] and unit.get("edition", 10) == 10 and not (save <= 3 and ap == 0):
        armour -= 1
    return max(min(armour, model.get("invulnerable", 7)), 2)


def wound_damage(roll, w, unit):
    melta = w.get("melta", 0) if w.get("half_range", True) else 0
    divisor = 2 if unit.get("halve_damage") else 1
    damage = Fraction(total(roll, w.get("damage", 1)))
    if damage < w.get("reroll_damage_below", 0):
        damage = Fraction(total(roll, w["damage"]))
    damage = (damage + melta) / divisor if unit.get("edition") == 11 else damage / divisor + melta
    return max(math.ceil(damage - unit.get("damage_reduction", 0)), 1)


class Table:
    """The target's models, each with the wounds that it has left."""

    def __init__(self, roll, unit):
        self.roll, self.unit, self.counts = roll, unit, Counter()
        inherited = {name: unit[name] for name in unit if name.startswith("feel_no_pain")}
        kinds = [unit] * unit.get("models", 100)
        for group in unit.get("groups", []):
            kinds += [inherited | group] * group.get("models", 1)
        kinds += [inherited | unit["leader"]] if "leader" in unit else []
        self.kinds, self.left = kinds, [kind.get("wounds", 1) for kind in kinds]

    def next_for(self, w):
        """Once all are dead, the last stands in for them."""
        if w.get("precision_hits") and "leader" in self.unit and self.left[-1]:
            return -1
        return next((place for place, left in enumerate(self.left) if left), -1)

    def hurt(self, w, damage, *, is_mortal):
        place = self.next_for(w)
        model = self.kinds[place]
        shrugs = model.get("feel_no_pain", 7)
        shrugs = min(shrugs, model.get("feel_no_pain_mortal", 7)) if is_mortal else shrugs
        if shrugs < 7:
            damage = sum(self.roll(6) < shrugs for _ in range(damage))
        lost = min(damage, self.left[place])
        self.left[place] -= lost
        self.counts.update(raw_damage=damage, damage=lost)

    def unsaved(self, w, *, is_devastating):
        self.counts["unsaved"] += 1
        self.hurt(w, wound_damage(self.roll, w, self.unit), is_mortal=is_devastating)

    def save(self, w, wounds):
        can_save = any(save_needed(w, model, self.unit) < 7 for model in self.kinds)
        faces = [self.roll(6) if can_save else 1 for _ in range(wounds)]
        for face in sorted(faces) if self.unit.get("edition") == 11 else faces:
            if face < save_needed(w, self.kinds[self.next_for(w)], self.unit):
                self.unsaved(w, is_devastating=False)


def warhammer(roll, **unit):
    table, waiting = Table(roll, unit), []
    for profile in [unit, *unit.get("then", [])]:
        if "mortal_wounds" in profile:
            for _ in range(profile.get("attackers", 1)):
                for _ in range(total(roll, profile["mortal_wounds"])):
                    table.hurt({}, 1, is_mortal=True)
            continue
        w = armed(profile, unit)
        ordinary, devastating = wounds_of(roll, w, unit, len(table.kinds), table.counts)
        table.save(w, ordinary)
        waiting += [w] * devastating
        while waiting and unit.get("edition") == 11:
            table.unsaved(waiting.pop(), is_devastating=True)
    for w in waiting:
        table.unsaved(w, is_devastating=True)
    counted = ("attacks", "hits", "wounding", "unsaved", "raw_damage", "damage")
    return {name: table.counts[name] for name in counted} | {
        "slain": table.left.count(0),
        "wiped": not any(table.left),
        "leader_slain": not table.left[-1],
    }
