"""What a reader sees in a terminal, in Markdown and in a notebook."""

import io
import re
from fractions import Fraction
from textwrap import dedent

import pytest
from markdown_it import MarkdownIt

from boxcars.core.distribution import Distribution
from boxcars.errors import DiceError, Span
from boxcars.report import FORMATS, VIEWS, render
from boxcars.report.answer import Answer, Check, Roll
from boxcars.report.errors import error_data, error_text
from boxcars.report.layout import blocks
from boxcars.report.markup import html
from boxcars.report.rows import MOST_ROWS, rows_of
from boxcars.report.style import Style, columns
from boxcars.tree.values import Bag
from tests.answers import answer, chance, dice, exploding_d6, result

ASCII = Style(encoding="ascii", width=80)
HOSTILE = "<img src=x onerror=a()> [a](b) *b* _c_ `d` | \x1b[2J\x9b\r\n# e\u202e &amp; ~~f~~"


def shown(given, view="exactly", fractions=False):
    return render(given, "table", view, fractions, ASCII)


def cells(text):
    return [re.split(r"\s{2,}", line.strip(" #")) for line in text.splitlines()]


def test_one_roll():
    assert shown(answer(result("2d2", dice(2, 2)))) == dedent("""\
        2d2 averages 3.

        Result  Chance  At least
             2  25.00%   100.00%  ####################
             3  50.00%    75.00%  ########################################
             4  25.00%    25.00%  ####################

        Mean 3.00, spread 0.71, mean deviation 0.50, median 3, range 2 to 4""")


def test_yes_or_no_is_one_line():
    assert shown(answer(chance("3d6>=15", 20, 216))) == "9.26% (20/216, about 1 in 11)"


def test_what_was_cut_or_never_sampled_is_not_called_impossible():
    cut = result("x", {0: 10**13 - 1}, 10**13, yes_no=True)
    assert shown(answer(cut)).startswith("under 1 in a billion")
    unseen = chance("x", 0, 1000, sampled=True)
    assert shown(answer(unseen)).startswith("0 of 1,000 rolls (95% sure it is under 0.38%)")


def test_several_rolls_sit_side_by_side():
    both = answer(result("d4", dice(1, 4)), result("2d2", dice(2, 2)))
    assert both.summary == "The average is 3 with 2d2 and 2.5 with d4."
    assert ["3", "25.00%", "50.00%"] in cells(shown(both))
    assert ["3", "50.00%", "75.00%"] in cells(shown(both, "at-least"))
    assert ["2", "50.00%", "25.00%"] in cells(shown(both, "at-most"))
    assert ["3", "1/4", "2/4"] in cells(shown(both, fractions=True))
    assert ["d4", "2.50", "1.12", "1.00", "2", "1 to 4"] in cells(shown(both, "summary"))
    assert ["2d2", "25.00%", "50.00%", "25.00%"] in cells(shown(both, "transposed"))


def test_a_small_roll_is_not_crushed_beside_a_large_one():
    assert ["6", "16.67%", "16.67%"] in cells(
        shown(answer(result("d6", dice(1, 6)), result("d5000", dice(1, 5000))))
    )


def test_a_long_table_folds_its_tails_and_says_so():
    text = shown(answer(result("20d6", dice(20, 6))))
    assert ["40 or less", "<0.01%", "100.00%"] in cells(text)
    assert "folded" in text
    assert not re.search(r"\b0\.00%", text)
    assert text.count("100.00%") == 1
    assert "folded" not in shown(answer(result("d100", dice(1, 100))))


@pytest.mark.parametrize(
    "rolls",
    [
        [dice(1, 1000)],
        [dice(3, 200), dice(1, 500)],
        [{-3 * n: n for n in range(1, 2000)}],
        [{2**n: 1 for n in range(500)}, dice(1, 6)],
        [{Fraction(1, n): n for n in range(2, 900)}],
    ],
)
def test_each_row_holds_what_its_label_says_and_nothing_is_lost(rolls):
    table = rows_of([result("x", weights).odds for weights in rolls])
    assert len(table.rows) <= MOST_ROWS + 2
    for weights, column in zip(rolls, table.weights, strict=True):
        assert sum(column) == sum(weights.values())
        for row, found in zip(table.rows, column, strict=True):
            assert found == sum(w for x, w in weights.items() if row.low <= x <= row.high)


def test_a_cut_roll_says_what_is_left_out():
    text = shown(answer(result("d6!", exploding_d6())))
    assert ["1", "16.67%", "100.00%"] in cells(text)
    assert "range 1 and up" in text
    assert "3.5e-13 is left out" in text


def test_a_mean_that_the_cut_may_hide_is_not_stated_as_a_fact():
    doubling = answer(result("x", {2**n: 2 ** (40 - n) for n in range(1, 41)}, 2**40))
    assert doubling.summary == "x has no mean that can be given."
    assert "Mean unknown" in shown(doubling)


def test_a_sample_beside_the_exact_odds():
    check = Check(result("x", {1: 3, 2: 6, 3: 1}).odds, 0.0, "It does not fit.")
    text = shown(answer(result("x", {1: 81, 2: 182}, sampled=True, check=check), seed=7))
    assert ["1", "30.80%", "25.53% to 36.62%", "30.00%"] in cells(text)
    assert ["3", "none", "<1.44%", "10.00%"] in cells(text)
    assert text.endswith("It does not fit.\nSampled from 263 rolls; the seed 7 repeats them.")


