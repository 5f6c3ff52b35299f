"""A weapon's keywords, as they are printed."""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping
from functools import lru_cache

from msgspec import Struct

from boxcars.games.values import words_in

_NUMBER = r"[0-9]{1,3}"
_DICE = r"[1-9]?d[1-9][0-9]?(?: ?\+ ?[0-9]{1,2})?|[0-9]{1,3}"


class Keyword(Struct, frozen=True):
    sets: str = ""
    """The parameter that it gives a value, unless the profile has its own."""
    to: object = True
    amount: str = ""
    """The pattern of an amount after its name, which is then the value."""
    needs: str = ""
    """A shared parameter without which it does nothing."""
    hit_mod: int = 0
    wound_mod: int = 0
    remark: str = ""


KEYWORDS = {
    "Lethal Hits": Keyword("lethal_hits"),
    "Sustained Hits": Keyword("sustained_hits", amount=_DICE),
    "Devastating Wounds": Keyword("devastating_wounds"),
    "Torrent": Keyword("torrent"),
    "Rapid Fire": Keyword("rapid_fire", amount=_DICE),
    "Melta": Keyword("melta", amount=_NUMBER),
    "Twin-linked": Keyword("reroll_wounds", "failed"),
    "Ignores Cover": Keyword("ignores_cover"),
    "Precision": Keyword("precision_hits", needs="leader"),
    "Blast": Keyword("blast", amount=f"(?:{_NUMBER})?"),
    "Cleave": Keyword("blast", amount=f"(?:{_NUMBER})?"),
    "Heavy": Keyword(needs="stationary", hit_mod=1),
    "Lance": Keyword(needs="charged", wound_mod=1),
    "Indirect Fire": Keyword(needs="unseen", hit_mod=-1),
    "Psychic": Keyword(),
    "Hazardous": Keyword(remark="its bearer's losses are not modelled"),
    "Pistol": Keyword(),
    "Assault": Keyword(),
    "Extra Attacks": Keyword(),
    "One Shot": Keyword(),
    "Close-Quarters": Keyword(),
}


class Keywords(Struct, frozen=True):
    """`"Pistol" in keywords` asks by the name in `KEYWORDS`, however it was spelled."""

    amounts: Mapping[str, str]
    """Each known keyword, with any amount after it."""
    anti: tuple[tuple[str, str, int], ...]
    """Each as it was written, what it is against, and its critical wound roll."""
    unknown: tuple[str, ...]
    overruled: tuple[str, ...]
    """Those that repeat an earlier one with another amount."""

    def __contains__(self, name: str) -> bool:
        return name in self.amounts

    def best_anti(self, targets: Collection[str]) -> int | None:
        return min((roll for _, against, roll in self.anti if against in targets), default=None)

    def parameters(self) -> dict[str, object]:
        """What they set, apart from Anti."""
        return {
            keyword.sets: amount if amount and keyword.sets != "blast" else keyword.to
            for name, amount in self.amounts.items()
            if (keyword := KEYWORDS[name]).sets
        }

    @property
    def blast(self) -> int:
        """The attacks for every five models, if the weapon has `blast`."""
        amounts = [
            int(x or 1) for name, x in self.amounts.items() if KEYWORDS[name].sets == "blast"
        ]
        return sum(amounts) if amounts else 1


@lru_cache(maxsize=1024)
def read_keywords(text: str | None) -> Keywords:
    """
    >>> found = read_keywords("Anti-FLY 2, twin linked, Rapid Fire D6+3, Conversion")
    >>> found.parameters(), found.best_anti({"fly"}), found.unknown
    ({'reroll_wounds': 'failed', 'rapid_fire': 'd6+3'}, 2, ('Conversion',))
    """
    amounts: dict[str, str] = {}
    anti: list[tuple[str, str, int]] = []
    unknown, overruled = [], []
    for written in words_in(text):
        word = plain(written)
        if found := re.fullmatch(r"anti (.+?) ?([2-6])\+?", word):
            anti += ((written, each.strip(), int(found[2])) for each in found[1].split("/"))
            continue
        for name, pattern in _PATTERNS.items():
            if found := pattern.fullmatch(word):
                if amounts.setdefault(name, found[1]) != found[1]:
                    overruled.append(written)
                break
        else:
            unknown.append(written)
    return Keywords(amounts, tuple(anti), tuple(unknown), tuple(overruled))


def lacks_amount(written: str) -> bool:
    return not read_keywords(f"{written} 2").unknown


def plain(word: str) -> str:
    """A keyword with no case, hyphens or marks."""
    return " ".join(re.sub(r"[-\[\]*^]", " ", word).lower().split())


_PATTERNS = {name: re.compile(f"{plain(name)} ?({x.amount})") for name, x in KEYWORDS.items()}
