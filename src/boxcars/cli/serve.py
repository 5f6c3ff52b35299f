"""`boxcars serve`: the workbench, and the HTTP way in for other programs."""

from __future__ import annotations

import os
import threading
from importlib.util import find_spec

import click

from boxcars.cli.options import flag, memory_size, option, site_option
from boxcars.errors import DiceError
from boxcars.web.server_limits import PORT, ServerLimits

_USUAL = ServerLimits()


@click.command("serve")
@option(
    "--port",
    "N",
    f"The port to listen on (default {PORT}; 0 is any free one).",
    type=click.IntRange(0, 65535),
    default=PORT,
)
@option(
    "--host",
    "ADDRESS",
    "The address to listen on. 0.0.0.0 lets in anyone who can reach this machine.",
    default="127.0.0.1",
)
@option("--allow-host", "NAME", "Also answer to this host name. Repeatable.", multiple=True)
@site_option
@flag("--no-browser", "Do not open the page.")
@option(
    "--workers",
    "N",
    f"Questions worked on at once (default {_USUAL.workers}).",
    type=click.IntRange(1, 256),
    default=_USUAL.workers,
)
@option(
    "--time-limit",
    "SECONDS",
    f"The most time for one question (default {_USUAL.seconds:g}).",
    type=click.FloatRange(0, 24 * 3600, min_open=True),
    default=_USUAL.seconds,
)
@option(
    "--memory-limit",
    "SIZE",
    f"The most memory for one question (default {_USUAL.memory / 1e9:g}GB).",
    type=memory_size,
    default=f"{_USUAL.memory / 1e9:g}GB",
)
def command(
    port: int,
    host: str,
    allow_host: tuple[str, ...],
    site: str | None,
    no_browser: bool,
    workers: int,
    time_limit: float,
    memory_limit: int,
) -> None:
    """Open the workbench in a browser, and answer questions over HTTP.

    The first line of output is the server's URL. Ctrl+C stops it.
    """
    if not all(map(find_spec, ("starlette", "uvicorn", "vl_convert"))):
        raise DiceError("usage", "the server needs the extra 'web'", 'pip install "boxcars[web]"')
    import webbrowser

    from boxcars.web import server

    try:
        listener = server.listen(host, port)
    except OSError as error:
        reason = os.strerror(error.errno) if error.errno and error.errno > 0 else "no such address"
        hint = "choose another --host or --port; --port 0 takes any free one"
        raise DiceError("usage", f"cannot listen on {host}:{port}: {reason}", hint) from None
    url = server.url(listener)
    click.echo(url)
    if not no_browser:
        # Some browsers do not return until they are closed.
        threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()
    server.serve(
        listener, ServerLimits(time_limit, memory_limit, workers), [host, *allow_host], site
    )
