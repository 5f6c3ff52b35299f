"""Plain phrases that change dice: `4d6 drop lowest`, `d20 with advantage`."""

from __future__ import annotations

import re
from itertools import islice, takewhile

from boxcars.advice import Advice
from boxcars.languages.notation.pasted import questions
from boxcars.languages.notation.pasted.number_words import COUNT, FACE, LESS, MORE, number
from boxcars.languages.notation.pasted.paste import DICE, Paste
from boxcars.languages.notation.source import Rewrite
from boxcars.languages.notation.syntax import Part

_STRICTLY = r"(?:below|under|less than|above|over|more than) +"
_GOES_ON = r"(?:at|beats|drop|keep|re-?roll|explod\w+|once|with|and)\b"
_FACES = (
    rf"(?:{_STRICTLY}{FACE}|\d\d?-\d\d?\b"
    rf"|{FACE}(?:\+(?! *[\w(])|\+(?= +{_GOES_ON})"
    rf"| or (?:{MORE}|{LESS})\b|(?:(?:, *| and | or ){FACE})*))"
)
_HIGH, _LOW = "highest|best|top|high", "lowest|worst|bottom|low"
_LEAD = r"(?:,? +and +|, *| +|\A)"
_MODIFIER = (
    rf"{_LEAD}(?:"
    rf"(?P<verb>keep|take|taking|drop|discard)(?:p?ing)? +(?:the +)?(?:(?P<early>{COUNT}) +)?"
    rf"(?P<end>{_HIGH}|{_LOW})\b(?: +(?P<late>{COUNT})(?! +or\b))?(?: +(?:dice|die|rolls?)\b)?"
    rf"|re-?roll(?:ing)? +(?:all +|any +|on +)?(?P<rerolled>{_FACES})(?P<once> +once\b)?"
    rf"|(?P<explode>explod(?:ing|es?)\b)(?: +(?:on +)?(?P<exploded>{_FACES}))?"
    rf"|(?:(?:with|at|w/) +)?(?P<edge>(?:dis)?adv(?:antage)?|dis)\b"
    r")"
)
_KEEPING = 3  # its place among the modifiers
_MOST_MODIFIERS = 200
"""Each searches the text for its dice. Any more stay as they are, and the parser refuses them."""


def join_thousands(paste: Paste) -> None:
    """In brackets a comma parts values, unless no number would start as the next one does."""
    rewrites, depth = [], 0
    for found in paste.outside_texts(r"[][(){}]|(?<![\w.,])[1-9]\d{0,2}(?:,\d{3})+(?!\w|,\d)"):
        depth += (found[0] in "([{") - (found[0] in ")]}")
        if found[0][0].isdigit() and (not depth or ",0" in found[0]):
            rewrites.append((*found.span(), found[0].replace(",", "")))
            if ",0" not in found[0]:
                apart = found[0].replace(",", ", ")
                edit = paste.source.edit(f"Write {apart}", Part(*found.span()), apart)
                lead = f"{found[0]} is read as one number. For separate outputs, write {apart}."
                paste.notes.append(Advice(edit, lead=lead))
    paste.source.rewrite(rewrites)


def read(paste: Paste) -> None:
    source, before = paste.source, paste.source.text
    if modifiers := _modifiers(paste):
        source.rewrite(modifiers)
        source.substitute(r"(?i)\A *roll +", "")
    questions.read(paste)
    paste.has_phrases = source.text != before


def _modifiers(paste: Paste) -> list[Rewrite]:
    """A phrase goes onto the dice before it. Where those could be any of several, it stays."""
    terms = list(paste.outside_texts(rf"(?-i:({DICE}))[a-z0-9!]*"))
    rewrites: list[Rewrite] = []
    keys: dict[re.Match[str], list[tuple[int, str]]] = {}
    reach = {term.end(): term for term in terms}
    for phrase in islice(paste.outside_texts(_MODIFIER), _MOST_MODIFIERS):
        term = _leading_d20(phrase, terms) or reach.get(phrase.start()) or _meant(phrase, terms)
        if term and (key := _key(paste, phrase, term)):
            reach[phrase.end()] = term
            keys.setdefault(term, []).append(key)
            rewrites.append((*phrase.span(), ""))
    for term, found in keys.items():
        found.sort()
        if sum(order == 0 for order, _ in found) > 1:
            return []
        text = paste.source.text[term.start() : term.end()]
        dice = found.pop(0)[1] if found[0][0] == 0 else term[1]
        rest = text[len(term[1]) :] + "".join(key for _, key in found)
        if rest.endswith("!") and re.match("[<>=]", term.string[term.end() :]):
            count, _, sides = re.split("([dD])", term[1], maxsplit=1)
            rest += " " if count in ("", "1") else sides  # or it would explode on that test
        modified = dice.replace("{}", rest) if "{}" in dice else dice + rest
        rewrites.append(_in_its_sum(paste, term, modified, found))
    return rewrites


