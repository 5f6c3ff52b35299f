"""Advice as data: a hint or a note says what to change, and each front end words it.

>>> hint = Advice(Set("raise it with {}", "time_limit"), SIMULATE)
>>> worded(hint, COMMAND)
'raise it with --time-limit, or estimate the odds with `boxcars simulate`'
>>> worded(hint, PAGE)
'estimate the odds with a simulation'
>>> print(hint)
raise it with time_limit=, or estimate the odds with .simulate()
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, Self, TypeVar

from msgspec import Struct

from boxcars.errors import DiceError, Fix, Span

_Kind = TypeVar("_Kind")


class Name(str):
    """A calculator's parameter or output, or one of a list, such as `then 1`. A form labels it."""


class _Phrase(str):
    parts: list[str]


def phrase(template: str, *given: object) -> str:
    """Text that keeps its `Name`s: each `{word}` is one, and each `{}` takes what is given next.

    Users' text is always given, and never part of the template.
    """
    rest, (first, *pieces) = iter(given), re.split(r"\{(\w*)\}", template)
    parts = [first]
    for name, text in zip(pieces[::2], pieces[1::2], strict=True):
        part = Name(name) or next(rest)
        parts += [part if isinstance(part, str) else str(part), text]
    whole = _Phrase("".join(parts))
    whole.parts = parts
    return whole


def named(names: Sequence[str], join: Callable[[list[str]], str] = ", ".join) -> str:
    return phrase(join(["{}"] * len(names)), *map(Name, names))


class Set(Struct, frozen=True):
    """Use a setting, perhaps with an example value. `{}` in the text stands for its spelling."""

    text: str
    setting: str
    value: Any = None


class Edit(Struct, frozen=True):
    """Replace a stretch of the program. It adds no words: it is offered as a `Fix`."""

    label: str
    span: Span
    replacement: str


Remedy = str | Set | Edit | Fix

SIMULATE = Set("estimate the odds with {}", "simulate")


class FrontEnd(Struct, frozen=True):
    spell: Callable[[str, Any], str]
    """A field of a question, with a value or None."""
    special: Mapping[str, str | None]
    """Its words for what is no plain field, or None for what it cannot offer."""
    label: Callable[[str], str] = str
    """Its word for a calculator's parameter or output."""

    def text(self, text: str) -> str:
        if isinstance(text, _Phrase):
            return "".join(map(self.text, text.parts))
        return self.label(text) if isinstance(text, Name) else text

    def say(self, remedy: Remedy) -> str | None:
        if not isinstance(remedy, Set):
            return self.text(remedy) if isinstance(remedy, str) else None
        name = self.special.get(remedy.setting, "")
        if name is None:
            return None
        return remedy.text.replace("{}", name or self.spell(remedy.setting, remedy.value))


def _as_flag(setting: str, value: Any) -> str:
    flag = {"params": "--set", "outputs": "--output", "times": "-n"}.get(setting)
    flag = flag or f"--{setting.replace('_', '-')}"
    if value is None:
        return flag
    words = [f"{k}={x}" for k, x in value.items()] if isinstance(value, dict) else [str(value)]
    # Every shell takes double quotes, and cmd.exe takes no others.
    return " ".join(f'{flag} "{w}"' if set(w) & set("<>|&;()*? ") else f"{flag} {w}" for w in words)


def _as_keyword(setting: str, value: Any) -> str:
    value = [value] if setting == "outputs" and value else value
    return f"{setting}={'' if value is None else repr(value)}"


def _as_field(setting: str, value: Any) -> str:
    from json import dumps

    value = [value] if setting == "outputs" and value else value
    return f'"{setting}"' if value is None else f'"{setting}": {dumps(value, ensure_ascii=False)}'


def _as_control(setting: str, value: Any) -> str:
    control = f"the {setting.replace('_', ' ')}"
    return control if value is None or isinstance(value, dict) else f"{control} `{value}`"


