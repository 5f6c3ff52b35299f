"""What the decoders say about a bad question, put in the asker's words."""

from __future__ import annotations

import re
from typing import get_args, get_type_hints

from msgspec import Struct

from boxcars.advice import Advice, Set, suggestion
from boxcars.errors import DiceError, Span

_TYPES = {
    "str": "text",
    "int": "a whole number",
    "float": "a number",
    "bool": "true or false",
    "array": "a list",
    "object": "a mapping",
}
_JSON_SLIPS = {
    **dict.fromkeys("/#", 'JSON has no comments, and a fraction goes in quotes: "7/3"'),
    "'": "JSON takes double quotes",
    "%": 'put a percentage in quotes: "29%"',
}


def in_fields(complaint: str, question: type[Struct], build: type[Struct]) -> DiceError:
    """msgspec's complaint about a field of a question or of one of its builds."""
    problem, _, path = complaint.rpartition(" - at `$.")
    problem, path = problem or complaint, path.removesuffix("`") if problem else ""
    owner = build if path.startswith("builds[") else question
    field = path.replace("[...]", "")
    if found := re.fullmatch(r"Object contains unknown field `(.*)`", problem, re.DOTALL):
        message = f"a {owner.__name__.lower()} has no field '{found[1][:60]}'"
        return DiceError("usage", message, suggestion(found[1], owner.__struct_fields__))
    if found := re.fullmatch(r"Invalid enum value '(.*)'", problem, re.DOTALL):
        kinds = get_args(get_type_hints(question)[field.rpartition(".")[2]])
        choices = [x for kind in kinds for x in get_args(kind) or [kind] if isinstance(x, str)]
        message = f"'{field}' cannot be '{found[1][:60]}'"
        return DiceError("usage", message, suggestion(found[1], choices))
    if field and (found := re.fullmatch(r"Expected `(.*)`, got `.*`", problem)):
        wanted = " or ".join(_TYPES[kind] for kind in found[1].split(" | ") if kind in _TYPES)
        each = "each of " if path.endswith("]") else ""
        return DiceError("usage", f"{each}'{field.partition('[')[0]}' must be {wanted}")
    return DiceError("usage", f"this question cannot be read: {complaint[:200]}")


def in_json(error: Exception, data: bytes | str) -> DiceError:
    if isinstance(error, RecursionError):
        return nested_too_deeply()
    if isinstance(error, UnicodeError):
        return DiceError("syntax", "this question is not valid UTF-8")
    found = re.fullmatch(r"JSON is malformed: (.*) \(byte (\d+)\)", str(error))
    if not found:
        return DiceError("syntax", f"this question is not valid JSON: {str(error).lower()[:200]}")
    raw = data.encode() if isinstance(data, str) else data
    place = len(raw[: int(found[2])].decode(errors="replace"))
    message = f"this question is not valid JSON: {found[1]}"
    text = raw.decode(errors="replace")
    hint = _JSON_SLIPS.get(text[place : place + 1])
    if not text.lstrip().startswith("{"):
        hint = 'a question is one object, such as {"program": "3d6"}'
    return DiceError("syntax", message, hint, Span(place, place + 1), text)


def in_toml(error: Exception, text: str) -> DiceError:
    if isinstance(error, RecursionError):
        return nested_too_deeply()
    problem, _, place = str(error).partition(" (at ")
    message = f"this question is not valid TOML: {problem[:1].lower()}{problem[1:200]}"
    hint = 'put anything but a plain number, true or false in quotes: chance = "29%"'
    lines = text.split("\n")
    found = re.fullmatch(r"line (\d+), column (\d+)\)", place)
    line, column = map(int, found.groups()) if found else (len(lines), len(lines[-1]) + 1)
    del lines[line:]
    if "\\" in lines[-1]:
        hint = "a program with a backslash goes between ''' and '''"
    elif problem.startswith(("Expected '='", "Invalid statement")):
        hint = Advice(Set("if this file holds a program, use {}", "program_file"))
    elif "overwrite" in problem or "twice" in problem:
        hint = "give each name once"
    start = sum(len(earlier) + 1 for earlier in lines[:-1]) + column - 1
    return DiceError("syntax", message, hint, Span(start, start + 1), text)


def nested_too_deeply() -> DiceError:
    return DiceError("limit", "this question is nested too deeply to read")
