"""Names and characteristics, however a data file's author spelt them."""

from __future__ import annotations

import re
from functools import lru_cache

from boxcars.armies.roster import Profile

NO_SAVE = 7

_LONGEST_NAME = 200
_NOTHING = ("", "-", "n/a")
_PLAIN_SIGNS = str.maketrans("−–—‑‐", "-----", " \xa0")


class Unreadable(Exception):
    """Why a weapon or a unit cannot be used. The rest of its list still can."""


def tidy(name: str) -> str:
    return " ".join(name[:_LONGEST_NAME].split())


def key(name: str) -> str:
    """What two spellings of a name have in common.

    >>> key("➤ Twin Bolt-Rifles*") == key("twin bolt rifle")
    True
    """
    return "".join(_words(name))


def likeness(name: str, other: str) -> float:
    """The share of their words that two names have in common."""
    mine, theirs = set(_words(name)), set(_words(other))
    return 1 if key(name) == key(other) else len(mine & theirs) / len(mine | theirs)


@lru_cache(maxsize=1024)
def _words(name: str) -> tuple[str, ...]:
    return tuple(word.removesuffix("s") for word in re.findall(r"\w+", tidy(name).casefold()))


def whole(profile: Profile, name: str, least: int = 1, most: int = 999) -> int:
    """A number, which may be written as a roll: `3+`."""
    found = re.fullmatch(r"([0-9]{1,3})\+?", _text(profile, name))
    if not (found and least <= int(found[1]) <= most):
        raise _unreadable(profile, name)
    return int(found[1])


def dice(profile: Profile, name: str) -> int | str:
    text = _text(profile, name)
    if re.fullmatch(r"([1-9][0-9]?)?d[1-9][0-9]?(\+[0-9]{1,2})?", text):
        return text.upper()
    return whole(profile, name)


def penetration(profile: Profile) -> int:
    text = _text(profile, "AP")
    if not (text in _NOTHING or re.fullmatch("-?[0-9]", text)):
        raise _unreadable(profile, "AP")
    return 0 if text in _NOTHING else abs(int(text))


def save(profile: Profile) -> int:
    return NO_SAVE if is_blank(profile, "SV") else whole(profile, "SV", 2, NO_SAVE)


def is_blank(profile: Profile, name: str) -> bool:
    return _text(profile, name) in _NOTHING


def _text(profile: Profile, name: str) -> str:
    return profile[name].translate(_PLAIN_SIGNS).lower()


def _unreadable(profile: Profile, name: str) -> Unreadable:
    text = tidy(profile[name])[:20]
    return Unreadable(f"its {name} is '{text}'" if text else f"it has no {name}")
