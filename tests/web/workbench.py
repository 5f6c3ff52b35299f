"""Driving the page in Chromium."""

import base64
import json
import shutil
import zlib
from contextlib import contextmanager
from urllib.parse import parse_qs, urlencode, urlsplit

PATIENCE_MS = 90_000
"""How long to wait for the page, on a machine that may be very busy."""

QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--no-first-run",
]


@contextmanager
def launch():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)
        yield browser
        browser.close()


def fragment(question, **more):
    """A share link's fragment, made as the manual describes."""
    packed = base64.urlsafe_b64encode(zlib.compress(json.dumps(question).encode()))
    return "#" + urlencode({"v": 1, "q": packed.decode().rstrip("="), **more})


def question_in(link):
    [packed] = parse_qs(urlsplit(link).fragment)["q"]
    return json.loads(zlib.decompress(base64.urlsafe_b64decode(packed + "==")))


class Workbench:
    def __init__(self, context, url):
        self.url = url
        self.faults = []
        self.page = page = context.new_page()
        page.set_default_timeout(PATIENCE_MS)
        page.on("console", lambda line: line.type == "error" and self.faults.append(line.text))
        page.on("pageerror", lambda error: self.faults.append(error.stack))
        page.on("dialog", lambda dialog: (self.faults.append("a dialog"), dialog.dismiss()))
        page.on("request", self._check_request)

    def _check_request(self, request):
        if not request.url.startswith((self.url + "/", "blob:", "file:")):
            self.faults.append(f"a request for {request.url}")

    def open(self, question=None, **more):
        return self.visit(self.url + "/" + (fragment(question, **more) if question else ""))

    def visit(self, link):
        self.page.goto("about:blank")
        self.page.goto(link)
        self.settle()
        return self.page

    def settle(self):
        """Wait until the newest question is answered and drawn."""
        self.page.wait_for_selector('#answer[aria-busy="false"]')

    def text(self, selector):
        self.settle()
        return self.page.locator(selector).text_content()

    def tile(self, name):
        """The figure, without the small print below it."""
        self.settle()
        figure = self.page.locator(f'#tiles div:has(dt:text-is("{name}")) dd')
        return figure.evaluate("(node) => node.firstChild.data")

    def link(self):
        self.page.evaluate("document.getElementById('toast').replaceChildren()")
        self.page.get_by_role("button", name="Share").click()
        self.page.wait_for_selector("#toast:not(:empty)")
        return self.page.evaluate("location.href")

    def download(self, name):
        self.settle()
        with self.page.expect_download() as started:
            self.page.get_by_role("button", name=f"Download {name}").click()
        return started.value.path().read_bytes()
