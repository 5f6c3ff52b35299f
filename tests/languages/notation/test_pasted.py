"""Pasted text means what its tool makes of it, and every other reading is spelt out."""

import pytest

from boxcars import DiceError, ask


def odds(program, **fields):
    return [output.odds for output in ask(program=program, **fields).outputs]


@pytest.mark.parametrize(
    "dialect, pasted, plain",
    [
        ("default", "chance of 15 or more on 3d6", "3d6 >= 15"),
        ("default", "What are the odds of rolling a 20 on a d20?", "d20 == 20"),
        ("default", "4d6, reroll 1s once and drop the lowest", "4d6ro1dl1"),
        ("default", "4d6 drop lowest reroll ones", "4d6rr1dl1"),
        ("default", "5d10 keep the best two + 3", "5d10kh2 + 3"),
        ("default", "4d6 + 2 drop lowest", "4d6dl1 + 2"),
        ("default", "exploding d6 at least 8", "d6! >= 8"),
        ("default", "3d6 exploding on 5 or more", "3d6!>=5"),
        ("default", "d20 + d4 + 5 with disadvantage beats 12", "2d20kl1 + d4 + 5 > 12"),
        ("default", "d6+d8 keep highest at least 5", "max(d6, d8) >= 5"),
        ("default", "1 + 2d6 + 1d8 drop lowest", "1 + {2d6 + d8}dl1"),
        ("default", "d20+5 vs DC 15 with advantage", "2d20kh1 + 5 >= 15"),
        ("default", "chance of at least 3 5+ on 6d6", "count(6d6 >= 5) >= 3"),
        ("default", "at least two 5 or more on 6d6", "count(6d6 >= 5) >= 2"),
        ("default", "350 (1d6 × 100) gp", "d6 * 100"),
        ("default", "/roll 3d6 d1 + 2d8 ! fire", "3d6dl1 + 2d8"),
        ("default", "2d6 is 7 or less", "2d6 <= 7"),
        ("default", "d20 adv vs d20 dis", "2d20kh1, 2d20kl1"),
        ("default", "max(d6,100), d6,100", "100, d6, 100"),
        ("default", "1d8 slashing + 2d6 fire damage", "1d8 + 2d6"),
        (
            "default",
            "Melee Weapon Attack: +4 to hit, reach 5 ft., one target. "
            "Hit: 5 (1d6 + 2) piercing damage plus 2 fire damage.",
            "d20 + 4, d6 + 4",
        ),
        ("default", "d20+5+d4 with disadvantage", "2d20kl1 + 5 + d4"),
        ("default", "d20 beats d8 with advantage", "d20 > 2d8kh1"),
        ("default", "Roll 4d6 and drop the lowest.", "4d6dl1"),
        ("default", "2d6 reroll 1-2 once", "2d6ro<=2"),
        ("default", "2d6 reroll below 3", "2d6rr<=2"),
        ("default", "chance of at least two sixes on 4d6", "4d6cs=6 >= 2"),
        ("default", "d20+5 vs DC 15", "d20 >= 10"),
        ("default", "d20+5 meets or beats 15", "d20 >= 10"),
        ("default", "3d6 15+", "3d6 >= 15"),
        ("default", "1d6 minus 1 damage", "d6 - 1"),
        ("default", "2d6 × 100 gp", "2d6 * 100"),
        ("default", "The swamp calls up 2d4 toads.", "2d4"),
        ("default", "Toss\\n/r 3d6>4", "3d6cs>=4"),
        ("roll20", "/em aims [[d4]]\\n/r [Aim] 2d6 (with a bow)", "d4, 2d6"),
        ("roll20", "@{name}'s turn\n/r d10 + 1 @{skill}", "d10 + 1"),
        ("roll20", "[[d4]] and [[d6]]", "d4, d6"),
        ("roll20", "[[d20 + 2 + &{tracker}]]", "d20 + 2"),
        ("foundry", "[[/r 1d10cs&gt;7]]{[[lookup @name]] slips}", "d10 > 7"),
        ("foundry", "@Damage[ceil(5/2)d6[fire]]", "3d6"),
        ("foundry", "3dc", "3d2 - 3"),
        ("default", "Hit Points 22 (5d8)", "5d8"),
        ("default", "/roll 6d10 t7 f1", "6d10cs>=7f1"),
        ("default", "!r 1d20+4 adv", "2d20kh1 + 4"),
        ("default", "&{template:x} {{hit=[[3d6>4]]}}", "3d6cs>=4"),
        ("default", "@Damage[(2d4+1)[acid],1d6[fire]|options:x]", "2d4 + 1 + d6"),
        ("roll20", "/w gm [[ [[1+1]]d6 ]] and [[1d20cs>19 + 2[STR] ]]", "2d6, d20 + 2"),
        ("roll20", "[[2+1]]d6 + 4", "3d6 + 4"),
        ("roll20", "/r ?{Mode|Best,2d20kh1|Plain,1d20} + ?{B|1} + ?{B}", "2d20kh1 + 2"),
        ("roll20", "/r ?{A|x,?{B&#124;3&#125;|y,0}d4", "3d4"),
        ("roll20", "/r 1d20 \\ first\n/r 1d8 to hurt", "d20, d8"),
        ("roll20", "/r 6d6mt", "sets(6d6, 2)"),
        ("foundry", "[[/damage 1d6 fire & 1d4 cold average=true]]", "d6 + d4"),
        ("foundry", "[[/attack +5]]", "d20 + 5"),
        ("foundry", "2d6adv", "max(2d6, 2d6)"),
        ("foundry", "2d4r1=1", "p = 2d4; if lowest(p) == 1 then highest(p) + d4 else p"),
        ("foundry", "1d4rr2<3", "a = d4; b = d4; if a > 2 then a else if b > 2 then b else d4"),
        ("foundry", "Math.floor(1d6 / 2) + ternary(gte(3, 2), 1, 0)", "d6 // 2 + 1"),
        (None, "15 or more on 3d6 # to hit", "3d6 >= 15"),
        (None, "at least 2 sixes on 4d6 # crit", "count(4d6 == 6) >= 2"),
        (None, "8 on (x = d6; x + x)", "d6 == 4"),
        (None, "2d6 fire minus 1d4 + 1 cold", "2d6 - d4 - 1"),
        (None, "chance of 7 on 2d6 vs 3d6", "2d6 == 7, 3d6 == 7"),
        (None, "at least 2 sixes on 2d6, 3d6", "count(2d6 == 6) >= 2, count(3d6 == 6) >= 2"),
        (None, "chance of 6 on max(d6, d8)", "max(d6, d8) == 6"),
        (None, "exploding d6>=5", "d6 >= 5"),
        (None, "4d6>=5 exploding", "4d6!cs>=5"),
        (None, "3d6 exploding on 5+ at least 15", "(3d6!>=5) >= 15"),
        (None, "+5 to hit with advantage", "2d20kh1 + 5"),
        (None, "1d20+5 to hit with advantage", "2d20kh1 + 5"),
        (None, "1d20+5 to hit at disadvantage", "2d20kl1 + 5"),
        (None, "+5 to hit vs AC 15", "d20 >= 10"),
        (None, "Claw. +5 to hit. Hit: 10 (2d6 + 3) slashing.", "d20 + 5, 2d6 + 3"),
        (None, "Hit: 7 (1d8 + 3) piercing damage plus\n3 (1d6) fire damage.", "d8 + 3 + d6"),
        (None, "Hit: 7 (1d8\n+ 3) piercing\ndamage plus 3\n(1d6) fire damage.", "d8 + 3 + d6"),
        (None, "2d6 fire\n1d8 cold", "2d6, d8"),
        (None, "/r 1d6 \\ a note", "d6"),
        ("avrae", "!rrr 3 1d20+2 15 dis", "2d20kl1 + 2 >= 15"),
        ("avrae", "!r 1d8 + 1d20 adv", "d8 + d20"),
    ],
)
def test_it_means_the_same_as_plain_notation(dialect, pasted, plain):
    assert odds(pasted, dialect=dialect) == odds(plain)


