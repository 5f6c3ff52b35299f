"""A question as data: the same fields in JSON, in TOML, over HTTP and as Python keywords."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any, Literal, TypeVar

import msgspec
from msgspec import Struct

from boxcars import limits
from boxcars.advice import Advice, Set
from boxcars.core.budget import Budget
from boxcars.core.precision import precisely
from boxcars.errors import DiceError

T = TypeVar("T")

VERSION = 1

Language = Literal["auto", "notation", "troll", "anydice"]
Dialect = Literal["default", "roll20", "foundry", "avrae"]

Progress = Callable[[int, int], None]
"""Told how much of a question is done, out of how much."""


class Build(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """A variant to compare. It replaces the shared program and adds to the shared parameters."""

    program: str | None = None
    params: dict[str, Any] = {}
    language: Language | None = None
    dialect: Dialect | None = None


class Question(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True, kw_only=True):
    """Make one with `read`, which checks it. `docs/json.md` explains the fields."""

    version: int = VERSION
    program: str | None = None
    game: str | None = None
    params: dict[str, Any] = {}
    language: Language = "auto"
    dialect: Dialect = "default"
    builds: dict[str, Build] = {}
    outputs: list[str] = []
    mode: Literal["odds", "roll", "simulate"] = "odds"
    times: int | None = None
    seed: int | None = None
    precision: str | float | None = None
    check: bool = False
    fractions: bool = False
    explain: bool = False
    tail: float = limits.TAIL
    time_limit: float | None = None
    sweep: dict[str, Any] = {}
    measure: str | list[str] | None = None
    solve: Any = None
    showing: str | list[Any] | None = None
    rerolls_left: int | None = None
    army: dict[str, Any] | None = None
    against: str | dict[str, Any] = "standard"
    phase: Literal["shooting", "melee"] | None = None

    def build(self, name: str | None) -> Build:
        return Build() if name is None else self.builds[name]

    def precisely(self, task: Callable[[], T], budget: Budget) -> T:
        """Do a task that finds odds. Fractions are exact, and so is a working."""
        return task() if self.fractions or self.explain else precisely(task, budget)

    def wants(self, label: str) -> bool:
        """Whether the output of this label may be asked about, as a whole or by a measure."""
        measures = [self.measure] if isinstance(self.measure, str) else self.measure or []
        return not self.outputs or label in self.outputs or any(label in x for x in measures)

    @property
    def is_measured(self) -> bool:
        """Whether it asks for single figures, rather than whole distributions."""
        return bool(self.sweep or self.measure)


def read(data: bytes | str | dict[str, Any]) -> Question:
    """The question that this JSON or these fields ask. A null field counts as left out.

    >>> read('{"program": "3d6", "mode": "roll"}').mode
    'roll'
    """
    given = data if isinstance(data, dict) else from_json(data)
    fields = {name: _as_meant(name, value) for name, value in given.items() if value is not None}
    if "ask" in fields:
        if "mode" in fields:
            raise DiceError("usage", "'ask' is another spelling of 'mode'", "give only one of them")
        fields["mode"] = fields.pop("ask")
    _check_version(fields.get("version", VERSION))
    try:
        question = msgspec.convert(fields, Question)
    except (msgspec.ValidationError, UnicodeError, OverflowError) as error:
        from boxcars.questions.mistakes import in_fields

        raise in_fields(str(error), Question, Build) from None
    _check_subject(question)
    _check_ranges(question)
    _check_sweep(question)
    return question


def _as_meant(name: str, value: Any) -> Any:
    """JSON has one kind of number, and some writers put 1.0 for 1."""
    is_count = name in ("version", "times", "seed", "rerolls_left")
    return int(value) if is_count and type(value) is float and value.is_integer() else value


def from_json(data: bytes | str) -> dict[str, Any]:
    """The fields of a JSON object."""
    try:
        fields = msgspec.json.decode(data)
    except (msgspec.MsgspecError, UnicodeError, RecursionError) as error:
        from boxcars.questions.mistakes import in_json

        raise in_json(error, data) from None
    if not isinstance(fields, dict):
        raise DiceError("usage", "a question is a JSON object", 'for example {"program": "3d6"}')
    return fields


def _check_version(version: object) -> None:
    """This comes first, since a later format may have fields that we would call mistakes."""
    if type(version) is int and version != VERSION:
        hint = "upgrade boxcars" if version > VERSION else None
        raise DiceError("usage", f"this release reads only questions of version {VERSION}", hint)


def _check_subject(question: Question) -> None:
    programs = [question.program, *(build.program for build in question.builds.values())]
    if question.army is not None:
        _check_army(question)
    elif question.phase or question.against != "standard":
        raise DiceError("usage", "'against' and 'phase' go with an 'army'")
    elif question.game is not None:
        if any(program is not None for program in programs):
            raise DiceError("usage", "a question has a 'program' or a 'game', not both")
    elif question.program is None:
        for name, build in question.builds.items():
            if build.program is None:
                raise DiceError("usage", f"the build '{name}' has no program, and none is shared")
        if not question.builds:
            hint = 'for example {"program": "3d6"}'
            raise DiceError("usage", "a question needs a 'program' or a 'game'", hint)


def _check_army(question: Question) -> None:
    if isinstance(question.against, str) and question.against != "standard":
        hint = "give the 'army' of an earlier answer, or what boxcars.read_army returns"
        raise DiceError("usage", "'against' is \"standard\" or a list as read, never a path", hint)
    allowed = ("version", "army", "against", "phase", "params", "time_limit")
    for name in Question.__struct_fields__:
        if name not in allowed and getattr(question, name) != getattr(Question(), name):
            hint = "each cell has a question of its own, which can"
            raise DiceError("usage", f"a question about an army cannot have '{name}'", hint)


def _check_ranges(question: Question) -> None:
    if question.times is not None and question.times < 1:
        raise DiceError("usage", "the number of rolls ('times') must be 1 or more")
    if question.seed is not None and not 0 <= question.seed < 2**64:
        raise DiceError("usage", "'seed' must be a whole number from 0 to 2^64 - 1")
    if not 0 < question.tail < 1:
        raise DiceError("usage", "'tail' must lie between 0 and 1", "for example 1e-6")
    if question.time_limit is not None and not 0 <= question.time_limit < math.inf:
        raise DiceError("usage", "the time limit must be a number of seconds", "0 means none")


def _check_sweep(question: Question) -> None:
    if len(question.sweep) > 2:
        raise DiceError("usage", "a sweep takes one or two parameters", "use builds for a third")
    if question.solve is not None and len(question.sweep) != 1:
        hint = Advice(Set("say which values to try, as in {}", "sweep", {"N": "1..50"}))
        raise DiceError("usage", "solving needs a sweep of exactly one parameter", hint)
    if question.showing is not None and (
        question.is_measured or question.builds or question.mode != "odds"
    ):
        raise DiceError("usage", "advice for a position needs one program and its exact odds")
    if question.rerolls_left is not None and (
        question.showing is None or question.rerolls_left < 0
    ):
        hint = Advice(Set("give the dice on the table with {}", "showing", "1,1,3,4,6"))
        raise DiceError(
            "usage", "the rerolls left are 0 or more, and go with the dice showing", hint
        )
    if question.is_measured and question.mode != "odds":
        instead = "a roll" if question.mode == "roll" else "a sample"
        raise DiceError("usage", f"a sweep or a measure needs exact odds, not {instead}")
