"""One server and one browser for all the tests here.

With `BOXCARS_TEST_SITE`, the static site in that folder is tested instead.
With `BOXCARS_TEST_URL`, the page at that address is.
"""

import os
import shutil
from importlib.util import find_spec

import pytest

from benchmarks.load import serving, wait_for_workers
from tests.site.hosting import hosting
from tests.web.workbench import Workbench, launch

SITE = os.environ.get("BOXCARS_TEST_SITE")
ELSEWHERE = os.environ.get("BOXCARS_TEST_URL", "").rstrip("/")


def pytest_configure(config):
    config.addinivalue_line("markers", "server_only: needs `boxcars serve`, not the static site")


def pytest_runtest_setup(item):
    if (SITE or ELSEWHERE) and item.get_closest_marker("server_only"):
        pytest.skip("needs the server")


@pytest.fixture(scope="session")
def needs_web():
    require(all(map(find_spec, ("starlette", "uvicorn", "vl_convert"))), "the extra 'web'")


@pytest.fixture(scope="session")
def environment(tmp_path_factory):
    return os.environ | {"XDG_CACHE_HOME": str(tmp_path_factory.mktemp("cache"))}


@pytest.fixture(scope="session")
def url(needs_web, environment):
    if ELSEWHERE:
        yield ELSEWHERE
    elif SITE:
        with hosting(SITE) as host:
            yield host.url
    else:
        with serving("--allow-host", "Dice.Example", env=environment) as (address, _):
            wait_for_workers(address)
            yield address


@pytest.fixture(scope="module")
def profile(needs_web):
    """A browser window, shared so that the page's files stay in its cache."""
    require(find_spec("playwright") and shutil.which("chromium"), "Playwright and Chromium")
    with launch() as browser:
        yield browser.new_context(viewport={"width": 1280, "height": 900})


@pytest.fixture
def bench(profile, url):
    """The page. Any console error, or request off this server, fails the test."""
    workbench = Workbench(profile, url)
    workbench.forget_all()
    yield workbench
    workbench.page.close()
    assert workbench.faults == []


def require(is_present, what):
    if not is_present:
        verdict = pytest.fail if os.environ.get("BOXCARS_REQUIRE_BROWSER") else pytest.skip
        verdict(f"needs {what}")
