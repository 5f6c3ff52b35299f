"""A smoke test in the system's own Firefox and WebKitGTK, which Playwright cannot drive."""

import json
import re
import shutil
import socket
import subprocess
import time
from contextlib import contextmanager, suppress
from http.client import HTTPConnection
from pathlib import Path

import psutil
import pytest

from tests.web.conftest import require

VISIT = """(async () => {
    const byId = (id) => document.getElementById(id);
    const said = [];
    for (const program of [null, "3d6+2", "40d20kh20"]) {
        if (program) byId("program").value = program;
        if (program) byId("program").dispatchEvent(new Event("input"));
        do await new Promise((resolve) => setTimeout(resolve, 100));
        while (byId("answer").getAttribute("aria-busy") !== "false");
        said.push(byId("summary").textContent);
    }
    return `${said.join(" ")} Charts: ${document.querySelectorAll("#chart svg").length}`;
})()"""
PATIENCE = 300


@contextmanager
def running(*command):
    with psutil.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            yield process
        finally:
            for each in (*process.children(recursive=True), process):
                with suppress(psutil.NoSuchProcess):
                    each.terminate()


def in_firefox(url, profile):
    """By WebDriver BiDi."""
    from websockets.sync.client import connect

    path = shutil.which("firefox-esr") or shutil.which("firefox")
    require(path, "Firefox")
    with running(path, "--headless", "--profile", profile, "--remote-debugging-port=0") as firefox:
        address = next(found[0] for x in firefox.stderr if (found := re.search(r"ws://\S+", x)))
        with connect(f"{address}/session", proxy=None) as channel:

            def call(method, **params):
                channel.send(json.dumps({"id": 1, "method": method, "params": params}))
                return json.loads(channel.recv(PATIENCE))["result"]

            call("session.new", capabilities={})
            tab = call("browsingContext.create", type="tab")
            call("browsingContext.navigate", **tab, url=url, wait="complete")
            done = call("script.evaluate", target=tab, expression=VISIT, awaitPromise=True)
            return done["result"]["value"]


def in_webkit(url, _):
    """By classic WebDriver. Debian has it in webkit2gtk-driver, xvfb and xauth."""
    binary = next(Path("/usr/lib").glob("*/webkit2gtk-4.*/MiniBrowser"), None)
    if not (binary and shutil.which("WebKitWebDriver") and shutil.which("xvfb-run")):
        pytest.skip("needs WebKitGTK's driver and Xvfb")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]

    def call(path, **body):
        connection = HTTPConnection("127.0.0.1", port, timeout=PATIENCE)
        for _ in range(PATIENCE):
            with suppress(ConnectionRefusedError):
                connection.connect()
                break
            time.sleep(1)
        connection.request("POST", path, json.dumps(body))
        return json.load(connection.getresponse())["value"]

    wishes = {
        "webkitgtk:browserOptions": {"binary": str(binary), "args": ["--automation"]},
        "timeouts": {"script": PATIENCE * 1000},
    }
    with running("xvfb-run", "-a", "WebKitWebDriver", f"--port={port}"):
        session = "/session/" + call("/session", capabilities={"alwaysMatch": wishes})["sessionId"]
        call(f"{session}/url", url=url)
        return call(f"{session}/execute/async", script=f"{VISIT}.then(arguments[0])", args=[])


@pytest.mark.parametrize("visit", [in_firefox, in_webkit])
def test_it_answers_and_draws(visit, host, tmp_path):
    said = visit(host.url + "/", tmp_path)
    assert "3d6+2 averages 12.5. 40d20kh20 averages 307.39. Charts: 1" in said
