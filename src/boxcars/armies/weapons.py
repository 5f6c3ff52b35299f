"""The weapons that a selection holds: their profiles, their modes and how many there are."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence

from boxcars import limits
from boxcars.armies import characteristics as read
from boxcars.armies import roster
from boxcars.armies.army import Phase, Profile, Weapon
from boxcars.armies.characteristics import Unreadable, key, tidy
from boxcars.games.rules.warhammer.keywords import read_keywords

PHASE_OF_KIND: dict[str, Phase] = {"ranged weapons": "shooting", "melee weapons": "melee"}

_MODE_MARK = "➤"
_LONGEST_KEYWORDS = 500
_NUMBER_WORDS = {"two": 2, "three": 3, "four": 4}
_COUNTED = r"(?:^|\s)([2-9]|two|three|four) ?x? (?=(\D+))"


def profiles_on(selection: roster.Selection) -> list[roster.Profile]:
    """Its weapon profiles. Data files sometimes link one twice."""
    return list(dict.fromkeys(x for x in selection.profiles if x.kind in PHASE_OF_KIND))


def weapons(profiles: Sequence[roster.Profile], guess: Callable[[str], None]) -> Iterator[Weapon]:
    """The weapons that one selection's profiles describe, less those that cannot be read."""
    stems = Counter((each.kind, key(_stem(each.name))) for each in profiles)
    grouped: dict[tuple[Phase, object], list[Profile]] = {}
    for place, each in enumerate(profiles):
        stem = key(_stem(each.name))
        is_marked = _MODE_MARK in each.name
        if stems[each.kind, stem] > 1 and (is_marked or _stem(each.name) != tidy(each.name)):
            family: object = stem
            if not is_marked:
                guess(f"the profiles of {_stem(each.name)} are taken as its modes")
        else:
            family = _MODE_MARK if is_marked else place
        try:
            profile = _profile(each, guess)
        except Unreadable as why:
            guess(f"{_name(each.name)} is left out, since {why}")
        else:
            grouped.setdefault((PHASE_OF_KIND[each.kind], family), []).append(profile)
    alike = Counter((phase, x[0].name.partition(" (")[0]) for (phase, _), x in grouped.items())
    for (_, name), count in alike.items():
        if count > 1:
            guess(f"all {count} profiles of {name} fire, since none is marked as a mode")
    for (phase, _), modes in grouped.items():
        if len(modes) > limits.PROFILES:
            raise Unreadable(f"a weapon has more than the limit of {limits.PROFILES} modes")
        yield Weapon(phase, tuple(modes))


def count_in_name(name: str, weapon: Weapon, is_alone: bool) -> int:
    """How many of the weapon a selection's name says that it is, as "2 Heavy Flamers" does."""
    own = _stem(weapon.modes[0].name)
    if re.match(_COUNTED, own, re.IGNORECASE):  # the profile is that of them all
        return 1
    for found in re.finditer(_COUNTED, tidy(name).lower()):
        if key(found[2]).startswith(key(own)) or (is_alone and found.start() == 0):
            return _NUMBER_WORDS.get(found[1]) or int(found[1])
    return 1


def is_pistol(weapon: Weapon) -> bool:
    return _has(weapon, "Pistol") or _has(weapon, "Close-Quarters")


def is_extra(weapon: Weapon) -> bool:
    return _has(weapon, "Extra Attacks")


def _has(weapon: Weapon, keyword: str) -> bool:
    return all(keyword in read_keywords(mode.keywords) for mode in weapon.modes)


def _name(printed: str) -> str:
    return tidy(printed.replace(_MODE_MARK, "")).rstrip("*") or "a weapon"


def _stem(printed: str) -> str:
    return re.split(r" [-–—] ", _name(printed))[0]


def _profile(printed: roster.Profile, guess: Callable[[str], None]) -> Profile:
    name = _name(printed.name)
    keywords = "" if read.is_blank(printed, "Keywords") else " ".join(printed["Keywords"].split())
    if len(keywords) > _LONGEST_KEYWORDS:
        raise Unreadable(f"its keywords are longer than {_LONGEST_KEYWORDS} characters")
    skill = "BS" if PHASE_OF_KIND[printed.kind] == "shooting" else "WS"
    profile = Profile(
        name,
        attacks=read.dice(printed, "A"),
        strength=read.dice(printed, "S"),
        ap=read.penetration(printed),
        damage=read.dice(printed, "D"),
        skill=None if "Torrent" in read_keywords(keywords) else read.whole(printed, skill, 2, 6),
        keywords=keywords,
    )
    for each in ("A", "S", "D"):
        if printed[each].endswith("+"):
            guess(f"the {each} of {name}, {tidy(printed[each])}, is taken without its +")
    return profile
