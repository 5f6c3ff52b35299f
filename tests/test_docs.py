"""Every example in the README and the docs is run, and every link between them leads somewhere.

A `console` block holds commands and what they print; a `pycon` block is a doctest. In both, `...`
stands for anything.
"""

import doctest
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE

COMMAND = re.compile(r"^\$ ((?:.*\\\n|.*\n(?=> ))*.*)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)


def blocks(page, kind):
    return re.findall(rf"^```{kind}\n(.*?)^```", page.read_text("utf-8"), re.MULTILINE | re.DOTALL)


def pages_with(kind):
    return [pytest.param(page, id=page.name) for page in PAGES if blocks(page, kind)]


@pytest.fixture
def folder(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setenv("PYTHONIOENCODING", "utf-8")
    monkeypatch.delenv("COLUMNS", raising=False)


@pytest.mark.skipif(sys.platform == "win32", reason="the examples are run in bash")
@pytest.mark.parametrize("page", pages_with("console"))
def test_commands(page, folder):
    examples = COMMAND.findall("".join(blocks(page, "console")))
    assert examples
    for command, wanted in examples:
        run = subprocess.run(
            ["bash", "-c", command.replace("\n> ", "\n")],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
        )
        printed = re.sub(r"^working.*\n", "", run.stdout, flags=re.MULTILINE)  # progress
        assert doctest.OutputChecker().check_output(wanted, printed, FLAGS), f"{command}\n{printed}"


@pytest.mark.parametrize("page", pages_with("pycon"))
def test_python(page, folder):
    text = "\n".join(blocks(page, "pycon"))
    examples = doctest.DocTestParser().get_doctest(text, {}, page.name, str(page), 0)
    results = doctest.DocTestRunner(optionflags=FLAGS).run(examples)
    assert results.attempted
    assert not results.failed


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text("utf-8"), flags=re.DOTALL)
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            titles = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", t.lower()).replace(" ", "-") for t in titles]
