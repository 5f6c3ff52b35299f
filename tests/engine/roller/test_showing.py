"""What a roll shows, with loaded dice."""

from random import Random

import pytest

from boxcars.core.budget import Budget
from boxcars.engine import roller
from boxcars.engine.roller import Face, Term
from boxcars.languages.loading import load
from boxcars.tree import build, operators
from boxcars.tree.nodes import Const, If, Repeat, Uniform
from boxcars.tree.program import Output, Program


class Loaded(Random):
    """Fair dice come up with these faces, in this order."""

    def will_throw(self, faces):
        self.faces = iter(faces)
        return self

    def randrange(self, start, stop):
        return next(self.faces)


def roll(text, faces, dialect="default"):
    program = load(text, dialect=dialect, budget=Budget())
    return roller.roll(program, Loaded().will_throw(faces), Budget())


@pytest.mark.parametrize(
    ("text", "faces", "value", "detail"),
    [
        ("4d6kh3", [6, 4, 3, 1], 13, "[6, 4, 3, (1)]"),
        ("d8 [fire] + 2d4 - 1", [5, 1, 2], 7, "[5] [fire] + [1, 2] - 1"),
        ("2d6r1", [1, 1, 4, 2], 6, "[(1r), (1r), 4, 2]"),
        ("2d6ro1kh1", [1, 3, 5], 5, "[(1r), 5, (3)]"),
        ("2d6rol", [2, 5, 1], 6, "[(2r), 1, 5]"),
        ("2d6!", [6, 6, 1, 2], 15, "[6!, 6!, 1, 2]"),
        ("2d6!kh1", [6, 1, 2], 6, "[6!, (1), (2)]"),
        ("2d6!!kl1", [6, 1, 2], 2, "[(6!), (1), 2]"),
        ("2d6!p", [6, 2, 4], 11, "[6!, 4->3, 2]"),
        ("2d6min3", [1, 4], 7, "[1->3, 4]"),
        ("3d6k>2sd", [3, 1, 5], 8, "[5, 3, (1)]"),
        ("3d10>=8f1", [9, 1, 4], 0, "[9*, 1f, 4]"),
        ("{2d6, d12}kh1", [2, 3, 9], 9, "{[(2), (3)], [9]}kh1"),
        ("max(d20, d20)", [4, 17], 17, "max([(4)], [17])"),
        ("max(d4, 3)", [1], 3, "max([1], 3)"),
        ("(d2)d6", [2, 3, 4], 7, "[2] [3, 4]"),
        ("if d2 == 1 then d4 else d6", [2, 5], 5, "if [2] == 1 then d4 else [5]"),
        (
            "p = 3d6; highest(p) - lowest(p)",
            [2, 6, 4],
            4,
            "p = [2, 6, (4)]; highest(p) - lowest(p)",
        ),
        ("a = d6; a given a > 4", [1, 2, 5], 5, "a = [5]; a given a > 4"),
        ("sum largest 3 4d6", [6, 4, 3, 1], 13, "[6, 4, 3, (1)]"),
        ("count 7<3d10", [8, 2, 9], 2, "[8, (2), 9]"),
        ("sum accumulate x := d6 while x=6", [6, 2], 8, "[6!, 2]"),
        ("repeat x := d6 while x=1", [1, 3], 3, "[(1r), 3]"),
    ],
)
def test_each_die_is_shown_with_its_marks(text, faces, value, detail):
    [rolled] = roll(text, faces)
    assert (rolled.value, rolled.detail) == (value, detail)


def test_roll20_marks_criticals():
    assert roll("2d20cs>19cf1", [19, 1], "roll20")[0].detail == "[19cs, 1cf]"


def test_terms_hold_the_dice_as_data():
    assert roll("2d6kh1", [2, 5])[0].terms == (Term("2d6kh1", (Face(2, ("dropped",)), Face(5))),)


def test_outputs_share_named_rolls_but_not_marks():
    results = roll("p = 2d6; highest(p), p, p given p > 0", [2, 5, 1, 1])
    assert [rolled.value for rolled in results] == [5, 7, 2]
    assert [str(rolled.terms[0]) for rolled in results] == ["[(2), 5]", "[2, 5]", "[1, 1]"]


def test_a_tree_without_roles_is_marked_by_its_shape():
    die = Uniform(Const(1), Const(6))
    one, six = (build.op(operators.EQUAL, build.FACE, Const(n)) for n in (1, 6))
    pool = build.each(Repeat(Const(3), die), If(one, die, build.FACE))
    node = build.op(operators.DROP_LOWEST, build.adding(pool, six, die), Const(1))
    program = Program("python", (Output("", node, ""),))
    [rolled] = roller.roll(program, Loaded().will_throw([1, 6, 2, 4, 5]), Budget())
    assert rolled.detail == "[(1r), 4, 6!, 5, (2)]"


def test_a_huge_pool_gives_only_its_value():
    [rolled] = roll("20000d6", [2] * 20000)
    assert (rolled.value, rolled.terms) == (40000, ())
    assert "too many" in rolled.detail
