"""The routes. Those under /api are public; those under /internal serve only the page."""

from __future__ import annotations

import asyncio
import ipaddress
from collections.abc import AsyncIterator, Awaitable, Callable, Collection
from contextlib import asynccontextmanager
from typing import Any
from urllib.parse import urlsplit

import msgspec
from starlette.applications import Starlette
from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Route
from starlette.types import ASGIApp, Receive, Scope, Send

from boxcars.errors import DiceError, Kind
from boxcars.web import assets
from boxcars.web.documents import DOCUMENTS
from boxcars.web.messages import BUSY, Job, Reply, refusal
from boxcars.web.server_limits import ServerLimits
from boxcars.web.worker_pool import WorkerPool

Endpoint = Callable[[Request], Awaitable[Response]]

HEADERS = [("X-Content-Type-Options", "nosniff")]
_CLIENT_LEFT = 499
_UPLOAD_SECONDS = 30


def application(
    limits: ServerLimits, host_names: Collection[str] = (), site: str | None = None
) -> Starlette:
    """`site` is where the page's share links point, if not at this server."""
    calculating = WorkerPool(limits)
    # Highlighting has a worker to itself, so that it never waits behind a calculation.
    highlighting = WorkerPool(msgspec.structs.replace(limits, workers=1))
    files = {f"internal/{name}": file for name, file in assets.static_files().items()}
    files |= {path: assets.document(make()) for path, make in DOCUMENTS.items()}
    files["internal/host.json"] = assets.document({"site": site})

    @asynccontextmanager
    async def lifespan(_: Starlette) -> AsyncIterator[dict[str, Any]]:
        library = asyncio.create_task(assets.chart_library())
        async with calculating.running(), highlighting.running():
            yield {"chart_library": library}
        library.cancel()
        await asyncio.wait([library])  # or its process would outlive us

    def job_route(job: Job) -> Route:
        path = "/api/ask" if job == Job.ASK else f"/internal/{job.name.lower()}"
        pool = highlighting if job == Job.HIGHLIGHT else calculating
        return Route(path, _job_endpoint(pool, job, limits), methods=["POST"])

    return Starlette(
        routes=[
            Route("/", _asset_endpoint(files.pop("internal/index.html"))),
            *map(job_route, Job),
            Route("/internal/vega.js", _chart_library),
            *(Route(f"/{path}", _asset_endpoint(file)) for path, file in files.items()),
        ],
        middleware=[Middleware(_own_host_only, {"localhost", *map(str.lower, host_names)})],
        exception_handlers={HTTPException: _turned_away},
        lifespan=lifespan,
    )


def _job_endpoint(pool: WorkerPool, job: Job, limits: ServerLimits) -> Endpoint:
    async def endpoint(request: Request) -> Response:
        try:
            body = await _json_body(request, limits.request_bytes)
        except ClientDisconnect:
            return Response(status_code=_CLIENT_LEFT)
        work = asyncio.create_task(pool.run(job, body))
        left = asyncio.ensure_future(request.receive())  # after the body, only a hang-up arrives
        try:
            await asyncio.wait([work, left], return_when=asyncio.FIRST_COMPLETED)
            return _response(work.result()) if work.done() else Response(status_code=_CLIENT_LEFT)
        finally:
            work.cancel()
            left.cancel()

    return endpoint


def _asset_endpoint(asset: assets.Asset) -> Endpoint:
    async def endpoint(request: Request) -> Response:
        return asset.response(request)

    return endpoint


async def _chart_library(request: Request) -> Response:
    library: assets.Asset = await asyncio.shield(request.state.chart_library)
    return library.response(request)


def _own_host_only(app: ASGIApp, names: Collection[str]) -> ASGIApp:
    async def guarded(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or _is_own_host(Headers(scope=scope).get("host", ""), names):
            return await app(scope, receive, send)
        hint = "start it with --allow-host NAME"
        error = DiceError("usage", "this server does not answer to that host name", hint)
        return await _response(refusal(error))(scope, receive, send)

    return guarded


def _is_own_host(header: str, names: Collection[str]) -> bool:
    """Whether a Host header is an address, or a name that this server was told is its own.

    Any other name may be a stranger's site, pointed at this machine to read its replies.

    >>> [_is_own_host(host, ["localhost"]) for host in ("[::1]:80", "LocalHost", "dice.example")]
    [True, True, False]
    """
    try:
        host = urlsplit(f"//{header}").hostname or ""
        return host in names or bool(ipaddress.ip_address(host))
    except ValueError:
        return False


async def _json_body(request: Request, limit: int) -> bytes:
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


async def _turned_away(_: Request, problem: Exception) -> Response:
    assert isinstance(problem, HTTPException)
    kind: Kind = "limit" if problem.status_code == 413 else "usage"
    hint = "the routes are POST /api/ask and GET /api/games"
    error = DiceError(kind, problem.detail, hint if problem.status_code in (404, 405) else None)
    response = _response(refusal(error, problem.status_code))
    response.headers.update(problem.headers or {})
    return response


def _response(reply: Reply) -> Response:
    headers = {"Retry-After": "1"} if reply.status == BUSY else None
    return Response(reply.body, reply.status, headers, "application/json")
