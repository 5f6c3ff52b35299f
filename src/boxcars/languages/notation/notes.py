"""Notes on text that could have meant something else, with the spelling of that meaning."""

from __future__ import annotations

from collections.abc import Iterator

from boxcars.languages.notation import syntax
from boxcars.languages.notation.context import Context
from boxcars.languages.notation.faces import splits
from boxcars.languages.notation.syntax import Comparison, Dice, Expr, Group, Modifier, Part, having
from boxcars.tree.nodes import Const

_MOST_NOTES = 20


class Notes:
    def __init__(self, context: Context) -> None:
        self.context, self.quote = context, context.source.quote
        self._notes: dict[str, None] = {}

    def all(self) -> tuple[str, ...]:
        return tuple(self._notes)[:_MOST_NOTES]

    def ignored(self, text: Part) -> None:
        self._notes[
            f"The text {self.quote(text)!r} was ignored as a comment. "
            "A modifier must touch its dice, as in 4d6kh3."
        ] = None

    def consider(self, expr: Expr) -> None:
        """Look at an expression that has just been lowered."""
        if len(self._notes) >= _MOST_NOTES:
            return
        if isinstance(expr, Comparison):
            self._notes.update(dict.fromkeys(self._on_comparison(expr)))
        elif isinstance(expr, Dice | Group) and expr.modifiers:
            self._notes.update(dict.fromkeys(self._on_term(expr)))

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
                yield f"{self.quote(expr)} compares the total. To count dice, write {counting}."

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
        whole = self.quote(Part(term.start, modifier.end))
        if not modifier.key and (not self._is_one_die(term) or modifier is not term.modifiers[0]):
            comparing = f"{before} {modifier.sign} {number}"
            yield f"{whole} counts dice. To compare the total, write {comparing}."
        elif written == "!=":
            yield f"{whole} explodes on {number}. For 'not equal', write {before} != {number}."
        elif written == "x":
            yield f"{whole} explodes on {number}. To multiply, write {before}*{number}."

    def _on_dialects(self, term: Dice | Group, modifier: Modifier) -> Iterator[str]:
        """What another table would read differently."""
        written, key = self.quote(modifier), modifier.key
        if modifier.number and modifier.sign in ("<", ">"):
            number = self.quote(modifier.number)
            yield (
                f"{written} leaves out {number} itself. To include it, as Roll20 does, "
                f"write {key}{modifier.sign}={number}."
            )
        if key == "r":
            yield (
                f"{written} rerolls as often as needed (also written rr{written[1:]}). "
                f"To reroll once, as Foundry does, write ro{written[1:]}."
            )
        elif key == "k" and modifier.effect == "keep highest" and modifier.number:
            yield (
                f"{written} keeps the highest {written[1:]} (also written kh{written[1:]}). "
                f"To keep the dice that show it, as Avrae does, write k={written[1:]}."
            )
        elif key in ("cs", "cf") and self._is_one_die(term) and not _explodes(term):
            yield (
                f"{written} counts, so the die is worth 1 or 0. To keep its value and only mark "
                "a critical, leave it out or choose the dialect roll20."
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
            yield (
                f"{self.quote(term)} keeps or drops dice before it rerolls or explodes them. "
                f"For Roll20's order, write {spelling}."
            )
        if rerolls and explosions:
            yield (
                f"{self.quote(term)} applies its modifiers from left to right, and an earlier one "
                "does not touch a new throw. To reroll added dice too, choose the dialect roll20."
            )


def _explodes(term: Dice | Group) -> bool:
    return any(modifier.key.startswith(("!", "x", "e")) for modifier in term.modifiers)
