"""What an answer shows, and in what order."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from boxcars.advice import COMMAND, Advice, FrontEnd, Set, worded
from boxcars.core import words
from boxcars.report import odds_tables, phrases
from boxcars.report.answer import Answer, Roll
from boxcars.report.blocks import Block, Paragraph, Section, Steps, Table, Verbatim
from boxcars.report.caveats import caveats
from boxcars.report.errors import corrected
from boxcars.report.phrases import Named
from boxcars.report.rows import share_a_scale
from boxcars.report.style import shortened
from boxcars.report.summary_tables import builds_compared, in_brief, yes_no

_MOST_SIDE_BY_SIDE = 8
_MOST_IN_FULL = 200
_MOST_READINGS = 8
_LONGEST_ASIDE = 2000


def blocks(
    answer: Answer, view: str = "exactly", fractions: bool = False, front_end: FrontEnd = COMMAND
) -> list[Section]:
    """The whole answer: its opening, its tables, its notes and its working."""
    notes: Section = [Paragraph(note, "note") for note in answer.notes]
    notes += [
        Paragraph(f"{fix.label}: {text}", "aside")
        for fix, text in corrected(answer.fixes)
        if not any(text in note for note in answer.notes)
    ]
    working: Section = [Steps(answer.working)] if answer.working else []
    more = [section for exhibit in answer.exhibits for section in exhibit.sections()]
    if answer.rolls:
        sections = [_rolls(answer.rolls), *more, notes, working]
    elif _is_one_chance(answer):
        line = Paragraph(yes_no(answer.outputs[0], fractions), "lead")
        sections = [[line, *_dialect(answer), *caveats(answer), *notes], *more, working]
    else:
        *tables, last = body(answer, view, fractions) + more or [[]]
        if last and not isinstance(last[-1], Paragraph):
            tables, last = [*tables, last], []
        sections = [[*_opening(answer)], *tables, [*last, *caveats(answer), *notes], working]
    return [[in_words_of(front_end, block) for block in section] for section in sections if section]


def in_words_of(front_end: FrontEnd, block: Block) -> Block:
    """The block, with any advice in it worded for that front end."""
    if isinstance(block, Paragraph):
        return Paragraph(worded(block.text, front_end), block.role)
    return block


def body(answer: Answer, view: str = "exactly", fractions: bool = False) -> list[Section]:
    """The tables of an answer about odds or a sweep."""
    if answer.sweep:
        from boxcars.report.sweep_tables import sweep_sections

        return sweep_sections(answer.sweep, answer.solutions, view)
    if any(result.label == answer.main_output for result in answer.outputs):
        sections = _calculator(answer, view, fractions)
    else:
        sections = _outputs(
            phrases.named(answer.outputs), view, fractions, answer.main_output is None
        )
    return [section for section in sections if section]


def _is_one_chance(answer: Answer) -> bool:
    is_program = answer.main_output is None and not answer.sweep
    return is_program and len(answer.outputs) == 1 and answer.outputs[0].yes_no


def _opening(answer: Answer) -> Iterator[Block]:
    if answer.summary:
        yield Paragraph(answer.summary, "lead")
    if answer.language == "notation" and len(answer.outputs) <= _MOST_READINGS:
        for name, result in phrases.named(answer.outputs):
            if result.reading and result.reading != result.label:
                lead = "Read as" if len(answer.outputs) == 1 else f"{name} is read as"
                yield Paragraph(f"{lead}: {phrases.brief(result.reading, 400)}", "aside")
    yield from _dialect(answer)
    if settings := phrases.settings(answer._brief_settings, answer._captions):
        yield Paragraph(f"Settings: {shortened(settings, _LONGEST_ASIDE)}", "aside")


def _dialect(answer: Answer) -> Iterator[Block]:
    if answer.language == "anydice":
        yield Paragraph("Language: AnyDice", "aside")
    if answer.dialect not in (None, "default"):
        yield Paragraph(f"Dialect: {answer.dialect}", "aside")


def _outputs(named: Named, view: str, fractions: bool, may_share: bool = True) -> list[Section]:
    """Outputs in full, side by side if they `may_share` a table and that reads well."""
    if view == "summary":
        return in_brief(named, fractions)
    if view == "transposed":
        names, results = [name for name, _ in named], [result for _, result in named]
        return odds_tables.transposed(results, names, fractions)
    if len(named) > _MOST_IN_FULL:
        advice = Advice(
            Set("pick one with {}", "outputs"),
            Set("use {}", "csv"),
            lead="There are too many outputs for a table each.",
        )
        return [*in_brief(named, fractions), [Paragraph(advice, "aside")]]
    sections: list[Section] = []
    empty = [name for name, result in named if not result.odds and not result.yes_no]
    for name, result in named:
        if result.sides:
            from boxcars.report.grids import grid

            sections.append(
                [Paragraph(name, "heading")] * (len(named) > 1) + grid(result, fractions)
            )
    amounts = [(name, x) for name, x in named if x.odds and not (x.yes_no or x.sides)]
    tables = -(-len(amounts) // _MOST_SIDE_BY_SIDE)
    for i in range(tables):
        group = amounts[i * len(amounts) // tables : (i + 1) * len(amounts) // tables]
        sections += _group(group, view, fractions, may_share, is_titled=len(named) > 1)
    if empty and len(named) > 1:
        sections.append([Paragraph(f"No result: {words.listed(empty)}.")])
    chances = in_brief([pair for pair in named if pair[1].yes_no], fractions)
    return chances + sections if named and named[0][1].yes_no else sections + chances


def _group(
    named: Named, view: str, fractions: bool, may_share: bool, *, is_titled: bool
) -> list[Section]:
    names, results = [name for name, _ in named], [result for _, result in named]
    rolls = [result.odds for result in results]
    if may_share and len(rolls) > 1 and not rolls[0].samples and share_a_scale(rolls):
        return odds_tables.side_by_side(results, names, view, fractions)
    sections = []
    for name, result in named:
        table, rest = odds_tables.alone(result, view, fractions)
        sections += [[Paragraph(name, "heading"), *table] if is_titled else table, rest]
    return sections


def _calculator(answer: Answer, view: str, fractions: bool) -> list[Section]:
    """The main output in full, and the others in brief."""
    main = answer.main_output or ""
    labels = list(dict.fromkeys([main, *(result.label for result in answer.outputs)]))
    results = sorted(answer.outputs, key=lambda result: labels.index(result.label))
    if view == "summary":
        return in_brief(phrases.named(results), fractions)
    amounts = [result for result in results if not result.yes_no and result.odds]
    shown = phrases.named([result for result in amounts if result.label == amounts[0].label])
    has_builds = len({result.build for result in results}) > 1
    if view == "exactly" and (has_builds or results[0].yes_no):
        shown = []
    if view == "transposed":
        sections = _outputs(shown, view, fractions)
    else:
        sections = _group(shown, view, fractions, may_share=True, is_titled=True)
    if has_builds:
        return [[builds_compared(results, main)], *sections]
    others = [result for result in results if all(result is not one for _, one in shown)]
    sections += in_brief(phrases.named(others), fractions)
    if any(not result.yes_no and result.odds for result in others):
        sections.append(
            [Paragraph(Advice(Set("To see one in full, name it with {}.", "outputs")), "aside")]
        )
    return sections


def _rolls(rolls: Sequence[Roll]) -> Section:
    names = [phrases.brief(roll.build or roll.label) for roll in rolls]
    is_titled = len(set(names)) > 1
    if any("\n" in roll.text for roll in rolls):
        titles = [f"{name}\n" if is_titled else "" for name in names]
        texts = [title + roll.text.rstrip("\n") for title, roll in zip(titles, rolls, strict=True)]
        return [Verbatim("\n\n".join(texts))]
    rows = [
        [name] * is_titled
        + [roll.text, "" if roll.detail == roll.text else shortened(roll.detail, _LONGEST_ASIDE)]
        for name, roll in zip(names, rolls, strict=True)
    ]
    value = ">" if all(isinstance(roll.value, int) for roll in rolls) else "<"
    return [Table((), rows, "<" * is_titled + value + "<")]
