"""Commands, saved questions, links and Python of earlier releases still give what they gave.

Each folder here was written by that release's own code: see `record.py`.
"""

import doctest
import json
from pathlib import Path

import pytest

from boxcars.cli.line import run

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/answers.jsonl"))
PROSE = {"summary", "notes", "reading", "working", "verdict"}
"""These fields stay, but their words may improve."""


def every_way_of_asking():
    for release in RELEASES:
        for row in map(json.loads, (release / "answers.jsonl").read_bytes().splitlines()):
            ways = {"command": row["args"], "file": ["ask", str(release / "saved" / row["file"])]}
            if "link" in row:
                ways["link"] = ["ask", f"http://127.0.0.1/{row['link']}"]
            for way, args in ways.items():
                yield pytest.param(args, row["answer"], id=f"{release.name}-{row['file']}-{way}")


def assert_kept(old, new, place="answer"):
    """Fields may be added, and nothing else may change."""
    if isinstance(old, dict):
        assert old.keys() <= new.keys(), place
        for name in old.keys() & PROSE:
            assert type(new[name]) is type(old[name]), f"{place}.{name}"
        for name in old.keys() - PROSE:
            assert_kept(old[name], new[name], f"{place}.{name}")
    elif isinstance(old, list):
        if place == "answer.outputs":  # a calculator may have gained some
            new = [x for x in new if x["label"] in {output["label"] for output in old}]
        assert len(new) == len(old), place
        for index, pair in enumerate(zip(old, new, strict=True)):
            assert_kept(*pair, f"{place}[{index}]")
    else:
        assert new == (pytest.approx(old, rel=1e-9) if isinstance(old, float) else old), place


@pytest.mark.parametrize("args, answer", list(every_way_of_asking()))
def test_a_question_has_the_answer_that_it_had(args, answer, capsys):
    assert run([*args, "--format", "json"]) == 0
    assert_kept(answer, json.loads(capsys.readouterr().out))


@pytest.mark.parametrize("release", RELEASES, ids=lambda release: release.name)
def test_python_prints_what_it_did(release):
    results = doctest.testfile(str(release / "python.txt"), False, encoding="utf-8")
    assert results.attempted and not results.failed