@pytest.mark.parametrize(
    "program, other",
    [
        ("d66", "(10*d6 + d6)"),
        ("{3d6}>11", "(3d6) > 11"),
        ("{3d4*2}kh2", "(3d4kh2*2)"),
        ("d20+5 vs 15", "d20+5 >= 15"),
        ("repeat(d4+1, 3)", "repeat(3, d4+1)"),
        ("/roll +d20 + 3", "2d20kh1 + 3"),
        ("/roll 1d6 e5", "1d6xo>=5"),
        ("d6+1,500", "d6+1, 500"),
        ("d6 reroll 1s", "d6 reroll 1s once"),
        ("8d10>=8", "8d10 >= 8"),
        ("4d6 drop 1", "4d6dl1"),
        ("4d6 keep 3", "4d6kh3"),
    ],
)
def test_the_other_reading_is_named_and_offered(program, other):
    answer = ask(program=program)
    assert other.removeprefix("d6").removeprefix("+").strip() in answer.notes[0]
    assert answer.fixes[0].change == {"program": other}


@pytest.mark.parametrize(
    "program, says",
    [
        ("3(1d6)", "write 3 * (1d6)"),
        ("2(1d4+1) force damage", "write 2 * (1d4+1)"),
        ("3d6+2d8 drop the lowest", "write {3d6+2d8}dl1"),
        ("d6+d8 reroll 1s once", "only the last dice"),
        ("/roll 2d6 e6 + 1d8 e8", "2d6xo>=6 + 1d8xo>=8"),
        ("3d6 - d4 drop lowest", "reach only d4"),
        ("+5 to hit (advantage)", "write 2d20kh1 for d20"),
        ("[[1d20+5]] with disadvantage", "write 2d20kl1 for d20"),
        ("/roll 6 4d6 k3", "makes this roll 6 times"),
        ("4d6 drop lowest at least 15", "In notation, this is 4d6dl1 >= 15."),
        ('die K = d{"hit", "crit"}; count(3dK in {"hit", "crti"})', 'Nothing is ever "crti"'),
        ('die K = d{"hit", "blank"}; count(3d(K)ro="blnk" == "hit")', 'Nothing is ever "blnk"'),
    ],
)
def test_a_guess_is_spelt_out(program, says):
    assert says in " ".join(ask(program=program).notes)


