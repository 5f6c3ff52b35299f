import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from click.testing import CliRunner

from boxcars.cli.commands import boxcars


def troll(program, *arguments):
    with TemporaryDirectory() as folder:
        path = Path(folder, "program.t")
        path.write_text(program, "utf-8")
        return CliRunner().invoke(boxcars, ["troll", *arguments, str(path)])


def rows(program, *arguments):
    table = troll(program, *arguments).stdout.split("\n\n")[0]
    return [line.replace(":", " ").split() for line in table.splitlines()[1:]]


def test_the_table_has_the_original_layout():
    assert troll("3<d4", "0").stdout == (
        "  Value    % =                 % >=\n"
        "       :   75.0               100.0\n"
        "     4 :   25.0                25.0\n"
        "\n"
        "Average = 1.0    Spread = 1.73205080757  Mean deviation = 0.75\n"
    )


@pytest.mark.parametrize(
    "word, column",
    [
        ("ge", ["0.875", "0.375", "0.125"]),
        ("gt", ["0.375", "0.125", "0.0"]),
        ("le", ["0.625", "0.875", "1.0"]),
        ("lt", ["0.125", "0.625", "0.875"]),
    ],
)
def test_only_the_columns_from_below_include_what_was_cut(word, column):
    assert [row[2] for row in rows("sum accumulate x := d2 until x=2", word, "-p", "-3")] == column


def test_statistics_leave_out_what_was_cut():
    last = troll("sum accumulate x := d2 until x=2", "-5").stdout.splitlines()[-1]
    assert last == "Average = 2.75    Spread = 1.17260393996  Mean deviation = 0.8359375"


def test_with_no_depth_recursion_runs_to_its_end():
    program = "function f(n) = if n=0 then 0 else 1 + call f(n-1) call f(20)"
    assert rows(program, "0") == [["20", "100.0", "100.0"]]
    assert rows(program, "-12") == []


def test_collections_come_in_dictionary_order_then_texts_then_pairs():
    program = 'n := d4; if n=1 then [1,2] else if n=2 then "a" else (z2)#(n-2)'
    table = troll(program, "0").stdout
    labels = [line.split(":")[0].strip() for line in table.splitlines()[1:]]
    assert labels == ["", "1", "1 1", "2", "2 2", "a", "[1 , 2]"]


def test_probabilities_and_bars():
    assert troll("d2", "-p", "0", "lt").stdout.split("\n")[0].split() == [
        *("Value", "Probability", "for", "=", "Probability", "for", "<")
    ]
    assert rows("max 2d2", "-g0.2", "0") == [["1", "|" * 5], ["2", "|" * 15]]


def test_rolls():
    assert troll("{3,-1,2}").stdout == "-1 2 3\n"
    assert troll("{}", "2").stdout == "\n\n"
    assert troll('"a|>b"', "2").stdout == "a\nb\n\na\nb\n\n"
    first, second = (troll("d6", "200", "--seed", "1").stdout for _ in range(2))
    assert first == second and set(first.split()) == set("123456")


def test_a_file_and_variables_in_any_order(tmp_path):
    path = tmp_path / "roll.t"
    path.write_text("N * M \\ from Notepad\r\n", encoding="utf-16")
    done = CliRunner().invoke(boxcars, ["troll", "N=-2", str(path), "N=9", "2", "M=3"])
    assert done.stdout == "-6\n-6\n"


def test_the_program_may_come_from_standard_input():
    line = [sys.executable, "-c", "from boxcars.cli import main; main()", "troll", "-4", "-p"]
    table = subprocess.run(line, input="d4", capture_output=True, text=True, check=True).stdout
    assert table.splitlines()[1].split() == ["1", ":", "0.25", "1.0"]


@pytest.mark.parametrize(
    "program, arguments, start",
    [
        ("1 +\n $", [], "Lexical error at line 2, column 2: "),
        ("(1", [], "Parse error at line 1, column 3: "),
        ("1 + d0", [], "Runtime error at line 1, column 5: "),
        ("2d6+1", ["0"], "Distribution error at line 1, column 1: "),
    ],
)
def test_an_error_is_one_line_with_its_kind_and_place(program, arguments, start):
    result = troll(program, *arguments)
    assert (result.exit_code, result.stdout) == (1, "")
    [line] = result.stderr.splitlines()
    assert line.startswith(start)


@pytest.mark.parametrize("arguments", [["-x"], ["-gwide"], ["N=1.5"], ["second.t"]])
def test_wrong_usage(arguments):
    assert troll("1", *arguments).exit_code == 2
