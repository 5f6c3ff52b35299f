"""The tree that BattleScribe writes as XML and New Recruit as JSON. It is a stranger's input."""

from __future__ import annotations

import io
import re
from collections.abc import Iterator
from typing import Any
from xml.etree.ElementTree import Element, ParseError

import msgspec
from defusedxml import DefusedXmlException
from defusedxml.ElementTree import iterparse
from msgspec import Struct, field

from boxcars import limits
from boxcars.errors import DiceError

AMPLE = "it is far above any real list"
EXPORT = "export the list again from BattleScribe or New Recruit, as .rosz, .ros or .json"

_LISTS = {"forces", "selections", "profiles", "characteristics", "rules", "costs", "categories"}
_POINTS_IN_TEXT = r"[(\[][^()\[\]\n]{0,20}\d ?(points|pts)\b"


class Named(Struct, frozen=True, rename="camel"):
    name: str = ""


class Cost(Named, frozen=True):
    value: float = 0


class Characteristic(Named, frozen=True):
    text: str | float | None = field(default=None, name="$text")


class Profile(Named, frozen=True):
    type_name: str = ""
    characteristics: tuple[Characteristic, ...] = ()

    def __getitem__(self, name: str) -> str:
        """The text of a characteristic, or nothing. Editions differ in the case of its name."""
        texts = (x.text for x in self.characteristics if x.name.strip().lower() == name.lower())
        text = next(texts, None)
        return f"{text:g}" if isinstance(text, float) else (text or "").strip()

    @property
    def kind(self) -> str:
        return " ".join(self.type_name.lower().split())


class Selection(Named, frozen=True, eq=False):
    type: str = "upgrade"
    number: int = 1
    rules: tuple[Named, ...] = ()
    profiles: tuple[Profile, ...] = ()
    selections: tuple[Selection, ...] = ()
    costs: tuple[Cost, ...] = ()
    categories: tuple[Named, ...] = ()

    def walk(self) -> Iterator[Selection]:
        """It and all below it, in file order."""
        yield self
        for each in self.selections:
            yield from each.walk()


class Force(Named, frozen=True):
    rules: tuple[Named, ...] = ()
    selections: tuple[Selection, ...] = ()
    forces: tuple[Force, ...] = ()

    def walk(self) -> Iterator[Force]:
        yield self
        for each in self.forces:
            yield from each.walk()


class Roster(Force, frozen=True):
    game_system_id: str = ""
    game_system_name: str = ""
    costs: tuple[Cost, ...] = ()


def parse(text: str) -> Roster:
    """The roster in XML or JSON. A refusal's message is about "it", the file."""
    text = text.strip()
    if not text:
        raise _refusal("it is empty")
    if re.match(r"<(!doctype html|html)", text, re.IGNORECASE):
        raise _refusal("it is a web page, which holds no profiles that can be read")
    if text.startswith("<"):
        tree = _from_xml(text)
    elif text.startswith("{"):
        tree = _from_json(text)
    elif re.search(_POINTS_IN_TEXT, text, re.IGNORECASE):
        raise _refusal("it is a text export, which has names and points but no profiles")
    else:
        raise _refusal("it is not an army list in XML or JSON")
    try:
        return msgspec.convert(tree, Roster, strict=False)
    except msgspec.ValidationError as error:
        raise _refusal(f"it is damaged: {error}") from None


def _from_xml(text: str) -> dict[str, Any]:
    depth = 0
    try:
        for count, (event, element) in enumerate(iterparse(io.StringIO(text), ("start", "end"))):
            if count == 0:
                _check_root(_tag(element))
            depth += 1 if event == "start" else -1
            _check_size(depth, count // 2)
    except DefusedXmlException:
        raise _refusal("it declares XML entities, which no army list has") from None
    except ParseError as error:
        raise _refusal(f"its XML is damaged or cut short: {error}") from None
    return _as_json(element)  # the last to end is the root


def _tag(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def _check_root(tag: str) -> None:
    if tag in ("catalogue", "gameSystem"):
        raise _refusal("it is one of BattleScribe's data files, not a list made from them")
    if tag != "roster":
        raise _refusal(f"its XML holds <{tag[:40]}>, not an army's <roster>")


def _as_json(element: Element) -> dict[str, Any]:
    lists = {_tag(x): [*map(_as_json, x)] for x in element if _tag(x) in _LISTS}
    return {**element.attrib, "$text": element.text, **lists}


def _from_json(text: str) -> Any:
    try:
        tree = msgspec.json.decode(text)
    except msgspec.DecodeError as error:
        raise _refusal(f"its JSON is damaged or cut short: {error}") from None
    except RecursionError:
        _check_size(limits.ARMY_DEPTH + 1, 0)  # too deep to count
    if "roster" not in tree:
        raise _refusal('its JSON has no "roster", so it is not an export from New Recruit')
    level, depth, count = [tree["roster"]], 0, 0
    while level:
        depth, count = depth + 1, count + len(level)
        _check_size(depth, count)
        inside = (x.values() if isinstance(x, dict) else x for x in level if _is_nest(x))
        level = [each for values in inside for each in values if _is_nest(each)]
    return tree["roster"]


def _is_nest(value: object) -> bool:
    return isinstance(value, dict | list)


def _check_size(depth: int, elements: int) -> None:
    limits.check(depth, limits.ARMY_DEPTH, "it is nested deeper than {} levels", AMPLE)
    limits.check(elements, limits.ARMY_ELEMENTS, "it has more than {} elements", AMPLE)


def _refusal(message: str) -> DiceError:
    return DiceError("syntax", message, EXPORT)
