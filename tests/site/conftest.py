"""These tests need a built site, whose folder is named by `BOXCARS_TEST_SITE`."""

import os
from pathlib import Path

import pytest

from tests.site.hosting import hosting
from tests.web.workbench import Workbench, launch


@pytest.fixture(scope="session")
def site():
    if not (folder := os.environ.get("BOXCARS_TEST_SITE")):
        pytest.skip("needs BOXCARS_TEST_SITE, a folder made by scripts/build-site")
    return Path(folder).resolve()


@pytest.fixture(scope="module")
def browser(site):
    with launch() as chromium:
        yield chromium


@pytest.fixture
def host(site):
    with hosting(site) as server:
        yield server


@pytest.fixture
def bench(browser, host):
    """A first visit: nothing is cached, and no service worker is installed."""
    with browser.new_context(viewport={"width": 1280, "height": 900}) as profile:
        yield Workbench(profile, host.url)
