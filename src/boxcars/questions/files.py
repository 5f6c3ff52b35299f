"""Text files as people really save them."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

from boxcars import limits
from boxcars.errors import DiceError

_T = TypeVar("_T")

_DOCUMENTS = (b"{\\rtf", b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"%PDF")
_INVISIBLE = str.maketrans("\xa0\u2007\u2009\u202f\r\u2028", "    \n\n", "\ufeff\u200b\x1a")
_STRAIGHT = str.maketrans("“”„‘’−–—", '"""\'\'---')
# Straight strings and comments are matched only to be passed over.
_CURLY_NAME = r'"[^"]*"|\\[^\\]*\\|(named\s*)[“”„]([^“”"\n]*)[“”"]'


def read_program(path: str) -> str:
    """The program in a file, even if a word processor has curled the quotes of AnyDice's names."""
    return re.sub(_CURLY_NAME, lambda m: f'{m[1]}"{m[2]}"' if m[1] else m[0], read_text(path))


def read_text(path: str) -> str:
    """The text of a file, or of standard input if the path is `-`."""
    data, name = read_bytes(path, limits.FILE_BYTES), name_of(path)
    check_size(len(data), name)
    return _unfenced(tidy(decode(data, name)))


def read_bytes(path: str | os.PathLike[str], most: int) -> bytes:
    """A longer file is cut just past the most, so that the caller can refuse it."""
    try:
        with open(0 if path == "-" else path, "rb", closefd=path != "-") as file:
            return file.read(most + 1)
    except OSError as error:
        raise DiceError("usage", f"cannot read {name_of(path)}: {reason(error)}") from None


def name_of(path: str | os.PathLike[str]) -> str:
    return "standard input" if path == "-" else f"'{os.fspath(path)}'"


def _unfenced(text: str) -> str:
    """A code block copied whole from a chat, without its fences. Lines keep their numbers."""
    before, fence, rest = text.partition("```")
    code, end, after = rest.partition("\n")[2].rpartition("```")
    return f"{before}\n{code}" if fence and end and not (before + after).strip() else text


def check_size(size: int, name: str) -> None:
    if size > limits.FILE_BYTES:
        message = f"{name} is larger than the limit of {limits.FILE_BYTES:,} bytes"
        hint = f"this limit is fixed, and a program may take {limits.PROGRAM_BYTES:,} of them"
        raise DiceError("limit", message, hint)


def decode(data: bytes, name: str) -> str:
    """Bytes as text: Unicode in any of its encodings, or Windows-1252 as Excel and Notepad write.

    >>> {decode("d6 × 2".encode(way), "it") for way in ["utf-8-sig", "utf-16-be", "cp1252"]}
    {'d6 × 2'}
    """
    hint = "save it as plain text, in UTF-8"
    if data.startswith(_DOCUMENTS):
        raise DiceError("syntax", f"{name} is a formatted document, not plain text", hint)
    for encoding in json.detect_encoding(data), "cp1252":
        with suppress(UnicodeDecodeError):
            if "\0" not in (text := data.decode(encoding)):
                return text
    raise DiceError("syntax", f"{name} is not text in UTF-8, UTF-16 or Windows-1252", hint)


def tidy(text: str) -> str:
    """The text with plain line ends and spaces, and without what cannot be seen."""
    return text.replace("\r\r\n", "\n").replace("\r\n", "\n").translate(_INVISIBLE)


def leniently(parse: Callable[[str], _T], text: str) -> _T:
    """Parse the text as it is or, failing that, as it was before a word processor had it."""
    try:
        return parse(text)
    except DiceError:
        return parse(tidy(text).translate(_STRAIGHT))


def reason(error: OSError) -> str:
    return (error.strerror or str(error)).lower()
