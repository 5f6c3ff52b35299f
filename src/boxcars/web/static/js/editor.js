// The program's editor: a transparent textarea over a coloured copy of its text.
// Replies only ever change the copy, so no keystroke can be lost.

import { newestOnly } from "./api.js";
import { codeOf } from "./definitions.js";
import { byId, element } from "./dom.js";
import { LANGUAGE_NAMES } from "./names.js";
import { fromCodePoints, markedLines, sharedEnds, shifted } from "./spans.js";
import { change, draft, onChange, onOpen } from "./store.js";

const FEW_LINES = 12;
const NARROW_LINE = 48;

const input = byId("program");
const copy = byId("coloured");
const languageMenu = byId("language");

let text = "";
let tokens = [];
let fault = null;
let paintedLines = [];
let isRepaintDue = false;
let lexed = null;
let detected = { language: "notation", dialect: null };

const highlight = newestOnly("highlight", (reply, request) => {
  if (reply.error || request.program !== text) return;
  tokens = fromCodePoints(text, reply.tokens);
  detected = { ...detected, language: reply.language };
  nameLanguage();
  repaintSoon();
});

export function startEditor() {
  languageMenu.addEventListener("change", () => {
    const [language, dialect = "default"] = languageMenu.value.split(":");
    change({ language, dialect, isLanguageChosen: language !== "auto" });
  });
  onOpen(() => {
    showDialect(null);
    // Not while typing, when the page would shift.
    const isWide = codeOf(draft.program, "notation")
      .split("\n")
      .some((line) => line.trimEnd().length > NARROW_LINE);
    document.body.classList.toggle("wide-program", isWide);
  });
  onChange(followDraft);
}

export const languageOfText = () => detected.language;

/** Only an answer tells which dialect was detected. */
export function showDialect(dialect) {
  detected = { ...detected, dialect };
  nameLanguage();
}

function nameLanguage() {
  const { language, dialect } = detected;
  const name = (language === "notation" && LANGUAGE_NAMES[dialect]) || LANGUAGE_NAMES[language];
  const isDetected = languageMenu.value === "auto" && text.trim() !== "";
  languageMenu.options[0].text = isDetected ? `${name} (detected)` : "Detect";
}

/** Where on the screen a character of the text is. */
export function caretBox(place) {
  const lines = text.slice(0, place).split("\n");
  repaint();
  const row = copy.children[lines.length - 1];
  const walker = document.createTreeWalker(row, NodeFilter.SHOW_TEXT);
  let offset = lines.at(-1).length;
  for (let node = walker.nextNode(); node; node = walker.nextNode()) {
    if (offset < node.length) {
      const range = new Range();
      range.setStart(node, offset);
      range.setEnd(node, offset + 1);
      return range.getBoundingClientRect();
    }
    offset -= node.length;
  }
  return row.getBoundingClientRect();
}

/** The browser follows the caret only through edits of its own. */
export function revealCaret() {
  repaint();
  const line = text.slice(0, input.selectionEnd).split("\n").length - 1;
  copy.children[line].scrollIntoView({ block: "nearest" });
}

/** Underline the cause of an error, if it lies in the text as it stands; or clear the mark. */
export function underline(error) {
  const inPlace = error?.span && error.source === text;
  fault = inPlace ? fromCodePoints(text, [["fault", ...error.span]])[0] : null;
  input.setAttribute("aria-invalid", Boolean(inPlace));
  copy.classList.toggle("faulty", Boolean(inPlace));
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
  nameLanguage();
  const request = { program, language };
  if (!draft.game && JSON.stringify(request) !== lexed) highlight(request);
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
  document.body.classList.toggle("long-program", lines.length > FEW_LINES);
}

function row(pieces) {
  const spans = pieces.map(([words, kind]) =>
    kind ? element("span", { class: kind }, words) : words,
  );
  return element("div", {}, spans);
}
