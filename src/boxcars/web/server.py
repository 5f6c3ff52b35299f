"""Listening: a socket, its address, and uvicorn."""

import socket
from collections.abc import Collection

import uvicorn

from boxcars.web.app import HEADERS, application
from boxcars.web.server_limits import ServerLimits

_CONNECTIONS = 256


def listen(host: str, port: int) -> socket.socket:
    """Connections wait from now on, so the address can be given out before serving starts."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    listener = socket.create_server((host, port), family=family)
    # Inherited by each connection. Without it, a reply's body waits 40 ms behind its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def url(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def serve(
    listener: socket.socket, limits: ServerLimits, host_names: Collection[str], site: str | None
) -> None:
    """Answer requests until interrupted."""
    config = uvicorn.Config(
        application(limits, host_names, site),
        headers=HEADERS,
        lifespan="on",
        limit_concurrency=_CONNECTIONS + limits.workers + limits.queue,
        log_level="warning",
        server_header=False,
        timeout_graceful_shutdown=1,
        ws="none",
    )
    uvicorn.Server(config).run([listener])
