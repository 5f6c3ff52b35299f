"""The static site in Chromium: a first visit, what it downloads, and a slider's step.

python -m benchmarks.website SITE
"""

import gzip
import statistics
import sys
from pathlib import Path

from benchmarks.load import serving
from benchmarks.slider import CASES, STEPS, TIMED_STEP
from tests.site.hosting import hosting
from tests.web.workbench import Workbench, launch
from website import downloads

VISITS = 5
BARE = Path(__file__).parent.parent / "build" / "bare-pyodide"
BARE_WORKER = """import { loadPyodide } from "./pyodide.mjs";
postMessage((await loadPyodide()).runPython("1 + 1"));"""
BARE_START = """new Promise((resolve) => {
    new Worker("bare.js", { type: "module" }).onmessage = () => resolve(performance.now());
})"""


def bare_start(browser):
    """Seconds from opening an empty page until Pyodide, as published, has run a line."""
    with hosting(BARE) as host, browser.new_context() as profile:
        page = profile.new_page()
        page.goto(host.url + "/")
        return page.evaluate(BARE_START) / 1000


def first_visit(browser, site):
    """Seconds until the first example's answer and that of `3d6+2`, and the files fetched."""
    with hosting(site) as host, browser.new_context() as profile:
        bench = Workbench(profile, host.url)
        page = bench.open()
        shown = page.evaluate("performance.now()")
        page.fill("#program", "3d6+2")
        assert "12.5" in bench.text("#summary")
        return shown / 1000, page.evaluate("performance.now()") / 1000, set(host.sent)


def slider_step(browser, url):
    question, label, values = CASES["Nd6kh3"]
    with browser.new_context(viewport={"width": 1280, "height": 900}) as profile:
        page = Workbench(profile, url).open(question)
        page.wait_for_timeout(15_000)  # the spare worker and the offline copy load meanwhile
        slider = page.get_by_label(f"{label} slider")
        steps = (values[(step + 1) % len(values)] for step in range(STEPS))
        return statistics.median(slider.evaluate(TIMED_STEP, value) for value in steps)


def megabytes(paths):
    files = [path for path in map(Path, paths) if path.is_file()]
    return sum(len(gzip.compress(file.read_bytes(), 6)) for file in files) / 1e6


def main(site):
    downloads.copy_pyodide(BARE)
    (BARE / "bare.js").write_text(BARE_WORKER)
    with launch() as browser:
        runs = [(bare_start(browser), *first_visit(browser, site)) for _ in range(VISITS)]
        *times, fetched = zip(*runs, strict=True)
        bare, shown, typed = map(statistics.median, times)
        print(f"bare Pyodide starts: {bare:.2f} s")
        print(f"the first example shows: {shown:.2f} s")
        print(f"a typed 3d6+2 is answered: {typed:.2f} s, {typed / bare:.2f} times bare Pyodide")
        print(f"fetched by then: {max(map(megabytes, fetched)):.1f} MB with gzip")
        print(f"everything: {megabytes(site.rglob('*')):.1f} MB with gzip")
        with hosting(site) as host:
            here = slider_step(browser, host.url)
        with serving() as (url, _):
            served = slider_step(browser, url)
        print(f"a step of Nd6kh3: {here:.0f} ms, {here / served:.2f} times {served:.0f} ms served")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