def test_a_calculator_shows_its_main_output_first_and_the_rest_in_brief():
    outputs = result("hits", dice(2, 6)), chance("wiped", 1, 8), result("slain", {0: 1, 1: 1})
    text = shown(answer(*outputs, main_output="slain", settings={"size": 2, "rote": False}))
    assert text.startswith("slain averages 0.5.\nSettings: size=2\n\nslain\nResult")
    assert text.count("Result") == 1
    assert ["hits", "7.00", "2.42", "1.94", "7", "2 to 12"] in cells(text)
    assert ["wiped", "12.5%", "(1/8)"] in cells(text)


def test_builds_of_a_calculator_get_a_row_each():
    outputs = [
        output
        for build, hit in (("axe", 1), ("sword", 3))
        for output in (
            chance("hit", hit, 4, build=build),
            result("damage", {0: 4 - hit, 6: hit}, build=build),
        )
    ]
    assert cells(shown(answer(*outputs, main_output="damage")))[2:] == [
        ["mean damage", "no damage", "hit"],
        ["axe", "1.50", "75.00%", "25.00%"],
        ["sword", "4.50", "25.00%", "75.00%"],
    ]


def test_notes_and_working_come_last():
    given = answer(chance("x", 1, 2), notes=["Careful."], working=["Count:\n  1  2", "Done."])
    assert shown(given) == "50% (1/2)\nnote: Careful.\n\n1. Count:\n     1  2\n2. Done."


def test_rolls():
    rolls = [Roll("a", 13, "13", "[6, 4, 3, (1)]"), Roll("b", 4, "4", "4")]
    assert shown(Answer("notation", rolls=rolls)) == "a  13  [6, 4, 3, (1)]\nb   4"


AWKWARD = {
    "empty": Distribution({}, 0),
    "never": Distribution({}, 1),
    "certain": Distribution({0: 1}),
    "huge": Distribution({10**300_000: 1, 3 * 10**300_000: 1, -5: 1}),
    "rare": Distribution({0: 10**5000 - 1, 1: 1}),
    "fine": Distribution({Fraction(n, 3**9000): 1 for n in (1, 2, 4)}),
    "wide": Distribution(dict.fromkeys(range(3000), 1)),
    "far": Distribution({10**400 * n: 1 for n in range(500)}),
    "mixed": Distribution({Bag((1, 2)): 1, 3: 1, "hit": 1, (1, None): 1}),
    "bags": Distribution({Bag((n, n)): n for n in range(1, 400)}),
}


@pytest.mark.parametrize("name", [*AWKWARD, "all"])
def test_any_odds_can_be_shown_in_any_view(name):
    given = answer(*(result(key, AWKWARD[key]) for key in AWKWARD if name in (key, "all")))
    for view in VIEWS:
        lines = shown(given, view).splitlines()
        assert 0 < len(lines) < 1500
        assert max(map(len, lines)) <= (100 if name != "all" else 150)
    for format_ in FORMATS:
        assert name == "all" or format_ == "csv" or name in render(given, format_, fractions=True)


def test_a_wide_table_is_cut_to_the_terminal():
    given = answer(*(result(f"attack against armour {n}", dice(2, n)) for n in range(2, 14)))
    text = render(given, style=Style(width=50))
    assert max(map(columns, text.splitlines())) <= 50
    assert text.count("%") == sum(2 * n - 1 for n in range(2, 14))


def hostile_answer():
    outputs = result(HOSTILE, {HOSTILE: 1, 1: 1}), chance(HOSTILE, 1, 2)
    return answer(*outputs, settings={"a": HOSTILE}, notes=[HOSTILE], working=[HOSTILE, "- a"])


@pytest.mark.parametrize("format_", FORMATS)
def test_control_characters_never_reach_the_terminal(format_):
    assert all(line.isprintable() for line in render(hostile_answer(), format_).split("\n"))


def test_markup_in_a_label_stays_text():
    markdown = MarkdownIt().enable(["table", "strikethrough"])
    layout = {"p", "strong", "table", "thead", "tbody", "tr", "th", "td", "ol", "li", "pre"}
    page = markdown.render(render(hostile_answer(), "markdown"))
    assert set(re.findall(r"<(\w+)", page)) <= layout | {"code"}
    assert "&lt;img src=x onerror=a()&gt; [a](b) *b* _c_ `d` |" in page
    page = html(blocks(hostile_answer()))
    assert set(re.findall(r"<(\w+)", page)) <= layout | {"div", "small", "em"}


class Terminal(io.StringIO):
    def isatty(self):
        return True


def test_colour_is_for_terminals_that_want_it(monkeypatch):
    given = answer(result("d2", dice(1, 2)))
    monkeypatch.delenv("NO_COLOR", raising=False)
    monkeypatch.setenv("TERM", "xterm")
    assert "\x1b[" in render(given, style=Style.of(Terminal()))
    assert "\x1b[" not in render(given, style=Style.of(io.StringIO()))
    monkeypatch.setenv("NO_COLOR", "1")
    assert "\x1b[" not in render(given, style=Style.of(Terminal()))


def test_a_terminal_gets_only_what_it_can_encode():
    text = render(answer(result("épée 🎲", dice(1, 2))), style=Style(encoding="cp1252"))
    assert text.encode("cp1252").startswith("épée \\U0001f3b2".encode("cp1252"))


def test_an_error_points_at_its_place():
    error = DiceError("syntax", "no\x1b", None, Span(7, 9), "d6\n骰\t+ ?? x")
    assert error_text(error) == "error: no\\x1b\n  line 2: 骰 + ?? x\n               ^^"
    assert error_data(error)["error"] | {"line": 2, "column": 5} == error_data(error)["error"]


def test_an_error_in_a_long_line_shows_only_its_surroundings():
    source = "1+" * 10_000 + "?" + "+1" * 10_000
    _, line, caret = error_text(
        DiceError("syntax", "no", None, Span(20_000, 20_001), source)
    ).split("\n")
    assert len(line) <= 80
    assert line[caret.index("^")] == "?"
