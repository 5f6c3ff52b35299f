"""The working for pools that count successes."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from typing import TYPE_CHECKING

from boxcars.core.words import listed, number, percent, plural
from boxcars.engine.working.figures import Ways
from boxcars.games.wording import counted, figure, raised, spelled, worked
from boxcars.games.working import binomial

if TYPE_CHECKING:
    from boxcars.games.rules.pool import Blades, Counting, Pool, YearZero


def counting(rules: Pool) -> Iterator[str]:
    s, throw = rules.settings, rules.throw
    answer = rules.chance_of(rules.success)  # first, so that a pool too large is refused
    if s.is_chance_die:
        yield "With no dice left, you roll one chance die."
    if s.edge:
        yield f"Edge makes it {number(s.size)} + {number(s.edge)} = {number(throw.size)} dice."
    yield from _average(rules)
    is_cut_down = s.ones_cancel or (throw.limit is not None and throw.limit < s.need)
    reaches = rules.chance_of(rules.face >= throw.target)
    if s.ones_cancel or throw.limit is not None:
        causes = ["cancelling 1s"] * s.ones_cancel + ["the limit"] * (throw.limit is not None)
        yield f"After {listed(causes)}, the average is {rules.average(rules.successes)}."
    if is_cut_down or not throw.size:
        yield _adding_up(rules)
    elif s.need == 1:
        none = (1 - reaches) ** throw.size
        every = "both" if throw.size == 2 else f"all {spelled(throw.size)}"
        product = f"{every} dice miss, {raised(figure(1 - reaches), throw.size)} ="
        yield (
            f"You fail only if {product if throw.size > 1 else 'the die misses,'}"
            f" {percent(none)}, so you succeed {percent(1 - none)} of the time."
        )
    elif throw.again or throw.double:
        yield _adding_up(rules)
    else:
        successes, dice = ("success", "successes"), ("die", "dice")
        yield from binomial.at_least(
            s.need, throw.size, reaches, answer, of=successes, by=dice, result="you succeed"
        )


def _average(rules: Pool) -> Iterator[str]:
    sides, throw = rules.settings.sides, rules.throw
    doubles = sides + 1 - throw.double if throw.double else 0
    plain = Ways(sides + 1 - throw.target + doubles, sides)
    twice = f", and {_faces(throw.double, sides)} counts twice" if doubles else ""
    faces = _faces(throw.target, sides)
    yield f"A die succeeds on {faces}{twice}: {plain} of a success on average."
    mean = plain.fraction
    if throw.again:
        adding = sides + 1 - throw.again
        times = "One time" if adding == 1 else f"{spelled(adding).capitalize()} times"
        share = f"average/{sides}" if adding == 1 else f"average x {adding}/{sides}"
        yield f"{times} in {sides} it adds a die just like itself, so: average = {plain} + {share}."
        mean /= 1 - Fraction(adding, sides)
    if rules.settings.rote:
        again = Ways(throw.target - throw.rote_from, sides)
        yield f"Rote gives {again} of the dice a second try: {mean} + {again} x {mean}."
        mean += again.fraction * mean
    pool = "" if throw.size < 2 else f", and {worked(throw.size * mean)} for {spelled(throw.size)}"
    yield f"That makes the average {mean} for one die{pool}."


def _faces(lowest: int, sides: int) -> str:
    return listed(range(lowest, sides + 1), "or") if sides - lowest < 4 else f"{lowest} or more"


def _adding_up(rules: Counting) -> str:
    return (
        f"Adding the chances of {number(rules.settings.need)} or more successes, you succeed"
        f" {rules.how_often(rules.success)} of the time."
    )


def year_zero(rules: YearZero) -> Iterator[str]:
    s = rules.settings
    dice = s.size + s.skill_dice + s.gear_dice
    yield (
        f"Each die shows a 6 one time in 6, so the first roll of {plural(dice, 'die', 'dice')}"
        f" averages {worked(Fraction(dice, 6))}."
    )
    if s.push != "never":
        yield (
            "In a push, a base or gear die rolls again on 2 to 5, so its chance of a 6"
            " is 1/6 + 4/6 x 1/6 = 10/36. A skill die rolls its 1 again too: 11/36."
        )
        when = "every time" if s.push == "always" else "when you fall short"
        yield f"Pushing {when} makes the average {rules.average(rules.successes)}."
    yield _adding_up(rules)


def blades(rules: Blades) -> Iterator[str]:
    size = rules.settings.size
    rules.cache.odds(rules.result)  # first, so that a pool too large is refused
    if size == 0:
        yield "With no dice you roll two and keep the lower, so it is never critical."
        yield "Both must be 6 for a full success: 1/6 x 1/6 = 1/36 (2.78%)."
        yield "Both are 4 or more in 3/6 x 3/6 = 9/36 of rolls, leaving 8/36 (22.22%) partial."
        yield "The other 27/36 are bad: 75%."
        return
    rolls, bad, no_six, one_six = 6**size, 3**size, 5**size, size * 5 ** (size - 1)
    yield f"It is bad if every die is 3 or less: {raised('3/6', size)} = {counted(bad, rolls)}."
    yield (
        f"The chance of no 6 is {raised('5/6', size)} = {Ways(no_six, rolls)}. Less the bad"
        f" rolls, that leaves {counted(no_six - bad, rolls)} partial."
    )
    others = f" x {raised('5/6', size - 1)}" if size > 1 else ""
    yield f"Exactly one 6 is a full success: {size} x 1/6{others} = {counted(one_six, rolls)}."
    yield f"The rest are critical: {counted(rolls - no_six - one_six, rolls)}."
