// Offers the rest of the word that is being typed, with a line of help.

import { get } from "./api.js";
import { codeOf } from "./definitions.js";
import { byId, element, fill } from "./dom.js";
import { caretBox, languageOfText } from "./editor.js";
import { replace } from "./typing.js";

const MOST_OFFERED = 6;
const MARGIN = 8;
const WORD = /(?<![\w@.])[A-Za-z_]\w+$/;
const MODIFIER = /(?<![A-Za-z_]{2})d(?:\d+|[F%])(?:[a-z!]+[<>=]*\d+)*([a-z!]+)$/;
const NAMES = /\b[A-Za-z_]\w+/g;

const input = byId("program");
const list = byId("completions");

let vocabulary = {};
let offer = null;

export async function startCompletion() {
  input.addEventListener("input", ({ inputType }) =>
    show(inputType === "insertText" ? suggestions() : null),
  );
  input.addEventListener("keydown", press, { capture: true }); // it has the first say on Tab
  for (const name of ["blur", "pointerdown"]) input.addEventListener(name, () => show(null));
  addEventListener("scroll", () => offer && place(), true);
  vocabulary = await get("internal/vocabulary.json");
}

function suggestions() {
  const { value, selectionEnd: end } = input;
  const language = languageOfText();
  const code = codeOf(value, language);
  const before = code.slice(Math.max(end - 80, 0), end);
  if (/\w/.test(code[end] ?? "")) return null;
  const modifier = language === "notation" && MODIFIER.exec(before)?.[1];
  const typed = modifier || WORD.exec(before)?.[0];
  if (!typed) return null;
  const start = end - typed.length;
  const known = modifier ? (vocabulary.modifiers ?? []) : words(language, code, start, end);
  const entries = known.filter(({ word }) => word.startsWith(typed));
  const isWorthIt = entries.some(({ word, insert }) => word !== typed || insert.endsWith("("));
  return isWorthIt ? { start, end, entries: entries.slice(0, MOST_OFFERED), chosen: 0 } : null;
}

/** The program's own names, then its language's words. */
function words(language, code, start, end) {
  const builtIn = vocabulary[language] ?? [];
  const elsewhere = `${code.slice(0, start)} ${code.slice(end)}`;
  const own = [...new Set(elsewhere.match(NAMES))]
    .filter((word) => !/^[A-Z]?d[\dF]/.test(word) && !builtIn.some((each) => each.word === word))
    .map((word) => ({ word, insert: word, help: "a name in your program" }));
  // A short program is not yet known to be AnyDice, which must say `output` or `function` first.
  const openers = (vocabulary.anydice ?? []).filter(({ word }) =>
    /^(output|function|loop)$/.test(word),
  );
  const isStart = language !== "anydice" && code.slice(0, start).trim() === "";
  return [...own, ...builtIn, ...(isStart && language !== "troll" ? openers : [])];
}

function show(next) {
  offer = next;
  list.hidden = !offer;
  if (!offer) return input.removeAttribute("aria-activedescendant");
  fill(list, offer.entries.map(option));
  input.setAttribute("aria-activedescendant", `completion-${offer.chosen}`);
  place();
}

function option({ word, help, example }, index) {
  const onmousedown = (event) => {
    event.preventDefault(); // the editor keeps the focus
    accept(index);
  };
  const isChosen = index === offer.chosen;
  return element(
    "li",
    { id: `completion-${index}`, role: "option", "aria-selected": String(isChosen), onmousedown },
    element("code", {}, word),
    element("small", {}, help),
    isChosen && example && element("samp", {}, example),
  );
}

function place() {
  const { left, bottom } = caretBox(offer.start);
  const most = document.documentElement.clientWidth - list.offsetWidth - MARGIN;
  list.style.translate = `${Math.max(Math.min(left, most), MARGIN)}px ${bottom + MARGIN / 2}px`;
}

function accept(index) {
  const { start, end, entries } = offer;
  show(null);
  replace(start, end, entries[index].insert);
}

/** Enter starts a new line, unless an offer was picked with the arrow keys. */
function press(event) {
  if (!offer || event.isComposing || event.key === "Shift") return;
  const { entries, chosen, isPicked } = offer;
  const step = { ArrowDown: 1, ArrowUp: entries.length - 1 }[event.key];
  if (step !== undefined)
    show({ ...offer, chosen: (chosen + step) % entries.length, isPicked: true });
  else if ((event.key === "Tab" && !event.shiftKey) || (event.key === "Enter" && isPicked))
    accept(chosen);
  else return show(null);
  event.preventDefault();
}
