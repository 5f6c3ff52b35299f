"""What only the static site does. The page's own tests run against it too: see `tests/web`."""

import json
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from boxcars import ask
from boxcars.questions.links import fields_in
from tests.site.hosting import hosting
from tests.web.workbench import Workbench

ROOT = Path(__file__).parents[2]
NEEDS_FLINT = "40d20kh20"
RUNAWAY = "loop A over {1..99999} { loop B over {1..99999} { C: A * B } } output C"


def ask_in(bench, program):
    bench.page.fill("#program", program)
    return bench.text("#summary")


def wait_until_installed(page):
    page.evaluate(
        """new Promise((resolve) => {
            if (navigator.serviceWorker.controller) resolve();
            navigator.serviceWorker.oncontrollerchange = () => resolve();
        })"""
    )


def test_the_first_answer_needs_no_python_and_typing_is_kept(bench, host):
    host.withheld = ".wasm"
    page = bench.open()
    assert bench.text("#summary")
    assert page.locator("#chart svg").is_visible()
    page.fill("#program", "3d6+2")
    assert page.locator("#loading progress").is_visible()
    host.release.set()
    assert bench.tile("Mean") == "12.50"
    assert page.input_value("#program") == "3d6+2"
    assert page.locator("#loading").is_hidden()
    assert bench.faults == []


def test_libraries_are_fetched_only_for_a_question_that_needs_them(bench, host):
    host.withheld = ".whl"
    bench.open({"program": "3d6+2"})
    assert bench.tile("Mean") == "12.50"
    host.release.set()
    assert "307.39" in ask_in(bench, NEEDS_FLINT)
    sample = {"program": "3d6 > 9", "mode": "simulate", "times": 1000, "seed": 1}
    bench.open(sample)
    assert bench.text("#summary") == ask(**sample).summary


def test_a_runaway_is_left_behind_and_its_limit_says_how_to_run_it_locally(bench):
    page = bench.open({"program": "d6"})
    page.fill("#program", RUNAWAY)
    page.wait_for_timeout(1000)
    assert "7" in ask_in(bench, "2d6")

    page.fill("#program", RUNAWAY)
    problem = bench.text("#problem")
    assert "time limit" in problem
    [link] = re.findall(r'boxcars ask "([^"]+)"', problem)
    assert fields_in(link)["program"] == RUNAWAY
    assert "4.5" in ask_in(bench, "d8")
    assert bench.faults == []


@pytest.mark.parametrize(
    "accident, words", [("for (;;);", "time limit"), ("throw new Error('abort');", "memory")]
)
def test_a_worker_that_hangs_or_dies_is_replaced(browser, site, tmp_path, accident, words):
    shutil.copytree(site, tmp_path, dirs_exist_ok=True)
    [script] = tmp_path.glob("releases/*/python.mjs")
    call = "const outcome = browser.attempt"
    mishap = f'if (job === "present" && body.includes("d13")) {accident} {call}'
    script.write_text(script.read_text().replace(call, mishap))
    with hosting(tmp_path) as host, browser.new_context() as profile:
        bench = Workbench(profile, host.url)
        bench.open({"program": "d13"})
        assert words in bench.text("#problem")
        assert "boxcars ask" in bench.text("#problem")
        assert "4.5" in ask_in(bench, "d8")


@pytest.mark.parametrize("lost", ["*.wasm", "packages.zip", "python_flint*"])
def test_a_file_that_does_not_come_is_reported(browser, site, tmp_path, lost):
    shutil.copytree(site, tmp_path, dirs_exist_ok=True, ignore=shutil.ignore_patterns(lost))
    with hosting(tmp_path) as host, browser.new_context() as profile:
        bench = Workbench(profile, host.url)
        bench.open({"program": NEEDS_FLINT})
        assert "could not be loaded" in bench.text("#problem")


def test_it_reloads_with_the_server_stopped(bench, host):
    page = bench.open({"program": "2d6"})
    wait_until_installed(page)
    host.stop()
    page.reload()
    assert bench.tile("Mean") == "7.00"
    assert "307.39" in ask_in(bench, NEEDS_FLINT)


def test_a_new_release_comes_whole_and_keeps_the_draft(browser, site, tmp_path):
    shutil.copytree(site, tmp_path, dirs_exist_ok=True)
    with hosting(tmp_path) as host, browser.new_context() as profile:
        bench = Workbench(profile, host.url)
        page = bench.open()
        wait_until_installed(page)

        [old] = tmp_path.glob("releases/*")
        new = old.rename(old.with_name("next"))
        for file in (tmp_path / "index.html", tmp_path / "service-worker.js", new / "offline.html"):
            file.write_text(file.read_text().replace(old.name, new.name))
        assert "307.39" in ask_in(bench, NEEDS_FLINT), "an open tab keeps its release"

        bench.link()
        requests = []
        page.on("request", lambda request: requests.append(request.url))
        page.reload()
        assert "307.39" in bench.text("#summary")
        assert set(re.findall(r"/releases/(\w+)/", " ".join(requests))) == {"next"}


def test_opened_as_a_file_it_says_how_to_serve_it(browser, site):
    with browser.new_context() as profile:
        page = profile.new_page()
        page.goto((site / "index.html").as_uri())
        assert "http.server" in page.text_content("body")


def test_it_can_be_installed_and_lists_its_licences(bench):
    page = bench.open()
    tools = page.context.new_cdp_session(page)
    errors = tools.send("Page.getInstallabilityErrors")["installabilityErrors"]
    assert {each["errorId"] for each in errors} <= {"in-incognito"}
    page.get_by_role("link", name="Licences").click()
    listed = page.text_content("body")
    for name in ("Pyodide", "Vega", "msgspec", "defusedxml", "numpy", "LESSER GENERAL PUBLIC"):
        assert name in listed


def test_seeds_and_long_numbers_give_what_they_give_natively(site):
    questions = [
        {"program": "10d1000000000000", "mode": "roll", "seed": 2**40},
        {"program": "4d6kh3, d6!", "mode": "simulate", "times": 5000, "seed": 7},
        {"program": "d6 * 3000000000 + 20d100", "mode": "simulate", "times": 200, "seed": 7},
        {"program": "a = 40d6; a * a * a * a * a", "mode": "simulate", "times": 200, "seed": 7},
        {"program": "30d20kh10 > 150", "fractions": True},
    ]
    done = subprocess.run(
        ["node", ROOT / "website/node/batch.mjs", site],
        input="\n".join(map(json.dumps, questions)),
        capture_output=True,
        text=True,
        check=True,
    )
    for question, line in zip(questions, done.stdout.splitlines(), strict=True):
        assert json.loads(line)["summary"] == ask(**question).summary


def test_the_build_leaves_other_folders_alone(site, tmp_path):
    (tmp_path / "index.html").write_text("mine")
    done = subprocess.run([ROOT / "scripts/build-site", tmp_path], capture_output=True, text=True)
    assert "holds something else" in done.stderr
    assert [each.name for each in tmp_path.iterdir()] == ["index.html"]
