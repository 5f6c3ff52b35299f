"""`boxcars serve`: the workbench, and the HTTP way in for other programs."""

from __future__ import annotations

import os
import threading
from importlib.util import find_spec

import click

from boxcars.cli.options import memory_size, site_option
from boxcars.errors import DiceError
from boxcars.web.server_limits import PORT, ServerLimits

_USUAL = ServerLimits()


@click.command("serve")
@click.option(
    "--port",
    metavar="N",
    type=click.IntRange(0, 65535),
    default=PORT,
    help=f"The port to listen on (default {PORT}; 0 is any free one).",
)
@click.option(
    "--host",
    metavar="ADDRESS",
    default="127.0.0.1",
    help="The address to listen on. 0.0.0.0 lets in anyone who can reach this machine.",
)
@click.option(
    "--allow-host",
    metavar="NAME",
    multiple=True,
    help="Also answer to this host name. Repeatable.",
)
@site_option
@click.option("--no-browser", is_flag=True, help="Do not open the page.")
@click.option(
    "--workers",
    metavar="N",
    type=click.IntRange(1, 256),
    default=_USUAL.workers,
    help=f"Questions worked on at once (default {_USUAL.workers}).",
)
@click.option(
    "--time-limit",
    metavar="SECONDS",
    type=click.FloatRange(0, 24 * 3600, min_open=True),
    default=_USUAL.seconds,
    help=f"The most time for one question (default {_USUAL.seconds:g}).",
)
@click.option(
    "--memory-limit",
    metavar="SIZE",
    type=memory_size,
    default=f"{_USUAL.memory / 1e9:g}GB",
    help=f"The most memory for one question (default {_USUAL.memory / 1e9:g}GB).",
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
