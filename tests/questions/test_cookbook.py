"""Every recipe gives its headline figure, in all four uses."""

import pytest

from boxcars import ask
from boxcars.questions.cookbook import recipes
from boxcars.tree.values import Pair
from tests import command
from tests.questions.cookbook_truth import TRUTH


@pytest.mark.parametrize("recipe", recipes().values(), ids=recipes())
def test_a_recipe(recipe):
    outcome, truth = TRUTH[recipe.name]()
    answer = ask(program=recipe.commented, explain=True)
    odds = answer.outputs[0].odds
    figure = (
        odds.mean()
        if outcome is None
        else odds[Pair(*outcome) if type(outcome) is tuple else outcome]
    )
    assert abs(figure - truth) <= odds.left_out
    shown = f"{float(truth):.2f}" if outcome is None else f"{float(truth):.2%}"
    assert recipe.headline.endswith(f": {shown}.")
    assert (answer.language, answer.notes) == ("notation", [])

    roll = ask(program=recipe.program, mode="roll", seed=1).rolls[0]
    assert roll.value in odds and "[" in roll.detail
    sample = ask(program=recipe.program, mode="simulate", times=2000, seed=1, check=True)
    assert all(output.check.p_value > 1e-4 for output in sample.outputs)


def test_the_command_lists_prints_and_runs_them():
    assert all(name in command.run("examples").stdout for name in ["craps", "genesys"])
    assert command.run("examples", "craps", "--print").stdout == recipes()["craps"].commented
    assert command.answer("examples", "gurps", "--set", "skill=10")["outputs"][0]["mean"] == 0.5
    assert "did you mean 'craps'" in command.refusal(2, "examples", "crapz")
