"""Driving the page in Chromium."""

import base64
import json
import os
import shutil
import zlib
from contextlib import contextmanager
from urllib.parse import parse_qs, urlencode, urlsplit

PATIENCE_MS = int(os.environ.get("BOXCARS_TEST_PATIENCE_MS", 90_000))
"""How long to wait for the page, on a machine that may be very busy."""

PHONE = {"width": 375, "height": 667}
WATCH_CLIPBOARD = f"""() => {{
    window.copied = new Promise((resolve, reject) => {{
        navigator.clipboard.writeText = async (text) => resolve(text);
        setTimeout(reject, {PATIENCE_MS}, "nothing was copied");
    }});
}}"""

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


def expect(actual):
    """Playwright's, as patient as the page. It is imported late, since it may be missing."""
    from playwright.sync_api import expect

    expect.set_options(timeout=PATIENCE_MS)
    return expect(actual)


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def box(page, label):
    return page.get_by_label(label, exact=True)


class Workbench:
    def __init__(self, context, url):
        self.url = url
        self.faults = []
        self.page = page = context.new_page()
        page.set_default_timeout(PATIENCE_MS)
        page.emulate_media(reduced_motion="reduce")  # with no GPU, animation is costly
        page.on("console", lambda line: line.type == "error" and self.faults.append(line.text))
        page.on("pageerror", lambda error: self.faults.append(error.stack))
        page.on("dialog", lambda dialog: (self.faults.append("a dialog"), dialog.dismiss()))
        page.on("request", self._check_request)

    def _check_request(self, request):
        if not request.url.startswith((self.url + "/", "blob:", "file:")):
            self.faults.append(f"a request for {request.url}")

    def forget_all(self):
        """Empty the storage, but not the cache."""
        origin = "{0.scheme}://{0.netloc}".format(urlsplit(self.url))
        devtools = self.page.context.new_cdp_session(self.page)
        devtools.send(
            "Storage.clearDataForOrigin", {"origin": origin, "storageTypes": "local_storage"}
        )

    @contextmanager
    def another(self):
        """A second window of the same browser."""
        other = Workbench(self.page.context, self.url)
        yield other
        other.page.close()
        self.faults += other.faults

    def open(self, question=None, **more):
        return self.visit(self.url + "/" + (fragment(question, **more) if question else ""))

    def visit(self, link):
        self.page.goto("about:blank")
        self.page.goto(link)
        self.settle()
        return self.page

    def settle(self):
        """Wait until the newest question is answered and drawn."""
        self.page.wait_for_selector('#answer[aria-busy="false"]', state="attached")

    def enter(self, program):
        """Type a program over the whole of the last one."""
        self.page.locator("#program").fill(program)
        self.settle()

    def program(self):
        return self.page.locator("#program").input_value()

    def example(self, title):
        press(self.page, "Examples")
        self.page.locator(f'#shelves b:text-is("{title}")').click()
        self.settle()

    def reload(self):
        self.page.reload()
        self.settle()

    def text(self, selector):
        self.settle()
        return self.page.locator(selector).text_content()

    def tile(self, name):
        """The figure, without the small print below it."""
        self.settle()
        figure = self.page.locator(f'#tiles div:has(dt:text-is("{name}")) dd')
        return figure.evaluate("(node) => node.firstChild.data")

    def copied_by(self, name):
        self.page.evaluate(WATCH_CLIPBOARD)
        press(self.page, name)
        return self.page.evaluate("() => window.copied")

    def link(self):
        return self.copied_by("Share")

    def question(self):
        return question_in(self.link())

    def saved_by(self, name):
        self.settle()
        with self.page.expect_download() as started:
            press(self.page, name)
        return started.value

    def download(self, name):
        return self.saved_by(f"Download {name}").path().read_bytes()
