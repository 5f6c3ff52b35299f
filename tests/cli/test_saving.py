import tomllib

import pytest

from tests.command import answer, refusal, run


@pytest.mark.parametrize(
    "args",
    [
        ["\\ a comment with ''' and \"\nsum N d6", "--set", "N=2", "--fractions"],
        ["Nd6", "Nd8", "--sweep", "N=1..3", "--measure", ">=4", "--solve", "90%"],
        ["roll", "d100", "-n", "3", "--seed", "0"],
        ["dnd5e", "--ac", "15", "--damage", "d8", "--then", "damage=d4 advantage"],
    ],
)
def test_a_saved_question_gives_the_same_answer(tmp_path, args):
    path = tmp_path / "question.toml"
    assert answer(*args, "--save-as", path) == answer("ask", path)
    assert tomllib.loads(path.read_text())["version"] == 1
    assert list(tmp_path.iterdir()) == [path]


def test_options_override_the_file_and_can_be_saved_over_it(tmp_path):
    path = tmp_path / "question.json"
    run("NdS", "--set", "N=2", "--set", "S=6", "--save-as", path)
    run("ask", path, "--set", "N=4", "--save-as", path)
    assert answer("ask", path)["outputs"][0]["mean"] == 14


@pytest.mark.parametrize("text", ["my campaign notes", "version = 1", 'program = "backup"'])
def test_saving_leaves_any_other_file_alone(tmp_path, text):
    path = tmp_path / "notes.toml"
    path.write_text(text)
    assert "not a saved question" in refusal(2, "d6", "--save-as", path)
    assert path.read_text() == text


def test_a_refused_question_is_not_saved(tmp_path):
    refusal(1, "d0", "--save-as", tmp_path / "question.toml")
    assert "cannot save" in refusal(2, "d6", "--save-as", tmp_path / "absent" / "question.toml")
    assert list(tmp_path.iterdir()) == []