def _in_its_sum(
    paste: Paste, term: re.Match[str], modified: str, keys: list[tuple[int, str]]
) -> Rewrite:
    """Words after a sum of dice may be meant for them all."""
    addends = re.compile(rf"(?<![-*/^\w])(?<![-*/^] )(?:{DICE} *\+ *)+\Z")
    others = addends.search(term.string, max(term.start() - 200, 0), term.start())
    if not keys:
        return (*term.span(), modified)
    order, key = keys[0]
    count = "".join(takewhile(str.isdigit, term[1])) or "1"
    leaves_no_choice = order == _KEEPING and int(count) <= int(key[2:32])
    if not others:
        if leaves_no_choice and re.search(DICE, term.string[: term.start()]):
            paste.notes.append(f"The words reach only {term[0]}, as {modified}.")
        return (*term.span(), modified)
    pool = others[0] + term[0]
    if order < _KEEPING:
        paste.notes.append(f"The words reach only the last dice of {pool}, as {modified}.")
        return (*term.span(), modified)
    together = f"{{{pool}}}{''.join(key for _, key in keys)}"
    if leaves_no_choice:
        paste.notes.append(f"The words reach all the dice of {pool}, as {together}.")
        return others.start(), term.end(), together
    paste.notes.append(f"The words reach only {term[0]}. For all the dice, write {together}.")
    return (*term.span(), modified)


def _leading_d20(phrase: re.Match[str], terms: list[re.Match[str]]) -> re.Match[str] | None:
    """Advantage after a sum is for its d20, and not for the bonus die that stands last."""
    if not phrase["edge"]:
        return None
    before = (x for x in reversed(terms) if x.end() <= phrase.start())
    d20 = next((x for x in before if x[1].lower() in ("d20", "1d20")), None)
    addends = re.compile(r"(?: *[-+] *[\w@.]+)*")
    return d20 if d20 and addends.fullmatch(phrase.string, d20.end(), phrase.start()) else None


def _meant(phrase: re.Match[str], terms: list[re.Match[str]]) -> re.Match[str] | None:
    between = phrase.string
    after = [
        x
        for x in terms
        if not between[phrase.end() : x.start()].strip() and x.start() >= phrase.end()
    ]
    if phrase["explode"] and after and not re.search(r"[\w)]$", between[: phrase.start()]):
        return after[0]
    statement = re.split(r"(?i)[;\n]|\bvs\b(?!\.? +[ad]c +\d)", between[: phrase.start()])[-1]
    before = [x for x in terms if phrase.start() - len(statement) <= x.start() < phrase.start()]
    if phrase["edge"]:
        before = [x for x in before if x[1].lower() in ("d20", "1d20")] or before
    return before[0] if len(before) == 1 else None


def _key(paste: Paste, phrase: re.Match[str], term: re.Match[str]) -> tuple[int, str] | None:
    """Its modifier, after its place in the order that players mean."""
    if phrase["edge"]:
        die = re.fullmatch(r"1?([dD].*)", term[1])
        return die and (
            0,
            f"2{die[1]}{{}}k{'l' if phrase['edge'].lower().startswith('dis') else 'h'}1",
        )
    if faces := phrase["rerolled"]:
        if not phrase["once"]:
            edit = paste.source.edit("Reroll once", Part(phrase.end(), phrase.end()), " once")
            words = phrase[0].strip(", ")
            lead = f"'{words}' rerolls as often as needed. For one reroll, write '{words} once'."
            paste.notes.append(Advice(edit, lead=lead))
        tests = _tests("ro" if phrase["once"] else "rr", faces)
        return (1, tests) if tests else None
    if phrase["explode"]:
        tests = _tests("!", phrase["exploded"]) if phrase["exploded"] else "!"
        return (2, tests) if tests else None
    verb = "d" if phrase["verb"].lower() in ("drop", "discard") else "k"
    end = "h" if re.fullmatch(_HIGH, phrase["end"].lower()) else "l"
    return _KEEPING, f"{verb}{end}{number(phrase['early'] or phrase['late'] or '1')}"


def _tests(key: str, faces: str) -> str:
    if ends := re.fullmatch(r"(\d+)-(\d+)", faces):
        return "".join(f"{key}{face}" for face in range(int(ends[1]), int(ends[2]) + 1))
    is_more, is_less = (re.search(x, faces.lower()) for x in (rf"\+|{MORE}", LESS))
    sign = ">=" if is_more else "<=" if is_less else ""
    sign = sign[0] if re.match(_STRICTLY, faces.lower()) else sign
    return "".join(f"{key}{sign}{number(face)}" for face in re.findall(FACE, faces.lower()))
