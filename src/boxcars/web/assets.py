"""The page's files, held in memory so that no request leads to the disk."""

from __future__ import annotations

import asyncio
import hashlib
import json
import os
import sys
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path

import msgspec
from starlette.requests import Request
from starlette.responses import Response

from boxcars.errors import DiceError
from boxcars.report.pictures import check_address_space

_STATIC = Path(__file__).with_name("static")
_MEDIA_TYPES = {
    ".css": "text/css",
    ".html": "text/html",
    ".js": "text/javascript",
    ".json": "application/json",
    ".svg": "image/svg+xml",
}
POLICY = "default-src 'self'; base-uri 'none'"
"""A share link carries a stranger's text: the page runs and fetches nothing but its own files."""

_PRINT_BUNDLE = (
    "import sys, vl_convert as v; sys.stdout.buffer.write(v.javascript_bundle().encode())"
)


class Asset:
    def __init__(self, body: bytes, suffix: str) -> None:
        self._body = body
        self._media_type = _MEDIA_TYPES[suffix]
        self._tag = f'"{hashlib.sha256(body).hexdigest()[:20]}"'

    def response(self, request: Request) -> Response:
        headers = {"ETag": self._tag, "Cache-Control": "no-cache"}
        # Only the embedded view, which stores nothing, may stand in another page's frame.
        framing = "" if "embed" in request.query_params else "; frame-ancestors 'none'"
        headers["Content-Security-Policy"] = POLICY + framing
        if request.headers.get("if-none-match") == self._tag:
            return Response(status_code=304, headers=headers)
        return Response(self._body, headers=headers, media_type=self._media_type)


def document(data: object) -> Asset:
    return Asset(msgspec.json.encode(data), ".json")


def static_files() -> dict[str, Asset]:
    return {
        path.relative_to(_STATIC).as_posix(): Asset(path.read_bytes(), path.suffix)
        for path in _STATIC.rglob("*")
        if path.suffix in _MEDIA_TYPES
    }


async def chart_library() -> Asset:
    """Vega and Vega-Lite as one script. It takes seconds to make, so it is kept between runs."""
    try:
        script = _cached_library().read_bytes()
    except (OSError, RuntimeError):
        try:
            script = await _bundle()
        except DiceError as error:  # all but the charts can still work, so the page says why
            script = b"window.whyNoCharts = %s;" % json.dumps(str(error)).encode()
        else:
            with suppress(OSError, RuntimeError):  # no home, or a read-only one
                _keep(script, _cached_library())
    return Asset(script, ".js")


def _cached_library() -> Path:
    caches = os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache"
    return Path(caches, "boxcars", f"vega-{version('vl-convert-python')}.js")


async def _bundle() -> bytes:
    check_address_space()
    # In a process of its own, since vl-convert holds the interpreter and keeps its memory.
    process = await asyncio.create_subprocess_exec(
        sys.executable, "-P", "-c", _PRINT_BUNDLE, stdout=asyncio.subprocess.PIPE
    )
    try:
        script, _ = await process.communicate()
    finally:
        if process.returncode is None:
            process.kill()
            await process.communicate()
    if process.returncode:
        raise DiceError("internal", "vl-convert could not make the chart library")
    return script


def _keep(script: bytes, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_suffix(f".{os.getpid()}")
    draft.write_bytes(script)
    draft.replace(path)  # so that another server never reads half of it
