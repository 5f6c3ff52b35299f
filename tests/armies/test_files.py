"""Files as people save them, damaged files, and files made to do harm."""

import json
import random
import re
from importlib.resources import files
from zipfile import ZIP_BZIP2

import pytest

from boxcars import DiceError, ask, limits, read_army
from boxcars.questions.army_files import from_bytes
from tests.armies.rosters import as_json, as_xml, body, gun, models, roster, upgrade, zipped

HERO = models(1, "Héro’s", body("Hero"), gun(1, "Gun", "D3 3+ 4 -1 2", "Blast"), points=50)
TREE = roster(HERO)
XML, JSON = as_xml(TREE), as_json(TREE)
TEXT = XML.decode()


def nested(depth):
    return upgrade(1, "Box", nested(depth - 1)) if depth else HERO


SAVED = {
    "rosz": zipped(XML),
    "zipped twice": zipped(zipped(XML), "folder/list.rosz"),
    "zipped with a letter": zipped(XML, after=["README.txt"]),
    "json": JSON,
    "zipped json": zipped(JSON, "list.json"),
    "byte order mark": b"\xef\xbb\xbf" + XML,
    "utf-16": TEXT.encode("utf-16"),
    "utf-16 json": JSON.decode().encode("utf-16"),
    "windows": TEXT.replace("\n", "\r\n").encode("cp1252"),
    "blank lines": b"\n\n" + XML,
    "no namespace": re.sub(rb' xmlns="[^"]*"', b"", XML),
    "a space before pts": XML.replace(b'"pts"', b'" pts"'),
}


@pytest.mark.parametrize("way", SAVED)
def test_every_way_of_saving_gives_the_same_list(way, tmp_path):
    (tmp_path / "list").write_bytes(SAVED[way])
    assert read_army(tmp_path / "list") == from_bytes(XML, "it")


REFUSED = [
    ("is empty", b" \n"),
    ("zip that is damaged or cut short", zipped(XML)[:-30]),
    ("XML is damaged or cut short", XML[:-30]),
    ("JSON is damaged or cut short", JSON[:-30]),
    ("nothing in it", zipped(b"", "folder/")),
    ("unusual way", zipped(XML, method=ZIP_BZIP2)),
    ("text export", "Captain (80 Points)\n  • 1x Sword".encode()),
    ("text export", b"Captain [80 pts]: Sword"),
    ("web page", b"<!DOCTYPE html><html></html>"),
    ("data files", b"<catalogue/>"),
    ("<Types>", zipped(b"<Types/>", "[Content_Types].xml")),
    ('no "roster"', zipped(b'{"assets": {}}', "army.json")),
    ("not text", b"\x89PNG\r\n\x1a\n\0\0\0\x81"),
    ("formatted document", b"%PDF-1.7"),
    ("9th edition", as_xml(roster(HERO, edition=9))),
    ("'Skirmish'", as_xml(TREE | {"gameSystemId": "1", "gameSystemName": "Skirmish"})),
    ("no units", as_xml(roster())),
    ("damaged: Expected `int`", XML.replace(b'number="1"', b'number="one"')),
    ("entities", b'<!DOCTYPE roster [<!ENTITY a "aa"><!ENTITY b "&a;&a;">]><roster name="&b;"/>'),
    ("entities", b'<!DOCTYPE roster [<!ENTITY a SYSTEM "other.ros">]><roster>&a;</roster>'),
    ("8,000,000 bytes", zipped(b" " * (limits.ARMY_BYTES + 1))),
    ("60 levels", as_xml(roster(nested(40)))),
    ("60 levels", as_json(roster(nested(40)))),
    ("60 levels", b'{"roster":' + b"[" * 100_000),
    ("100,000 elements", b"<roster>" + b"<a/>" * 200_000),
    ("200 units", as_json(roster(*[HERO] * 201))),
    ("5,000 models", as_json(roster(*[models(500, "Horde")] * 11))),
]


@pytest.mark.parametrize("cause, data", REFUSED, ids=[cause for cause, _ in REFUSED])
def test_a_refusal_names_the_file_and_the_cause(cause, data):
    with pytest.raises(DiceError) as refusal:
        from_bytes(data, "'mine.rosz'")
    assert refusal.value.message.startswith("cannot read 'mine.rosz': ")
    assert cause in refusal.value.message
    assert refusal.value.hint


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(DiceError, match=r"cannot read .*gone\.ros"):
        read_army(tmp_path / "gone.ros")


EXAMPLE = (files("boxcars.armies") / "example.ros").read_bytes()
ODD_TEXTS = ["", "0", "-1", "1e308", "nan", "*", "99D99+99", "D1", "999", "➤", "model", "unit"]
ODD_TEXTS += ["Unit", "Melee Weapons", "2 x", "Sustained Hits 999", "Feel No Pain 2+", "٣"]


def with_odd_texts(chance):
    def swap(found):
        return f"{found[1]}{chance.choice(ODD_TEXTS)}" if chance.random() < 0.02 else found[0]

    return re.sub(r'(="|>(?=[^<\s]))[^"<]*', swap, EXAMPLE.decode().partition("\n")[2]).encode()


def with_odd_types(chance):
    def swap(value):
        if chance.random() < 0.03:
            return chance.choice([None, [], {}, 1.5, 10**30, True, [[]], *ODD_TEXTS])
        if isinstance(value, dict):
            return {name: swap(x) for name, x in value.items()}
        return [*map(swap, value)] if isinstance(value, list) else value

    return json.dumps({"roster": swap(TREE)}).encode()


def with_odd_bytes(chance):
    data = bytearray(chance.choice([XML, JSON, zipped(XML)]))
    for _ in range(chance.randint(1, 3)):
        place = chance.randrange(len(data))
        data[place : place + chance.randint(0, 2)] = chance.randbytes(chance.randint(0, 2))
    return bytes(data)


@pytest.mark.parametrize("damage", [with_odd_texts, with_odd_types, with_odd_bytes])
def test_any_damage_ends_in_an_answer_or_a_refusal(damage):
    chance, armies, refusals = random.Random(1), [], []
    for _ in range(300):
        try:
            armies.append(from_bytes(damage(chance), "it"))
        except DiceError as error:
            refusals.append(error.kind)
    assert refusals and armies
    for army in armies[:8]:
        assert json.loads(ask(army=army, against=army, phase="melee").to_json())["army"] == army
