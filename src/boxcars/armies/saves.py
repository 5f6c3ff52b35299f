"""Invulnerable saves and Feel No Pain, which a list gives only in names and prose."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

_LONGEST_PROSE = 2000
_MENTIONS = {
    "invulnerable": r"([2-6])\+\*? invulnerable save|invulnerable save of ([2-6])\+",
    "feel_no_pain": r"feel no pain \(?([2-6])\+|([2-6])\+ feel no pain",
}
_TITLES = {"invulnerable": "invulnerable save", "feel_no_pain": "feel no pain"}
_SETS_A_SCENE = r"\b(while|whilst|as long as|if|when|each time|until|once|select|can use)\b"
_NARROWS = r"\b(against|during|within|unless|only|phase|turn|round|leading|friendly)\b|\*"
_CONDITION = f"{_SETS_A_SCENE}|{_NARROWS}"
_DENIAL = r"\b(cannot|can.t|not|never|ignores?|loses?)\b"
_CAN_BE_LOST = r"first time|no longer|(remainder|rest) of the battle"
_FOOTNOTE = r"only (against|applies)|against [^.]* only"
_WHOLE_UNIT = r"\b(this|that|its|the bearer.s|this model.s) unit\b"

Kind = Literal["invulnerable", "feel_no_pain"]
KINDS: tuple[Kind, ...] = ("invulnerable", "feel_no_pain")


class Grant(NamedTuple):
    kind: Kind
    roll: int
    is_conditional: bool
    covers_unit: bool = False
    """Whether its words reach past whoever has the ability."""


def is_titled(name: str) -> bool:
    """Whether an ability is named for the save that it gives, and so does nothing else."""
    return name.strip().lower().startswith(tuple(_TITLES.values()))


def says_no_more(description: str) -> bool:
    """Whether a description is one plain sentence that gives a save."""
    save = r"(an? [2-6]\+ invulnerable save|the feel no pain [2-6]\+ ability)"
    return bool(re.fullmatch(rf"[^.,]* ha(s|ve) {save}\.?", _plain(description)))


def grants(name: str, description: str = "") -> list[Grant]:
    """The saves that an ability or a rule speaks of.

    >>> [tuple(x) for x in grants("Shield", "The bearer has a 4+ invulnerable save.")]
    [('invulnerable', 4, False, False)]
    >>> grants("Invulnerable Save (5+*)")[0].is_conditional
    True
    """
    name, prose = _plain(name), _plain(description)
    found = [grant for kind in KINDS for grant in _in_prose(kind, prose, is_titled(name))]
    return found or [grant for kind in KINDS for grant in _in_title(kind, name, prose)]


def _plain(text: str) -> str:
    """In lower case, and without New Recruit's marks for bold and small capitals."""
    return re.sub(
        r"\*\*|\^\^|[\[\]]", "", text[:_LONGEST_PROSE].lower().replace("\xa0", " ")
    ).strip()


def _in_prose(kind: Kind, prose: str, is_own_ability: bool) -> Iterator[Grant]:
    is_limited = bool(re.search(f"{_CAN_BE_LOST}|{_FOOTNOTE}", prose))
    for sentence in re.split(r"\.\s+", prose):
        is_conditional = is_limited or bool(re.search(_CONDITION, sentence))
        for found in re.finditer(_MENTIONS[kind], sentence):
            covers_unit = bool(re.search(_WHOLE_UNIT, sentence))
            is_denied = bool(re.search(_DENIAL, sentence[: found.start()]))
            yield Grant(kind, int(found[1] or found[2]), is_conditional or is_denied, covers_unit)
        # "Once per battle, ..." governs the sentences that follow it.
        is_limited |= not is_own_ability and bool(re.search(_SETS_A_SCENE, sentence))


def _in_title(kind: Kind, name: str, prose: str) -> Iterator[Grant]:
    if not name.startswith(_TITLES[kind]):
        return
    is_bare = bool(re.match(r"[2-6]\+", prose))
    said = f"{name} {prose}" if is_bare or kind == "invulnerable" else name
    if found := re.search(r"([2-6])\+", said):
        yield Grant(kind, int(found[1]), bool(re.search(rf"{_CONDITION}|ranged|melee", said)))
