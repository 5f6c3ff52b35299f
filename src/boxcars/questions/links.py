"""Share links, format 1: `#v=1&q=` and the question's JSON, deflated with zlib, in base64url."""

from __future__ import annotations

import zlib
from base64 import urlsafe_b64decode, urlsafe_b64encode
from typing import Any
from urllib.parse import parse_qsl, urlencode

import msgspec

from boxcars import limits
from boxcars.errors import DiceError
from boxcars.questions.question import VERSION, Question, from_json

_FORMAT = 1


def link(question: Question, site: str, view: str = "exactly") -> str:
    """The address at which the workbench on that site opens the question."""
    fields = {"version": VERSION} | msgspec.to_builtins(question)
    packed = urlsafe_b64encode(zlib.compress(msgspec.json.encode(fields), 9)).rstrip(b"=")
    shown = {} if view == "exactly" else {"view": view}
    return f"{site}#{urlencode({'v': _FORMAT, 'q': packed} | shown)}"


def fields_in(address: str) -> dict[str, Any]:
    """The question in a link. Nothing is fetched: it is all in the part after the #."""
    parts = dict(parse_qsl(address.rstrip(".,;:!?)>").partition("#")[2]))
    if parts.get("v", str(_FORMAT)) != str(_FORMAT):
        raise DiceError(
            "usage", f"this release reads only links of format {_FORMAT}", "upgrade boxcars"
        )
    try:
        unpacker = zlib.decompressobj()
        data = unpacker.decompress(urlsafe_b64decode(parts["q"] + "=="), limits.FILE_BYTES)
    except (KeyError, ValueError, zlib.error):
        data = b""
    if not (data and unpacker.eof):
        raise DiceError(
            "usage", "this link is damaged or cut short", "copy all of it, in double quotes"
        )
    return from_json(data)
