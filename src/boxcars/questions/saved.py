"""Saved questions: TOML or JSON files that state their format's version."""

from __future__ import annotations

import os
import secrets
import shutil
import tomllib
from pathlib import Path
from typing import Any

import msgspec

from boxcars.errors import DiceError
from boxcars.questions import mistakes
from boxcars.questions.files import leniently, read_text, reason
from boxcars.questions.question import VERSION, Question, from_json, read


def load(path: str) -> dict[str, Any]:
    """The fields in a file, not yet checked."""
    return parse(read_text(path))


def parse(text: str) -> dict[str, Any]:
    """The fields in TOML or JSON, even if a word processor has curled its quotes.

    >>> parse("program = “d6”"), parse('{"params": {"N": −1}}')
    ({'program': 'd6'}, {'params': {'N': -1}})
    """
    is_json = text.lstrip().startswith(("{", "//", "/*"))
    return leniently(from_json if is_json else _from_toml, text)


def _from_toml(text: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise mistakes.in_toml(error, text) from None


def save(question: Question, path: str) -> None:
    """Write the whole file or nothing: TOML, or JSON if the name ends in `.json`."""
    check_replaceable(path)
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".boxcars-{secrets.token_hex(6)}.tmp")
    try:
        file = draft.open("xb")
        try:
            with file:
                file.write(_encoded(question, target.suffix.lower()))
                file.flush()
                os.fsync(file.fileno())
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise DiceError("usage", f"cannot save to '{path}': {reason(error)}") from None
    except UnicodeError:
        raise DiceError("usage", f"cannot save to '{path}': the question is not UTF-8") from None


def check_replaceable(path: str) -> None:
    """Refuse to lose anything but an earlier saved question."""
    if os.path.exists(path) and not (os.path.isfile(path) and _is_empty_or_saved(path)):
        message = f"'{path}' exists and is not a saved question, so it was left alone"
        raise DiceError("usage", message, "choose another name")


def _is_empty_or_saved(path: str) -> bool:
    if os.path.getsize(path) == 0:
        return True
    try:
        fields = load(os.path.abspath(path))
        read(fields)
    except DiceError:
        return False
    return "version" in fields


def _encoded(question: Question, suffix: str) -> bytes:
    fields = {"version": VERSION} | msgspec.to_builtins(question)
    if suffix == ".json":
        return msgspec.json.format(msgspec.json.encode(fields)) + b"\n"
    import tomli_w

    return tomli_w.dumps(_without_nulls(fields), multiline_strings=True).encode()


def _without_nulls(value: Any) -> Any:
    """TOML has none, and a null counts as left out."""
    if isinstance(value, dict):
        return {name: _without_nulls(x) for name, x in value.items() if x is not None}
    return [_without_nulls(x) for x in value if x is not None] if isinstance(value, list) else value