COMMAND = FrontEnd(
    _as_flag,
    {
        "simulate": "`boxcars simulate`",
        "simulate_game": "--simulate",
        "roll": "`boxcars roll`",
        "csv": "--format csv",
        "program_file": "`boxcars odds -f FILE`",
    },
)
PYTHON = FrontEnd(
    _as_keyword,
    {
        "simulate": ".simulate()",
        "simulate_game": "mode='simulate'",
        "roll": ".roll()",
        "csv": ".to_csv()",
        "program_file": "parse()",
        "memory_limit": "ask(memory_limit=)",
    },
)
BATCH = FrontEnd(
    _as_field,
    {
        "simulate": '"mode": "simulate"',
        "simulate_game": '"mode": "simulate"',
        "roll": '"mode": "roll"',
        "csv": None,
        "memory_limit": None,
    },
)
SERVER = FrontEnd(_as_field, {**BATCH.special, "time_limit": None})
PAGE = FrontEnd(
    _as_control,
    {
        "simulate": "a simulation",
        "simulate_game": "a simulation",
        "roll": "the Roll button",
        "csv": "the CSV",
        "program_file": "the editor",
        "params": "a slider",
        "all": "All attacks",
        "times": "the number of rolls",
        "showing": "Dice showing",
        **dict.fromkeys(("time_limit", "memory_limit", "outputs", "tail", "fractions")),
    },
)


class Advice(str):
    """Remedies, any one of which may help. With a `lead` it is a note, in whole sentences.

    As a string it has Python's wording, so it can go wherever a hint or a note goes. Joining it
    to other text keeps only that wording: wrap it in another `Advice`, or use `prefixed`.
    """

    remedies: tuple[Remedy, ...]
    lead: str
    source: str | None
    """The text that a note's edits apply to."""

    def __new__(cls, *given: Remedy | None, lead: str = "", source: str | None = None) -> Self:
        remedies = tuple(each for advice in given if advice for each in _remedies(advice))
        self = super().__new__(cls, _words(lead, remedies, PYTHON))
        self.remedies, self.lead, self.source = remedies, lead, source
        return self

    def __bool__(self) -> bool:
        return bool(self.lead or self.remedies)

    def __getnewargs_ex__(self) -> tuple[tuple[Remedy, ...], dict[str, Any]]:
        return self.remedies, {"lead": self.lead, "source": self.source}


def worded(advice: str, front_end: FrontEnd) -> str:
    """A message, a hint or a note in a front end's words, less what that cannot offer."""
    return _words(advice.lead if isinstance(advice, Advice) else "", _remedies(advice), front_end)


def remedies(advice: str | None, kind: type[_Kind]) -> list[_Kind]:
    """The remedies of one kind in a hint or a note."""
    return [each for each in _remedies(advice or "") if isinstance(each, kind)]


def swapped(hint: str | None, old: Remedy, new: Remedy | None = None) -> Advice | None:
    """The hint with one remedy replaced, or taken out."""
    return Advice(*(new if each == old else each for each in _remedies(hint or ""))) or None


def prefixed(prefix: str, note: str) -> str:
    if not isinstance(note, Advice):
        return phrase("{}{}", prefix, note)
    return Advice(note, lead=prefixed(prefix, note.lead), source=note.source)


def part_of(whole: str, error: DiceError, field: str | None = None) -> DiceError:
    """A copy of the error, whose message first names the whole that it arose in."""
    message = phrase("{}: {}", whole, error.message)
    return type(error)(error.kind, message, error.hint, error.span, error.source, field)


@contextmanager
def naming(whole: str, hint: str | None = None) -> Iterator[None]:
    """A refusal inside names this whole. The hint replaces its own, unless that is of a limit."""
    try:
        yield
    except DiceError as error:
        error.hint = hint if hint and error.kind != "limit" else error.hint
        raise part_of(whole, error) from None


def about(source: str, note: str) -> str:
    """The note, knowing the text that its edits apply to."""
    if not isinstance(note, Advice) or note.source is not None:
        return note
    return Advice(note, lead=note.lead, source=source)


def suggestion(word: str, known: Iterable[str], otherwise: str = "") -> str:
    """A hint for a word that is not among those known.

    >>> suggestion("slian", ["slain", "wiped"]), suggestion("dead", ["slain", "wiped"])
    ("did you mean 'slain'?", 'choose from: slain, wiped')
    """
    from difflib import get_close_matches

    choices = list(known)
    if close := get_close_matches(word[:100], choices, n=1):
        return f"did you mean '{close[0]}'?"
    shown = [*choices[:25], "..."] if choices[25:] else choices
    return otherwise or phrase("choose from: " + ", ".join(["{}"] * len(shown)), *shown)


def _remedies(advice: Remedy) -> tuple[Remedy, ...]:
    return advice.remedies if isinstance(advice, Advice) else (advice,)


def _words(lead: str, remedies: Iterable[Remedy], front_end: FrontEnd) -> str:
    lead, said = front_end.text(lead), ", or ".join(filter(None, map(front_end.say, remedies)))
    if not (lead and said):
        return lead or said
    return f"{lead} {said[0].upper()}{said[1:]}{'' if said[-1] in '.?' else '.'}"
