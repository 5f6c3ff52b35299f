from pathlib import Path

import click
import pytest

from boxcars.cli.commands import boxcars
from boxcars.cli.line import COMMANDS
from boxcars.cli.options import every_option
from boxcars.games.catalogue import NAMES, calculator
from tests.command import answer, refusal, run

GREATSWORD = Path(__file__).with_name("greatsword.toml")


def means(found):
    return {output["label"]: output["mean"] for output in found["outputs"]}


@pytest.mark.parametrize("name", NAMES)
def test_no_parameter_shares_a_name_with_a_shared_option(name):
    context = click.Context(boxcars)
    commands = [boxcars.get_command(context, each) for each in ("odds", "roll", "simulate", "ask")]
    commands.append(click.command()(every_option(lambda: None)))
    shared = [option for command in commands for option in command.params]
    taken = {"help"} | {option.name for option in shared}
    taken |= {flag.lstrip("-").replace("-", "_") for option in shared for flag in option.opts}
    assert taken & {parameter.name for parameter in calculator(name).parameters} == set()


def test_help_lists_the_commands_and_a_calculators_flags():
    assert {*COMMANDS, *NAMES} <= set(run("--help").stdout.split())
    words = run("warhammer", "--help").stdout.split()
    assert {"--feel-no-pain", "--lethal-hits", "--sweep", "wiped"} <= set(words)


def test_flags_reach_the_calculator():
    found = answer("dnd5e", "--ac", 25, "--bonus-dice", "-1d4", "--no-natural-rules")
    assert means(found)["hit"] == 0
    assert means(answer("proc", "--chance", "29 %"))["proc"] == 0.29
    assert "29%" in refusal(1, "proc", "--chance", 29)


def test_one_output_that_is_too_large_does_not_hide_the_others():
    args = ("proc", "--chance", "50%", "--tries", 10**15)
    assert "--output proc" in refusal(1, *args)
    assert means(answer(*args, "--output", "proc")) == {"proc": 0.5}


def test_then_adds_attack_profiles():
    first = ("--attacks", 6, "--skill", 4, "--wound-on", 4)
    more = ("--then", "attacks=4 torrent wound-on=4", "--then", "attacks=3 skill=3 wound-on=4")
    assert means(answer("warhammer", *first, *more))["hits"] == 3 + 4 + 2


def test_a_calculator_can_be_simulated():
    args = ("versus", "--a", "d6", "--b", "d12", "--output", "win", "-n", "2e4", "--seed", 1)
    [win] = answer(*args, "--simulate")["outputs"]
    assert (win["accuracy"], win["samples"]) == ("sampled", 20_000)
    assert win["mean"] == pytest.approx(15 / 72, abs=0.015)
    assert "--simulate" in refusal(2, *args)


def test_builds_over_a_sweep():
    builds = ["plain", "bless: bonus-dice=1d4", "advantage: advantage"]
    args = [word for build in builds for word in ("--build", build)]
    found = answer("dnd5e", "--bonus", 5, *args, "--sweep", "ac=12..20:2", "--measure", "hit")
    assert {each["build"]: each["values"] for each in found["sweep"]["series"]} == {
        "plain": [0.7, 0.6, 0.5, 0.4, 0.3],
        "bless": [0.825, 0.725, 0.625, 0.525, 0.425],
        "advantage": [0.91, 0.84, 0.75, 0.64, 0.51],
    }


@pytest.mark.parametrize(
    "line, figures",
    [
        (
            "warhammer --skill 3 --wound-on 3 --feel-no-pain 5 --models 3"
            " --sweep attackers=1..20 --measure wiped",
            ["17", "91.79%", "16", "89.51%"],
        ),
        (
            "pity --preset genshin --sweep tries=150..185 --measure success",
            ["155", "90.23%", "154", "87.74%", "180"],
        ),
    ],
)
def test_solving_gives_the_first_value_and_the_one_just_short(line, figures):
    summary = answer(*line.split(), "--solve", "90%")["summary"]
    assert [figure for figure in figures if figure not in summary] == []


def test_builds_side_by_side_from_a_saved_question_of_format_1():
    rows = [line.split() for line in run("ask", GREATSWORD).stdout.splitlines()]
    assert ["normal", "13.90", "16.00%", "3.07%", "2.82"] in rows
    assert ["power", "attack", "15.40", "42.25%", "14.43%", "3.03"] in rows


def test_where_the_winner_changes():
    measures = ("--measure", "damage", "--measure", "rounds_to_kill")
    found = answer("ask", GREATSWORD, "--sweep", "ac=12..20", *measures)
    damage, rounds, power_damage, power_rounds = (s["values"] for s in found["sweep"]["series"])
    acs = found["sweep"]["axes"][0]["values"]
    assert [ac for ac, a, b in zip(acs, power_damage, damage, strict=True) if a > b][-1] == 17
    assert [ac for ac, a, b in zip(acs, power_rounds, rounds, strict=True) if a < b][-1] == 14
    told = " ".join([found["summary"], *found["notes"]])
    assert "17" in told
    assert "14" in told


def test_a_repeated_option_adds_to_a_list_and_is_otherwise_pointed_out():
    attack = ["dnd5e", "--ac", "15", "--damage", "1d8[slashing]+2d6[fire]"]
    both = means(answer(*attack, "--resist", "fire, and slashing"))
    assert means(answer(*attack, "--resist", "fire", "--resist", "slashing")) == both
    assert both != means(answer(*attack, "--resist", "fire"))
    assert "only the last counts" in run(*attack, "--ac", "12").stderr
