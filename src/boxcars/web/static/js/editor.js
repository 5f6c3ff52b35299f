// The program's editor: a transparent textarea over a coloured copy of its text.
// Replies only ever change the copy, so no keystroke can be lost.

import { newestOnly } from "./api.js";
import { byId, element } from "./dom.js";
import { fromCodePoints, markedLines, sharedEnds, shifted } from "./spans.js";
import { change, draft, onChange } from "./store.js";

const LANGUAGE_NAMES = { notation: "Dice notation", troll: "Troll", anydice: "AnyDice" };

const input = byId("program");
const copy = byId("coloured");
const languageMenu = byId("language");

let text = "";
let tokens = [];
let fault = null;
let paintedLines = [];
let isRepaintDue = false;
let lexed = null;

const highlight = newestOnly("highlight", (reply, request) => {
  if (reply.error || request.program !== text) return;
  tokens = fromCodePoints(text, reply.tokens);
  const detected = request.language === "auto" && text.trim() !== "";
  languageMenu.options[0].text = detected
    ? `${LANGUAGE_NAMES[reply.language]} (detected)`
    : "Detect";
  repaintSoon();
});

export function startEditor() {
  input.addEventListener("input", () => change({ program: input.value, sample: null }));
  languageMenu.addEventListener("change", () => {
    const [language, dialect = "default"] = languageMenu.value.split(":");
    change({ language, dialect });
  });
  onChange(followDraft);
}

/** Underline the cause of an error, if it lies in the text as it stands; or clear the mark. */
export function underline(error) {
  const inPlace = error?.span && error.source === text;
  fault = inPlace ? fromCodePoints(text, [["fault", ...error.span]])[0] : null;
  input.setAttribute("aria-invalid", Boolean(inPlace));
  repaintSoon();
}

export function goToFault() {
  if (!fault) return;
  input.setSelectionRange(fault.start, fault.end);
  input.focus({ preventScroll: true });
  copy.querySelector(".fault")?.scrollIntoView({ block: "center" });
}

function followDraft() {
  const { program, dialect } = draft;
  const language = dialect === "default" ? draft.language : "notation";
  languageMenu.value = dialect === "default" ? language : `notation:${dialect}`;
  if (program !== text) {
    if (input.value !== program) input.value = program;
    tokens = shifted(tokens, text, program);
    text = program;
    underline(null);
  }
  const request = { program, language };
  if (JSON.stringify(request) !== lexed) highlight(request);
  lexed = JSON.stringify(request);
}

function repaintSoon() {
  if (!isRepaintDue) requestAnimationFrame(repaint);
  isRepaintDue = true;
}

/** Replace only the lines that changed: a long program would otherwise slow every key. */
function repaint() {
  isRepaintDue = false;
  const lines = markedLines(text, tokens, fault);
  const keys = lines.map((pieces) => JSON.stringify(pieces));
  const [head, tail] = sharedEnds(paintedLines, keys);
  const rows = [...copy.children];
  for (const stale of rows.slice(head, rows.length - tail)) stale.remove();
  const next = rows[rows.length - tail] ?? null;
  for (const pieces of lines.slice(head, lines.length - tail)) copy.insertBefore(row(pieces), next);
  paintedLines = keys;
}

function row(pieces) {
  const spans = pieces.map(([words, kind]) =>
    kind ? element("span", { class: kind }, words) : words,
  );
  return element("div", {}, spans);
}
