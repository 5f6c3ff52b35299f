"""Notes on text that could have meant something else, with the spelling of that meaning."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from boxcars.advice import Advice
from boxcars.core.words import listed
from boxcars.errors import Fix
from boxcars.languages.notation import syntax
from boxcars.languages.notation.context import Context
from boxcars.languages.notation.dialects import in_dialect
from boxcars.languages.notation.faces import splits
from boxcars.languages.notation.readings import shared_names
from boxcars.languages.notation.syntax import (
    Call,
    Comparison,
    Definition,
    Dice,
    Expr,
    Faces,
    Group,
    Modifier,
    Numeral,
    Part,
    having,
)
from boxcars.tree.nodes import Const

_MOST_NOTES = 20
_SIDES_AS_DIGITS = {66: "(10*d6 + d6)", 666: "(100*d6 + 10*d6 + d6)"}


class Notes:
    def __init__(self, context: Context, script: syntax.Script) -> None:
        self.context, self.quote, self._script = context, context.source.quote, script
        self.definitions = {
            each.name.name: each for each in script.statements if isinstance(each, Definition)
        }
        self._notes: dict[str, None] = {}
        self._drawn_from: dict[str, Expr] = {}
        self._tested: list[syntax.Quoted] = []
        """The texts that something is compared with."""

    def all(self) -> tuple[str, ...]:
        return tuple(self._notes)[:_MOST_NOTES]

    def on_the_whole(self) -> None:
        for text in self._script.ignored:
            self._notes[
                f"The text {self.quote(text)!r} was ignored as a comment. "
                "A modifier must touch its dice, as in 4d6kh3."
            ] = None
        for first, second in pairwise(self._script.statements[:_MOST_NOTES]):
            between = Part(first.end, second.start)
            is_number = isinstance(second, syntax.Query) and isinstance(second.value, Numeral)
            if is_number and self.quote(between).lower() == "vs":
                test = f"{self.quote(first)} >= {self.quote(second)}"
                lead = f"vs sets outputs side by side. For the chance to reach it, write {test}."
                self._notes[self._offering(lead, "Compare them", between, " >= ")] = None

    def on_texts(self) -> None:
        """A text that stands only in tests is most likely misspelt."""
        tested = dict.fromkeys(self._tested)
        others = Counter(self._script.texts) - Counter(each.text for each in tested)
        for each in tested:
            if others and each.text not in others and len(self._notes) < _MOST_NOTES:
                known = listed([f'"{text[:30]}"' for text in list(others)[:10]])
                self._notes[f"Nothing is ever {self.quote(each)}. The texts are {known}."] = None

    def consider(self, expr: Expr) -> None:
        """Look at an expression that has just been lowered."""
        if len(self._notes) >= _MOST_NOTES:
            return
        self._tested += [each for each in _targets(expr) if isinstance(each, syntax.Quoted)]
        if isinstance(expr, Comparison) and expr.sign != "in":
            self._notes.update(dict.fromkeys(self._on_comparison(expr)))
        elif isinstance(expr, Call) and not expr.is_rule:
            self._notes.update(dict.fromkeys(self._on_call(expr)))
        elif isinstance(expr, Dice) and isinstance(expr.die, Faces) and expr.die.high:
            self._notes.update(dict.fromkeys(self._on_sides(expr, expr.die.high)))
        if isinstance(expr, Dice | Group) and expr.modifiers:
            self._notes.update(dict.fromkeys(self._on_term(expr)))

    def _offering(self, lead: str, label: str, part: Part, replacement: str) -> str:
        return Advice(self.context.source.edit(label, part, replacement), lead=lead)

    def _spelling(self, lead: str, part: Part, other: str) -> str:
        """A note that ends by telling how to write the other meaning."""
        return self._offering(f"{lead}, write {other}.", f"Write {other}", part, other)

    def _on_sides(self, term: Dice, sides: Expr) -> Iterator[str]:
        if isinstance(sides, Numeral):
            if sides.value in _SIDES_AS_DIGITS and self._is_one_die(term) and not term.modifiers:
                lead = (
                    f"{self.quote(term)} is one die of {sides.value} sides. For a d6 for each digit"
                )
                yield self._spelling(lead, term, _SIDES_AS_DIGITS[int(sides.value)])
            return
        name = sides.inner if isinstance(sides, syntax.Bracket) else sides
        defined = self.definitions.get(name.name) if isinstance(name, syntax.Name) else None
        if defined and not defined.is_die and isinstance(getattr(defined.value, "die", 0), list):
            lead = (
                f"{self.quote(term)} takes one roll of {defined.name.name} as its number of sides. "
                f"For dice with those faces, write die {self.quote(defined)}."
            )
            yield self._offering(lead, "Make it a die", Part(defined.start, defined.start), "die ")

    def _on_call(self, call: Call) -> Iterator[str]:
        first, last = call.args[0], call.args[-1]
        if call.function == "draw" and isinstance(first, syntax.Name):
            if self._drawn_from.setdefault(first.name, call) is not call:
                yield (
                    f"Each draw is from the whole of {first.name}. To deal from what a hand "
                    f"leaves, write draw(without({first.name}, hand), {self.quote(last)})."
                )
        elif call.function == "repeat":
            if isinstance(last, Numeral) and not self.context.total(first).facts.is_pure:
                lead = f"{self.quote(call)} repeats the number. To repeat the roll"
                yield self._spelling(lead, call, f"repeat({self.quote(last)}, {self.quote(first)})")
            for name in shared_names(call, self.context):
                if name in self.definitions and name in re.findall(r"\w+", self.quote(last)):
                    yield (
                        f"Every round of {self.quote(call)} uses the same {name}. For a new roll "
                        f"each time, make it a rule: {name}() = "
                        f"{self.quote(self.definitions[name].value)}."
                    )

    def _on_group(self, group: Group, modifier: Modifier) -> Iterator[str]:
        [member], written = group.members, self.quote(modifier)
        terms = [x for x in syntax.expressions(member) if isinstance(x, Dice)]
        is_pool = any(self.context.meanings[x].pool for _, x in syntax.addends(member))
        if not modifier.key and modifier.number and is_pool:
            lead = f"{self.quote(group)} counts dice. To test their total"
            test = f"({self.quote(member)}) {modifier.sign} {self.quote(modifier.number)}"
            yield self._spelling(lead, group, test)
        elif modifier.effect in syntax.KEEPS | syntax.DROPS and len(terms) == 1 and not is_pool:
            text, end = self.context.source.text, terms[0].end
            inside = f"({text[member.start : end]}{written}{text[end : member.end]})"
            lead = f"{self.quote(group)} picks from one total. To pick among its dice"
            yield self._spelling(lead, group, inside)

    def _on_comparison(self, expr: Comparison) -> Iterator[str]:
        mirrored = expr.sign.translate(str.maketrans("<>", "><"))
        for dice, sign, other in (
            (expr.left, expr.sign, expr.right),
            (expr.right, mirrored, expr.left),
        ):
            pool = syntax.addends(dice)[-1][1]
            faces, target = self.context.meanings[pool].faces, self.context.total(other)
            if faces and isinstance(target, Const) and splits(faces, (sign, target.value)):
                counting = self._counting(pool, sign, other)
                lead = f"{self.quote(expr)} compares the total. To count dice"
                yield (
                    self._spelling(lead, expr, counting)
                    if pool is dice
                    else f"{lead}, write {counting}."
                )

    def _counting(self, pool: Expr, sign: str, target: Expr) -> str:
        is_simple = isinstance(target, syntax.Name) or self.quote(target).isdigit()
        has_cs = "cs" not in self.context.dialect.effects
        if isinstance(pool, Dice) and is_simple and has_cs and sign != "!=":
            return f"{self.quote(pool)}cs{'=' if sign == '==' else sign}{self.quote(target)}"
        return f"count({self.quote(pool)} {sign} {self.quote(target)})"

    def _on_term(self, term: Dice | Group) -> Iterator[str]:
        is_default = self.context.dialect.name == "default"
        for modifier in term.modifiers:
            self.context.budget.tick()
            if (
                isinstance(term, Group)
                and is_default
                and len(term.members) == len(term.modifiers) == 1
            ):
                yield from self._on_group(term, modifier)
            else:
                yield from self._on_modifier(term, modifier)
            if is_default:
                yield from self._on_dialects(term, modifier)
        if is_default:
            yield from self._on_order(term)

    def _is_one_die(self, term: Dice | Group) -> bool:
        """As written: a parameter that happens to be 1 still stands for a pool."""
        return isinstance(term, Dice) and (not term.count or self.quote(term.count) in ("1", "(1)"))

    def _on_modifier(self, term: Dice | Group, modifier: Modifier) -> Iterator[str]:
        if modifier.number is None:
            return
        before, number = self.quote(Part(term.start, modifier.start)), self.quote(modifier.number)
        written = self.context.source.text[modifier.start : modifier.number.start].lower()
        part = Part(term.start, modifier.end)
        whole = self.quote(part)
        if not modifier.key and (not self._is_one_die(term) or modifier is not term.modifiers[0]):
            comparing = f"{before} {modifier.sign} {number}"
            yield self._spelling(f"{whole} counts dice. To compare the total", part, comparing)
        elif written == "!=":
            lead = f"{whole} explodes on {number}. For 'not equal'"
            yield self._spelling(lead, part, f"{before} != {number}")
        elif written == "x":
            lead = f"{whole} explodes on {number}. To multiply"
            yield self._spelling(lead, part, f"{before}*{number}")

    def _on_dialects(self, term: Dice | Group, modifier: Modifier) -> Iterator[str]:
        """What another table would read differently."""
        written, key = self.quote(modifier), modifier.key
        if modifier.number and modifier.sign in ("<", ">"):
            number = self.quote(modifier.number)
            lead = f"{written} leaves out {number} itself. To include it, as Roll20 does"
            yield self._spelling(lead, modifier, f"{key}{modifier.sign}={number}")
        is_tested = self.context.source.text.startswith(("=", "<", ">"), modifier.end)
        if key in ("r", "rr") and is_tested and written[len(key) :].isdigit():
            lead = (
                f"{written} rerolls on {written[len(key) :]}. Foundry reads that number, before a "
                "test, as the most dice to reroll."
            )
            yield in_dialect("foundry", lead)
        elif key == "r":
            lead = (
                f"{written} rerolls as often as needed (also written rr{written[1:]}). "
                "To reroll once, as Foundry does"
            )
            yield self._spelling(lead, modifier, f"ro{written[1:]}")
        elif key == "k" and modifier.effect == "keep highest" and modifier.number:
            lead = (
                f"{written} keeps the highest {written[1:]} (also written kh{written[1:]}). "
                "To keep the dice that show it, as Avrae does"
            )
            yield self._spelling(lead, modifier, f"k={written[1:]}")
        elif key in ("cs", "cf") and self._is_one_die(term) and not _explodes(term):
            yield Advice(
                Fix("Read it as Roll20 does", {"dialect": "roll20"}),
                lead=f"{written} counts, so the die is worth 1 or 0. To keep its value and only "
                "mark a critical, leave it out or choose the dialect roll20.",
            )

    def _on_order(self, term: Dice | Group) -> Iterator[str]:
        modifiers = term.modifiers
        rerolls, explosions = (
            having(modifiers, syntax.REROLLS),
            having(modifiers, syntax.EXPLOSIONS),
        )
        selections = having(modifiers, syntax.KEEPS | syntax.DROPS)
        if selections and any(m.start > selections[0].start for m in rerolls + explosions):
            in_order = sorted(modifiers[:_MOST_NOTES], key=syntax.rerolls_then_explosions)
            spelling = "".join(map(self.quote, [Part(term.start, term.modifiers_start), *in_order]))
            lead = "keeps or drops dice before it rerolls or explodes them. For Roll20's order"
            yield self._spelling(f"{self.quote(term)} {lead}", term, spelling)
        if rerolls and explosions:
            yield (
                f"{self.quote(term)} applies its modifiers from left to right, and an earlier one "
                "does not touch a new throw. To reroll added dice too, choose the dialect roll20."
            )


def _explodes(term: Dice | Group) -> bool:
    return any(modifier.key.startswith(("!", "x", "e")) for modifier in term.modifiers)


def _targets(expr: Expr) -> list[Expr | None]:
    """What its own tests look for."""
    if isinstance(expr, Dice | Group):
        return [modifier.number for modifier in expr.modifiers]
    if not isinstance(expr, Comparison | syntax.Count):
        return []
    target = expr.right if isinstance(expr, Comparison) else expr.target
    if isinstance(target, syntax.Listed) and not target.is_deck:
        return [face.low for face in target.faces]
    return [target]
