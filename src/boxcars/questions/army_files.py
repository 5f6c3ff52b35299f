"""Army lists as files: plain, or zipped as BattleScribe and people do."""

from __future__ import annotations

import io
import os
import zlib
from importlib.resources import files as package_files
from typing import Any
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

import msgspec

from boxcars import limits
from boxcars.advice import naming
from boxcars.armies import reading
from boxcars.armies.army import Army
from boxcars.armies.roster import AMPLE, EXPORT
from boxcars.errors import DiceError
from boxcars.questions import files

EXAMPLE = "example"

_ZIP = b"PK"
_MOST_WRAPPINGS = 2
"""A `.rosz` is a zip, and may have been zipped again to be sent."""


def read_army(path: str | os.PathLike[str]) -> dict[str, Any]:
    """The army list in a `.rosz`, `.ros` or New Recruit JSON file, for `ask(army=...)`.

    The path `"example"` gives a small list that comes with boxcars.

    >>> read_army("example")["units"][0]["name"]
    'Warden-Captain'
    """
    if not isinstance(path, str | os.PathLike):
        raise DiceError("usage", "read_army takes the path of a file", 'such as "army.rosz"')
    if path == EXAMPLE and not os.path.isfile(path):
        return example()
    return from_bytes(files.read_bytes(path, limits.ARMY_BYTES), files.name_of(path))


def example() -> dict[str, Any]:
    return from_bytes((package_files("boxcars.armies") / "example.ros").read_bytes(), EXAMPLE)


def from_bytes(data: bytes, name: str) -> dict[str, Any]:
    with naming(f"cannot read {name}"):
        return as_data(reading.army(_text(data)))


def as_data(army: Army) -> dict[str, Any]:
    """The list in JSON's own types."""
    return msgspec.json.decode(msgspec.json.encode(army), type=dict[str, Any])


def _text(data: bytes) -> str:
    for wrappings in range(_MOST_WRAPPINGS + 1):
        limits.check(len(data), limits.ARMY_BYTES, "it holds more than {} bytes", AMPLE)
        if data.startswith(_ZIP) and wrappings < _MOST_WRAPPINGS:
            data = _list_in_zip(data)
    try:
        return files.decode(data, "it")
    except DiceError as error:
        raise DiceError("syntax", error.message, EXPORT) from None


def _list_in_zip(data: bytes) -> bytes:
    try:
        with ZipFile(io.BytesIO(data)) as archive:
            names = [x for x in archive.namelist() if not x.endswith("/") and not _is_litter(x)]
            if not names:
                raise DiceError("syntax", "it is a zip with nothing in it", EXPORT)
            lists = [x for x in names if x.lower().endswith((".ros", ".rosz"))]
            member = archive.getinfo((lists or names)[0])
            if member.flag_bits & 1:
                raise DiceError("syntax", "it is a zip with a password", EXPORT)
            # Only these two can be unpacked a little at a time, whatever size the zip claims.
            if member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
                raise DiceError("syntax", "it is a zip packed in an unusual way", EXPORT)
            with archive.open(member) as file:
                return file.read(limits.ARMY_BYTES + 1)
    except (BadZipFile, zlib.error, EOFError, ValueError, NotImplementedError, OverflowError):
        raise DiceError("syntax", "it is a zip that is damaged or cut short", EXPORT) from None


def _is_litter(name: str) -> bool:
    return name.startswith("__MACOSX/") or name.endswith(".DS_Store")
