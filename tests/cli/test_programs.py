"""`odds` and `roll`, and how any command ends."""

import csv
import signal
import subprocess
import sys
from collections import Counter
from itertools import product

import pytest

from tests.command import BOXCARS, answer, refusal, run


def test_a_program_alone_is_asked_for_its_odds():
    ways = Counter(sum(sorted(roll)[1:]) for roll in product(range(1, 7), repeat=4))
    [output] = answer("4d6kh3", "--fractions")["outputs"]
    assert dict(zip(output["outcomes"], map(int, output["weights"]), strict=True)) == ways
    assert run("4d6kh3").stdout == run("odds", "4d6kh3").stdout


@pytest.mark.parametrize(
    "args, outcomes",
    [
        (["-d6+7"], [1, 2, 3, 4, 5, 6]),
        (["odds", "-1df"], [-1, 0, 1]),
        (["--set", "N=-2", "-floor(N/2)"], [1]),
        (["dF"], [-1, 0, 1]),
        (["luck", "--set", "luck=0,5"], ["1/2"]),
    ],
)
def test_programs_that_look_like_options_or_commands(args, outcomes):
    assert answer(*args)["outputs"][0]["outcomes"] == outcomes


def test_several_programs_are_builds_even_if_they_are_alike():
    outputs = answer("2d6", "d12", "2d6")["outputs"]
    assert [(each["build"], each["mean"]) for each in outputs] == [
        ("2d6", 7),
        ("d12", 6.5),
        ("2d6 (3)", 7),
    ]


def test_a_file_name_chooses_the_language_of_that_file(tmp_path):
    (tmp_path / "half.t").write_text("d4/2")
    (tmp_path / "half.txt").write_text("d4/2")
    troll, notation = answer("-f", "half.t", "-f", "half.txt", cwd=tmp_path)["outputs"]
    assert troll["outcomes"] == [0, 1, 2]
    assert notation["outcomes"] == ["1/2", 1, "3/2", 2]
    assert "-f half.t" in refusal(2, "half.t", cwd=tmp_path)


def test_a_program_on_standard_input():
    found = answer("-f", "-", stdin="output 2d4\r\n".encode("utf-16"))
    assert (found["language"], found["outputs"][0]["mean"]) == ("anydice", 5)


def test_only_the_wanted_output_is_worked_out():
    [output] = answer('"small": d2; "vast": d(10^12)', "--output", "small")["outputs"]
    assert output["label"] == "small"


def test_a_roll_tells_the_seed_that_repeats_it():
    first = answer("roll", "4d6kh3", "-n6")
    assert [3 <= roll["value"] <= 18 for roll in first["rolls"]] == [True] * 6
    assert answer("roll", "4d6kh3", "-n", "6", "--seed", first["seed"]) == first


def test_a_sweep_as_csv():
    done = run("Nd6", "--sweep", "N=1..3", "--format", "csv")
    _, *rows = csv.reader(done.stdout.splitlines())
    assert [(row[0], float(row[-1])) for row in rows] == [("1", 3.5), ("2", 7), ("3", 10.5)]


def test_a_sweep_on_several_processes_is_the_same():
    args = ("Nd6 >= T", "--sweep", "N=-1..4", "--sweep", "T=3..9:2")
    assert answer(*args, "--jobs", "2") == answer(*args)


def test_verbose_names_the_method_on_standard_error():
    program = "x := 8d10; (count 7<x) - (count 1=x)"
    quiet, verbose = run(program), run(program, "--verbose")
    assert (quiet.stderr, quiet.stdout) == ("", verbose.stdout)
    assert verbose.stderr


@pytest.mark.parametrize(
    "status, args, says",
    [
        (1, ["2d0 + 3"], "  2d0 + 3\n"),
        (1, ["6/(d3-1)"], "^"),
        (1, ["d(10^12)"], "limit"),
        (1, ["3000d100", "--memory-limit", "5MB"], "--memory-limit"),
        (1, ["d3000*d3000", "--memory-limit", "900GB", "--time-limit", "0.1"], "--time-limit"),
        (2, ["odds"], "no program"),
        (2, ["roll", "3d6", "+", "2"], '"3d6 + 2"'),
        (2, ["'3d6", "+", "2'"], ' "3d6 + 2"'),
        (1, ["'d20+5"], "use double quotes"),
        (1, ["'output", "3d6'"], ' "output 3d6"'),
        (1, ["Nd6", "--sweep", "'N=1..3'"], ' "N=1..3"'),
        (1, ["d6", "--measure='>=4'"], ' ">=4"'),
        (2, ["d20", "+5"], '"d20 +5"'),
        (2, ["3d6", ">=15"], '"3d6 >=15"'),
        (1, ["4d6hk3"], "try: 4d6kh3"),
        (1, ["roll 2d6"], "boxcars roll"),
        (2, ["d6", "-n", "5"], "'boxcars roll'"),
        (2, ["roll", "d6", "--explain"], "'boxcars odds'"),
        (2, ["d6", "--time-limit", "-1"], "seconds"),
        (2, ["d6", "--tail", "1e999"], "0.1%"),
        (2, ["rol", "d6"], "did you mean 'roll'"),
        (2, ["d6", "--fraction"], "--fractions"),
        (2, ["d6", "--format"], "needs a value"),
        (2, ["d6", "--set", "N"], "NAME=VALUE"),
        (2, ["d6", "--memory-limit", "lots"], "500MB"),
        (2, ["-f", "absent.t"], "no such file"),
        (2, ["d6", "--set", "\x1b[2J"], "\\x1b[2J"),
    ],
)
def test_refusals_name_their_cause(status, args, says):
    assert says in refusal(status, *args)