@pytest.mark.parametrize("program", ["3 x (1d4+1) force damage", "chance of two sixes on 3d6"])
def test_no_fix_turns_the_dice_into_a_comment(program):
    with pytest.raises(DiceError) as refusal:
        ask(program=program)
    assert not refusal.value.fixes


@pytest.mark.parametrize(
    "program, fixed",
    [
        ("4d6hk3", "4d6kh3"),
        ("(d6 + 2", "(d6 + 2)"),
        ("max(d6, min(d8, d4", "max(d6, min(d8, d4))"),
        ("higest(3d6)", "highest(3d6)"),
        ("bonus = 2; d20 + bonsu", "bonus = 2; d20 + bonus"),
        ("if d20 > 10 then d8 esle 0", "if d20 > 10 then d8 else 0"),
        ("d6 x 2", "d6 * 2"),
        ('"Sword" 2d6', '"Sword": 2d6'),
        ("die Boost = d4; 3dBoost", "die Boost = d4; 3d(Boost)"),
        ("2 (1d6)", "2 *  (1d6)"),
        ("ouput 2d6", "output 2d6"),
        ('output 2d6 nmaed "x"', 'output 2d6 named "x"'),
        ("output [higest 3 of 4d6]", "output [highest 3 of 4d6]"),
        ("output (2d6", "output (2d6)"),
        ("ROLL: d6 output ROL", "ROLL: d6 output ROLL"),
        ("fucntion: f { result: 1 } output [f]", "function: f { result: 1 } output [f]"),
        ("sum larget 3 4d6", "sum largest 3 4d6"),
        ("dice := 3d6; sum dcie", "dice := 3d6; sum dice"),
        ("mx(d6, d8)", "max(d6, d8)"),
        ("(d6 + 2]", "(d6 + 2)"),
        ("max(d6, d8 # best", "max(d6, d8) # best"),
        ("sum (3d6 \\ all", "sum (3d6) \\ all"),
        ('output [highest 1 of 2d6 named "a"', 'output [highest 1 of 2d6] named "a"'),
        ("output [highest 1 of 2d6\noutput d6", "output [highest 1 of 2d6]\noutput d6"),
        ("function two(x) = 2\ncall tow(d6)", "function two(x) = 2\ncall two(d6)"),
    ],
)
def test_a_slip_gets_a_fix_that_works(program, fixed):
    with pytest.raises(DiceError) as refusal:
        ask(program=program)
    assert refusal.value.fixes[0].change == {"program": fixed}
    assert ask(program=fixed).outputs


