"""The routes. Those under /api are public; those under /internal serve only the page."""

from __future__ import annotations

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Collection
from contextlib import asynccontextmanager
from typing import Any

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
from boxcars.games import catalogue
from boxcars.web import assets, guards
from boxcars.web.messages import Job, Reply, refusal
from boxcars.web.server_limits import ServerLimits
from boxcars.web.worker_pool import WorkerPool

Endpoint = Callable[[Request], Awaitable[Response]]

HEADERS = [
    # A share link carries a stranger's text: the page runs and fetches nothing but its own files.
    ("Content-Security-Policy", "default-src 'self'; base-uri 'none'; frame-ancestors 'none'"),
    ("X-Content-Type-Options", "nosniff"),
]
_CLIENT_LEFT = 499


def application(limits: ServerLimits, host_names: Collection[str] = ()) -> Starlette:
    calculating = WorkerPool(limits)
    # Highlighting has a worker to itself, so that it never waits behind a calculation.
    highlighting = WorkerPool(msgspec.structs.replace(limits, workers=1))
    files = assets.static_files()

    @asynccontextmanager
    async def lifespan(_: Starlette) -> AsyncIterator[dict[str, Any]]:
        library = asyncio.create_task(assets.chart_library())
        async with calculating.running(), highlighting.running():
            yield {"chart_library": library}
        library.cancel()
        await asyncio.wait([library])  # or its process would outlive us

    def job_route(path: str, pool: WorkerPool, job: Job) -> Route:
        return Route(path, _job_endpoint(pool, job, limits), methods=["POST"])

    return Starlette(
        routes=[
            Route("/", _asset_endpoint(files.pop("index.html"))),
            job_route("/api/ask", calculating, Job.ASK),
            Route("/api/games", _asset_endpoint(_calculators())),
            job_route("/internal/present", calculating, Job.PRESENT),
            job_route("/internal/csv", calculating, Job.CSV),
            job_route("/internal/highlight", highlighting, Job.HIGHLIGHT),
            Route("/internal/vega.js", _chart_library),
            *(Route(f"/internal/{name}", _asset_endpoint(file)) for name, file in files.items()),
        ],
        middleware=[Middleware(_own_host_only, {"localhost", *map(str.lower, host_names)})],
        exception_handlers={HTTPException: _turned_away},
        lifespan=lifespan,
    )


def _job_endpoint(pool: WorkerPool, job: Job, limits: ServerLimits) -> Endpoint:
    async def endpoint(request: Request) -> Response:
        try:
            body = await guards.json_body(request, limits.request_bytes)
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


def _calculators() -> assets.Asset:
    games = [catalogue.calculator(name).describe() for name in catalogue.NAMES]
    return assets.Asset(msgspec.json.encode({"games": games}), ".json")


async def _chart_library(request: Request) -> Response:
    library: assets.Asset = await asyncio.shield(request.state.chart_library)
    return library.response(request)


def _own_host_only(app: ASGIApp, names: Collection[str]) -> ASGIApp:
    async def guarded(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or guards.is_own_host(
            Headers(scope=scope).get("host", ""), names
        ):
            return await app(scope, receive, send)
        hint = "start it with --allow-host NAME"
        error = DiceError("usage", "this server does not answer to that host name", hint)
        return await _response(refusal(error))(scope, receive, send)

    return guarded


async def _turned_away(_: Request, problem: Exception) -> Response:
    assert isinstance(problem, HTTPException)
    kind: Kind = "limit" if problem.status_code == 413 else "usage"
    hint = "the routes are POST /api/ask and GET /api/games"
    error = DiceError(kind, problem.detail, hint if problem.status_code in (404, 405) else None)
    response = _response(refusal(error, problem.status_code))
    response.headers.update(problem.headers or {})
    return response


def _response(reply: Reply) -> Response:
    headers = {"Retry-After": "1"} if reply.status == 503 else None
    return Response(reply.body, reply.status, headers, "application/json")
