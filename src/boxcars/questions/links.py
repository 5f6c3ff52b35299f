"""Share links, format 1: `#v=1&q=` and the question's JSON, deflated with zlib, in base64url."""

from __future__ import annotations

import zlib
from base64 import urlsafe_b64encode
from urllib.parse import urlencode

import msgspec

from boxcars.questions.question import VERSION, Question

_FORMAT = 1


def link(question: Question, site: str, view: str = "exactly") -> str:
    """The address at which the workbench on that site opens the question."""
    fields = {"version": VERSION} | msgspec.to_builtins(question)
    packed = urlsafe_b64encode(zlib.compress(msgspec.json.encode(fields), 9)).rstrip(b"=")
    shown = {} if view == "exactly" else {"view": view}
    return f"{site}#{urlencode({'v': _FORMAT, 'q': packed} | shown)}"