@pytest.mark.parametrize(
    "program, says, at",
    [
        ("&{template:x} {{a=[[1d20 + %{me|hit}]]}}", "an ability of the sheet", "%{me|hit}"),
        ("/gmroll 1t[loot] + @{a}", "a rollable table", "1t[loot]"),
        ("/em hits [[1d20 + ?{A|2} + * 3]]", "expected dice", "*"),
        ("/r 1d20 + @{str} + @{prof}", "'@{str}' and '@{prof}' have no values", "@{str}"),
        ("[[/damage average]]", "formula is on the item", "[[/damage average]]"),
        ("[[/damage 2@scale.die]]", "must be a die", "@scale.die"),
        ("half of 8d6 fire damage", "runs on into its prose", "8d6 fire damage"),
        ("It deals 4d6 drop lowest.", "runs on into its prose", "4d6"),
        ("chance of 6 on d6 and d8", "unclear after a test", "and"),
        ("3d6 at least 10 and at most 15", "a test with no roll", "and"),
        ("1d4 rounds", "expected an operator", "rounds"),
        ("f(x) = x + y; y = d6; f(1)", "used before it is defined", "y"),
        ("2d6 + 2d8 drop lowest + 1 drop highest", "expected an operator", None),
    ],
)
def test_what_is_refused_is_named_where_it_stands(program, says, at):
    with pytest.raises(DiceError, match=says.replace("{", "\\{")) as refusal:
        ask(program=program)
    assert at is None or program[slice(*refusal.value.span)] == at


def test_rolls_are_labelled_and_prose_is_named():
    answer = ask(program="&{template:default} {{name=Jab}} {{hit=[[1d20+3]]}} {{harm=[[2d4]]}}")
    assert [output.label for output in answer.outputs] == ["hit", "harm"]
    assert answer.outputs[0].reading.endswith("left out as prose: Jab")
    assert (answer.dialect, answer.notes[0][:18]) == ("roll20", "Read as Roll20 doe")


def test_an_option_is_chosen_by_its_label_or_its_value():
    program = "[[1d4+?{Stance|Calm,1|Wild,3}]]"
    assert ask(program=program).settings == {"Stance": 1}
    assert odds(program, params={"Stance": "Wild"}) == odds(program, params={"Stance": 3})


def test_troll_is_announced():
    assert ask(program="sum 3d6").notes[0].startswith("Read as Troll")


@pytest.mark.parametrize(
    "dialect, pasted, params, plain",
    [
        ("roll20", "[[@{harm} - @{harm}]]", {"harm": "1d6"}, "d6 - d6"),
        ("roll20", "[[2*@{harm}]]", {"harm": "1d6+2"}, "2*d6 + 2"),
        ("roll20", "[[@{n}@{die}]]", {"n": 3, "die": "d4"}, "3d4"),
        ("roll20", "[[1d20?{Bonus|+0}]]", {"Bonus": 3}, "d20 + 3"),
        ("roll20", "[[1d20?{Aim|Up,+2|Down,-2}]]", {"Aim": 2}, "d20 + 2"),
        ("roll20", "[[1d20@{a}@{b}]]", {"a": "+2", "b": -5}, "d20 - 3"),
        ("foundry", "2@scale.monk.die + @mod", {"scale.monk.die": "d8", "mod": 1}, "2d8 + 1"),
    ],
)
def test_a_sheet_fills_in_its_values_as_text(dialect, pasted, params, plain):
    assert odds(pasted, dialect=dialect, params=params) == odds(plain)


@pytest.mark.parametrize(
    "dialect, program, change",
    [
        ("roll20", "/r 1d20+5 adv", {"program": "/r 2d20kh1+5"}),
        ("avrae", "4d6 drop lowest", {"program": "4d6dl1"}),
        ("default", "!r 2d20 kh1", {"dialect": "avrae"}),
        ("default", "!r 1d6/2", {"dialect": "avrae"}),
    ],
)
def test_words_that_a_tool_ignores_are_offered(dialect, program, change):
    assert ask(program=program, dialect=dialect).fixes[0].change == change


def test_a_heading_labels_its_roll():
    answer = ask(program="Jab! Attack: [[d20]]\nDamage dealt: [[d4]]", dialect="roll20")
    assert [output.label for output in answer.outputs] == ["Attack", "Damage dealt"]


def test_a_misspelt_parameter_gets_a_fix():
    with pytest.raises(DiceError) as refusal:
        ask(program="d20 + BONSU", params={"BONUS": 2})
    assert refusal.value.fixes[0].change == {"program": "d20 + BONUS"}
