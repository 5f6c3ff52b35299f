"""Questions and programs as people write and save them."""

import os
import random
import re

import pytest

from boxcars import DiceError, ask
from boxcars.questions import files, saved
from boxcars.questions.asking import answer
from boxcars.questions.question import Question, read

TOML = '# épée\nprogram = "Nd6 + M"\n\n[params]\nN = 2\nM = -1\n'
JSON = '{"program": "Nd6 + M",\n "params": {"N": 2, "M": -1}}\n'
FORMS = {
    "clean": str.encode,
    "byte-order mark": lambda text: text.encode("utf-8-sig"),
    "UTF-16": lambda text: text.encode("utf-16"),
    "UTF-16 with no mark": lambda text: text.encode("utf-16-be"),
    "UTF-32": lambda text: text.encode("utf-32"),
    "Windows": lambda text: text.replace("\n", "\r\n").encode("cp1252"),
    "old Mac line ends": lambda text: text.replace("\n", "\r").encode(),
    "no-break spaces": lambda text: text.replace(" ", "\xa0").encode(),
    "curly quotes": lambda text: re.sub('"(.*?)"', r"“\1”", text).encode("cp1252"),
    "code block": lambda text: f"```text\n{text}```\n".encode(),
    "typographic minus": lambda text: text.replace("-", "−").encode(),
}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("text", [TOML, JSON], ids=["TOML", "JSON"])
def test_a_saved_question_in_any_form(tmp_path, text, form):
    (path := tmp_path / "question").write_bytes(FORMS[form](text))
    assert read(saved.load(str(path))) == Question(program="Nd6 + M", params={"N": 2, "M": -1})


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize(
    "text",
    [
        '# épée\na = 2d6\n"hit": a - 1\n',
        "\\ épée\na := sum 2d6;\na - 1\n",
        '\\ épée \\\nA: 2d6\noutput A - 1 named "hit"\n',
    ],
    ids=["notation", "troll", "anydice"],
)
def test_a_program_in_any_form(tmp_path, text, form):
    (path := tmp_path / "program").write_bytes(FORMS[form](text))
    [output] = ask(program=files.read_program(str(path))).outputs
    assert (min(output.odds), max(output.odds), output.odds.mean()) == (1, 11, 6)


def test_curly_quotes_inside_a_name_are_kept(tmp_path):
    text = '\\ 6" \\ output 1 named "a sword named “Sting”" output 2 named “b”'
    (path := tmp_path / "program").write_text(text, "utf-8")
    outputs = ask(program=files.read_program(str(path))).outputs
    assert [output.label for output in outputs] == ["a sword named “Sting”", "b"]


@pytest.mark.parametrize(
    "data, says",
    [
        (b"{\\rtf1\\ansi 3d6}", "formatted document"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0", "not text"),
        (b'game = "proc"\n[params]\nchance = 29%', "in quotes"),
        (b"4d6kh3", "holds a program"),
        (b'{"program": "d6",}', "not valid JSON"),
        (b"{'program': 'd6'}", "double quotes"),
        (b'{"program": "d6" // one die\n}', "no comments"),
        (b'{"params": {"chance": 29%}}', "in quotes"),
        (b"a = " + b"[" * 5000, "too deeply"),
        (b'version = 2\nnovelty = "d6"', "upgrade"),
        (b"", "needs a 'program'"),
    ],
)
def test_a_file_that_cannot_be_read_says_why(tmp_path, data, says):
    (path := tmp_path / "question").write_bytes(data)
    with pytest.raises(DiceError, match=says):
        read(saved.load(str(path)))


def test_a_failed_save_leaves_the_earlier_file_whole(tmp_path, monkeypatch):
    def disk_full(_):
        raise OSError(28, "No space left on device")

    path = tmp_path / "question.toml"
    saved.save(Question(program="d6"), str(path))
    monkeypatch.setattr(os, "fsync", disk_full)
    with pytest.raises(DiceError, match="no space left"):
        saved.save(Question(program="d8"), str(path))
    assert saved.load(str(path)) == {"version": 1, "program": "d6"}
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize(
    "fields, says",
    [
        ({"parms": {}}, "did you mean 'params'"),
        ({"builds": {"a": {"param": {}}}}, "a build has no field 'param'"),
        ({"builds": {"a": {"language": "trol"}}}, "did you mean 'troll'"),
        ({"language": "klingon"}, "choose from: auto, notation, troll, anydice"),
        ({"times": "6"}, "'times' must be a whole number"),
        ({"outputs": [1]}, "each of 'outputs' must be text"),
        ({"mode": "roll", "ask": "roll"}, "only one"),
        ({"game": "proc"}, "not both"),
        ({"program": None, "builds": {"a": {}}}, "'a' has no program"),
        ({"tail": 0}, "between 0 and 1"),
        ({"time_limit": float("nan")}, "seconds"),
        ({"seed": -1}, "seed"),
        ({"solve": "90%"}, "needs a sweep"),
        ({"sweep": {"N": "1..3"}, "mode": "roll"}, "exact odds"),
        ({"outputs": ["d8"]}, "no output 'd8'"),
    ],
)
def test_a_mistake_in_the_fields_is_named(fields, says):
    with pytest.raises(DiceError, match=says) as caught:
        ask(**{"program": "d6"} | fields)
    assert caught.value.kind == "usage"


VALUES = [None, True, 0, -1, 3, 10**30, 0.5, 1e308, float("nan"), "", "N", "d6", "90%", "\ud800"]
VALUES += [">=2", "1..3", "3..1:0", "roll", "proc", "troll", "hit", "0,29"]
NAMES = ["N", "chance", "dice", "program", "params", ""]


def any_value(rng, depth=2):
    match rng.randrange(4 if depth else 2):
        case 2:
            return [any_value(rng, depth - 1) for _ in range(rng.randrange(3))]
        case 3:
            return {name: any_value(rng, depth - 1) for name in rng.sample(NAMES, rng.randrange(3))}
    return rng.choice(VALUES)


def test_any_fields_give_an_answer_or_a_refusal():
    rng = random.Random(1)
    starts = [{"program": "N = 2; Nd4"}, {"game": "proc", "params": {"chance": 0.5}}]
    answered = 0
    for _ in range(4000):
        changed = rng.sample(Question.__struct_fields__, rng.randint(1, 2))
        fields = rng.choice(starts) | {name: any_value(rng) for name in changed}
        try:
            found = ask(**fields)
            answered += bool(found.to_json() and found.to_csv() and repr(found))
        except DiceError as error:
            assert error.kind != "internal", (fields, error)
    assert answered > 100


PIECES = [*"{}[]\"'\\=:,.#\n\0“−", "\\ud800", "1e999", "nan", "1979-05-27", "null", "9" * 5000]


@pytest.mark.parametrize("text", [TOML, JSON], ids=["TOML", "JSON"])
def test_any_file_gives_an_answer_or_a_refusal(text):
    rng = random.Random(1)
    answered = 0
    for _ in range(1500):
        start = rng.randrange(len(text))
        damaged = text[:start] + rng.choice(PIECES) + text[start + rng.randrange(4) :]
        data = damaged.encode(rng.choice(["utf-8", "utf-16", "cp1252"]), "ignore")
        try:
            answered += bool(answer(read(saved.parse(files.decode(data, "it")))).to_json())
        except DiceError as error:
            assert error.kind != "internal", (damaged, error)
    assert answered > 30
