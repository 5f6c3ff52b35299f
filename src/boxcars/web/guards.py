"""The checks that a request passes before any worker sees it."""

import asyncio
import ipaddress
from collections.abc import Collection
from urllib.parse import urlsplit

from starlette.exceptions import HTTPException
from starlette.requests import Request

_UPLOAD_SECONDS = 30


def is_own_host(header: str, names: Collection[str]) -> bool:
    """Whether a Host header is an address, or a name that this server was told is its own.

    Any other name may be a stranger's site, pointed at this machine to read its replies.

    >>> [is_own_host(host, ["localhost"]) for host in ("[::1]:80", "LocalHost", "dice.example")]
    [True, True, False]
    """
    try:
        host = urlsplit(f"//{header}").hostname or ""
        return host in names or bool(ipaddress.ip_address(host))
    except ValueError:
        return False


async def json_body(request: Request, limit: int) -> bytes:
    """The body, if it is declared as JSON: no browser sends that to another site unasked."""
    media_type = request.headers.get("content-type", "").partition(";")[0]
    if media_type.strip().lower() != "application/json":
        raise HTTPException(415, "the body must be sent with Content-Type: application/json")
    body = bytearray()
    try:
        async with asyncio.timeout(_UPLOAD_SECONDS):
            async for chunk in request.stream():
                body += chunk
                if len(body) > limit:
                    raise HTTPException(413, f"the body is over the limit of {limit:,} bytes")
    except TimeoutError:
        raise HTTPException(408, f"the body did not arrive within {_UPLOAD_SECONDS} s") from None
    return bytes(body)
