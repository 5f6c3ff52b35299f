"""Small army lists, written here as New Recruit's JSON tree and saved in any of the formats."""

import io
import json
from xml.etree import ElementTree
from zipfile import ZIP_DEFLATED, ZipFile

SYSTEMS = {9: "28ec-711c-d87f-3aeb", 10: "sys-352e-adc2-7639-d6a9", 11: "sys-352e-adc2-7639-d610"}
NAMESPACE = "http://www.battlescribe.net/schema/rosterSchema"


def roster(*units, edition=10, name="Test"):
    return {"name": name, "gameSystemId": SYSTEMS[edition], "forces": [{"selections": [*units]}]}


def selection(kind, name, number, parts, points=None, keywords=""):
    """`parts` are profiles, selections, and the names of rules."""
    made = {
        "rules": [{"name": x} for x in parts if isinstance(x, str)],
        "profiles": [x for x in parts if isinstance(x, dict) and "typeName" in x],
        "selections": [x for x in parts if isinstance(x, dict) and "number" in x],
        "costs": [{"name": "pts", "value": points}] if points else [],
        "categories": [{"name": x} for x in keywords.split(", ") if x],
    }
    return {"name": name, "number": number, "type": kind} | {k: x for k, x in made.items() if x}


def unit(name, *parts, **more):
    return selection("unit", name, 1, parts, **more)


def models(number, name, *parts, **more):
    return selection("model", name, number, parts, **more)


def upgrade(number, name, *parts, **more):
    return selection("upgrade", name, number, parts, **more)


def profile(kind, name, **texts):
    cells = [{"name": title} | ({"$text": str(x)} if x else {}) for title, x in texts.items()]
    return {"name": name, "typeName": kind, "characteristics": cells}


def body(name, toughness=4, save="3+", wounds=2, **more):
    return profile("Unit", name, T=toughness, SV=save, W=wounds, **more)


def ability(name, description):
    return profile("Abilities", name, Description=description)


def ranged(name, line, keywords="-", kind="Ranged Weapons", skill="BS"):
    """`line` is attacks, skill, strength, AP and damage, as printed."""
    texts = dict(zip(["A", skill, "S", "AP", "D"], line.split(), strict=True))
    return profile(kind, name, **texts, Keywords=keywords)


def melee(name, line, keywords="-"):
    return ranged(name, line, keywords, "Melee Weapons", "WS")


def gun(number, name, line, keywords="-"):
    return upgrade(number, name, ranged(name, line, keywords))


def blade(number, name, line, keywords="-"):
    return upgrade(number, name, melee(name, line, keywords))


def as_json(tree):
    return json.dumps({"roster": tree}).encode()


def as_xml(tree):
    root = _element("roster", tree | {"xmlns": NAMESPACE})
    ElementTree.indent(root, " ")
    return ElementTree.tostring(root, "UTF-8", xml_declaration=True) + b"\n"


def zipped(data, name="list.ros", method=ZIP_DEFLATED, after=()):
    packed = io.BytesIO()
    with ZipFile(packed, "w", method) as archive:
        for other in after:
            archive.writestr(other, "Something else")
        archive.writestr(name, data)
    return packed.getvalue()


def _element(tag, fields):
    element = ElementTree.Element(tag)
    for name, value in fields.items():
        if isinstance(value, list):
            singular = "category" if name == "categories" else name[:-1]
            ElementTree.SubElement(element, name).extend(_element(singular, x) for x in value)
        elif name == "$text":
            element.text = value
        else:
            element.set(name, str(value))
    return element