@pytest.mark.parametrize("form", ["table", "csv", "markdown"])
def test_redirected_output_is_utf8_in_any_locale(form):
    done = run('"épée 剣": 2d6', "--format", form, PYTHONIOENCODING="cp1252")
    assert "épée 剣" in done.stdout and "\x1b" not in done.stdout


def test_a_quote_that_the_windows_prompt_passes_on_is_named():
    assert "double quotes" in answer("'3d6")["notes"][0]


@pytest.mark.skipif(sys.platform == "win32", reason="its arguments are never bytes")
def test_a_program_that_the_locale_cannot_read():
    found = answer('"épée": d2 × 2', LC_ALL="C", PYTHONCOERCECLOCALE="0", PYTHONUTF8="0")
    assert (found["outputs"][0]["label"], found["outputs"][0]["mean"]) == ("épée", 3)


def test_numbers_as_people_type_them():
    found = answer("N * d6!", "--set", "N=0,5", "--tail", "1 %", "--time-limit", "30s")
    [output] = found["outputs"]
    assert output["mean_fraction"] == "21/10"
    assert 1e-9 < output["left_out"] <= 0.01


def test_a_closed_pipe_ends_quietly():
    command = [*BOXCARS, "d20000", "--format", "csv"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        complaints = [line for line in process.stderr if not line.startswith(b"working:")]
        assert (process.wait(), complaints) == (0, [])


def interrupted(*arguments, once=b"working:"):
    """What a long command prints after such a line of progress, and its exit status."""

    def hear_interrupts():  # a shell starts a background job deaf to them
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*BOXCARS, *arguments], preexec_fn=hear_interrupts, **pipes) as process:
        assert any(once in line for line in process.stderr)
        process.send_signal(signal.SIGINT)
        return *process.communicate(), process.returncode


@pytest.mark.skipif(sys.platform == "win32", reason="it sends a POSIX signal")
def test_long_work_shows_progress_and_stops_on_ctrl_c():
    program = "X: 0 loop A over {1..9999} { loop B over {1..9999} { X: (X + B) / 2 } } output X"
    assert interrupted(program, "--time-limit", "0") == (b"", b"", -signal.SIGINT)


@pytest.mark.skipif(sys.platform == "win32", reason="it sends a POSIX signal")
def test_an_interrupted_sweep_shows_its_points_so_far():
    printed, errors, status = interrupted("Nd100", "--sweep", "N=1..90000", once=b"%")
    assert b"from 50.5 at N=1" in printed
    assert b"Stopped by Ctrl-C" in printed
    assert (errors, status) == (b"", 130)


def test_a_small_question_imports_nothing_heavy():
    script = "from boxcars.cli.line import run; import sys; run(['3d6']); print(*sys.modules)"
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, check=True)
    loaded = set(done.stdout.decode().splitlines()[-1].split())
    heavy = {"flint", "numpy", "tomllib", "concurrent.futures", "boxcars.games", "boxcars.dice"}
    assert "boxcars.languages.notation" in loaded
    assert loaded & heavy == set()


def test_a_sweep_that_runs_out_of_time_is_still_printed():
    found = answer("Nd20", "--sweep", "N=1..9000", "--time-limit", "2")
    values = found["sweep"]["series"][0]["values"]
    assert (values[0], values[-1], len(values)) == (10.5, None, 9000)
    assert "time limit" in " ".join(found["notes"])


def test_the_notes_of_a_csv_go_to_standard_error():
    done = run("B^(d2!)", "--sweep", "B=2..3", "--format", "csv")
    assert done.stdout.splitlines()[1:] == ["2,", "3,"]
    assert done.stderr.startswith("note: What is left out")


def test_a_pipe_that_closes_as_on_windows_ends_quietly():
    script = """
import errno, sys
from boxcars.cli import main
def write(text): raise OSError(errno.EINVAL, "Invalid argument")
sys.stdout.write = write
main()
"""
    done = subprocess.run([sys.executable, "-c", script, "d6"], capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")


def test_a_rounded_answer_does_not_claim_to_have_one_outcome():
    found = answer("100000d6 > 356000")
    assert (found["outputs"][0]["accuracy"], found["notes"]) == ("approximate", [])
