// What keys do in the editor: text, undo and redo, and indentation.

import { byId } from "./dom.js";
import { FRESH, surroundings } from "./draft.js";
import { revealCaret } from "./editor.js";
import { Edits } from "./edits.js";
import { sharedEnds } from "./spans.js";
import { change, draft, onChange } from "./store.js";
import { archive } from "./work.js";

const INDENT = "  ";
const HISTORY = { historyUndo: -1, historyRedo: 1 };

const input = byId("program");
// A state has its `text`. Where one program gave way to another, the two also have the
// settings to go `back` and `forth` to.
const edits = new Edits();

let seen = null;
let replacesAll = false;
let isLeaving = false;

export function startTyping() {
  input.addEventListener("keydown", press);
  input.addEventListener("beforeinput", intercept);
  input.addEventListener("input", ({ inputType, data }) => typed(data === " " ? null : inputType));
  byId("parameters").addEventListener(
    "keydown",
    (event) => event.target.type === "range" && pressUndo(event),
  );
  onChange(followDraft);
}

/** Put text in the place of a stretch, as one edit. */
export function replace(start, end, text, selection = "end") {
  input.setRangeText(text, start, end, selection);
  replacesAll = false;
  typed(null);
  revealCaret();
}

/** Nothing that went with a program carries over to one that is typed in its place. */
function typed(kind) {
  const text = input.value;
  if (!edits.current || text === edits.current.text) return;
  const isNew = draft.program.trim() !== "" && (replacesAll || text.trim() === "");
  const forth = isNew ? fresh() : undefined;
  if (isNew && replacesAll) archive();
  if (isNew) edits.current.back = surroundings(draft);
  edits.record({ text, forth }, isNew ? null : kind);
  change({ ...forth, program: text, sample: null });
}

/** A sweep still belongs to the pinned builds, and a language chosen by hand to its user. */
function fresh() {
  const { sweep, measure, solve, language, dialect } = draft;
  const shared = draft.pinned.length > 0 && { sweep, measure, solve };
  return { ...FRESH, ...shared, ...(draft.isLanguageChosen && { language, dialect }) };
}

/** Sliders, fixes and examples change the text too, and can be undone like typing. */
function followDraft() {
  if (draft.game) return;
  if (draft.program !== edits.current?.text) {
    const isOther = seen && seen.id !== draft.id;
    if (isOther) edits.current.back = surroundings(seen);
    const forth = isOther ? surroundings(draft) : undefined;
    const isSliding = !isOther && document.activeElement.closest(".slider");
    edits.record({ text: draft.program, forth }, isSliding && "slider");
  }
  seen = draft;
}

function travel(direction) {
  const before = input.value;
  const state = edits.step(direction);
  if (!state) return;
  change({ ...(direction < 0 ? state.back : state.forth), program: state.text, sample: null });
  const caret = state.text.length - sharedEnds(before, state.text)[1];
  input.setSelectionRange(caret, caret);
  revealCaret();
}

function intercept(event) {
  const { value, selectionStart: start, selectionEnd: end } = input;
  replacesAll = start === 0 && end === value.length;
  if (event.inputType in HISTORY) {
    event.preventDefault();
    if (document.activeElement === input) travel(HISTORY[event.inputType]);
  } else if (event.inputType === "insertLineBreak") {
    const [indent] = /^[ \t]*/.exec(value.slice(lineStart(start), start));
    if (!indent) return;
    event.preventDefault();
    replace(start, end, `\n${indent}`);
  }
}

function press(event) {
  if (event.defaultPrevented || event.isComposing || event.key === "Shift") return;
  const isTab = event.key === "Tab" && !(event.ctrlKey || event.metaKey || event.altKey);
  if (isTab && !isLeaving && indent(event.shiftKey)) event.preventDefault();
  else pressUndo(event);
  isLeaving = event.key === "Escape";
}

function pressUndo(event) {
  const key = event.key.toLowerCase();
  if (!(event.ctrlKey || event.metaKey) || event.altKey || !["z", "y"].includes(key)) return;
  event.preventDefault();
  travel(key === "y" || event.shiftKey ? 1 : -1);
}

/** Indent the selected lines, or take their indent away. Returns whether anything changed. */
function indent(isBackwards) {
  const { value, selectionStart: start, selectionEnd: end } = input;
  if (start === end && !isBackwards) {
    replace(start, end, INDENT);
    return true;
  }
  const first = lineStart(start);
  const last = `${value}\n`.indexOf("\n", Math.max(end - 1, start));
  const lines = value.slice(first, last);
  const moved = isBackwards ? lines.replace(/^( {1,2}|\t)/gm, "") : lines.replace(/^/gm, INDENT);
  if (moved === lines) return false;
  replace(first, last, moved, start === end ? "end" : "select");
  return true;
}

const lineStart = (place) => input.value.slice(0, place).lastIndexOf("\n") + 1;
