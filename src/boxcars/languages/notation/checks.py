"""Modifiers that parse, but make no sense together or on their term."""

from __future__ import annotations

from boxcars.advice import Advice
from boxcars.errors import DiceError
from boxcars.languages.notation import syntax
from boxcars.languages.notation.context import Context
from boxcars.languages.notation.faces import plain_faces, verdicts
from boxcars.languages.notation.syntax import Dice, Group, Modifier, Numeral, having


def check_modifiers(term: Dice | Group, context: Context) -> None:
    for modifier in having(term.modifiers, syntax.UNSUPPORTED):
        message = f"the modifier '{modifier.key}' ({modifier.effect}) is not supported"
        raise context.refusal(modifier, message)
    _check_scoring(term.modifiers, context)
    if isinstance(term, Group):
        _check_group(term, context)
    elif context.dialect.refuses_idle_tests:
        _check_tests_can_pass(term, context)


def _check_scoring(modifiers: list[Modifier], context: Context) -> None:
    counts, penalties = having(modifiers, syntax.COUNTS), having(modifiers, syntax.PENALTIES)
    margins = having(modifiers, frozenset(["margin"]))
    for what, found in ("count", counts), ("penalty", penalties), ("margin", margins):
        if len(found) > 1:
            hint = (
                "to let failures cancel successes, write 5d10cs>=8f1" if found is counts else None
            )
            raise context.refusal(found[1], f"a term can have only one {what}", hint)
    advantages, is_foundry = having(modifiers, syntax.ADVANTAGES), context.dialect.name == "foundry"
    if len(advantages) > 1:
        raise context.refusal(advantages[1], "a term can have only one adv or dis")
    if len(counts + penalties + margins) > 1 and having(counts, frozenset(["count sets"])):
        raise context.refusal(counts[0], "a count of sets takes no penalty or margin")
    for penalty in penalties:
        if not counts and (penalty.effect == "cancel" or not (penalty.number or is_foundry)):
            message = f"'{penalty.key}' takes away from a count of successes, and there is none"
            raise context.refusal(penalty, message, "add a count, as in 5d10>=8f1")


def _check_group(group: Group, context: Context) -> None:
    for modifier in group.modifiers:
        if modifier.effect in syntax.FOR_DICE_ONLY:
            message = f"'{modifier.key}' works on dice, not on a group"
            raise context.refusal(modifier, message, "put it on each member, as in {d6!, d8!}kh1")
        if modifier.key in ("cs", "cf") and modifier.number is None:
            message = f"'{modifier.key}' needs a test here, since a group has no faces"
            raise context.refusal(modifier, message, f"for example, {modifier.key}>=8")


def _check_tests_can_pass(term: Dice, context: Context) -> None:
    modifiers = having(term.modifiers, syntax.REROLLS | syntax.EXPLOSIONS - syntax.TAKE_AN_AMOUNT)
    faces = plain_faces(term.die) if modifiers else None
    for modifier in modifiers:
        context.budget.tick()
        target = modifier.number
        if not faces or not isinstance(target, Numeral):
            continue
        if not any(verdicts(faces, [(modifier.sign, target.value)])):
            raise _idle(term, modifier, target, context)


def _idle(term: Dice, modifier: Modifier, target: Numeral, context: Context) -> DiceError:
    quote = context.source.quote
    key_end = modifier.start + len(modifier.key)
    written, number = context.source.text[key_end : target.start], quote(target)
    before = quote(syntax.Part(term.start, modifier.start))
    if modifier.key == "!" and written == "=":
        hint = f"for 'not equal', write {before} != {number}"
    elif written:
        hint = f"to compare the total, write {before}{modifier.key} {written} {number}"
    else:
        times = context.source.edit("Multiply", modifier, f"*{number}")
        hint = Advice(f"to multiply, write {before}*{number}", times) if modifier.key == "x" else ""
    outcome = "is rerolled" if modifier.effect in syntax.REROLLS else "explodes"
    message = f"no face matches '{quote(modifier)}', so nothing ever {outcome}"
    return context.refusal(modifier, message, hint or None)
