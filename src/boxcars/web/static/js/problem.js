// A refusal: what went wrong, what to try, and a button where the page can try it.

import { button, byId, element, fill, withCode } from "./dom.js";
import { buildNames, isSwept, newSeed, toDraft, toRecord, toRequest } from "./draft.js";
import { goToFault, underline } from "./editor.js";
import { addParameters } from "./parameters.js";
import { change, draft, reshape } from "./store.js";

const SAMPLES = 100_000;
const FEWEST_SAMPLES = 100;
const MOST_NAMED = 3;

const box = byId("problem");
const home = box.nextElementSibling;

/** Show an error, beside its field if it has one; or clear the last one. */
export function showProblem(error) {
  underline(error);
  box.hidden = !error;
  const own = error && inHand(error);
  standBy(own?.field ? fieldAt(own.field) : null);
  if (!error) return fill(box);
  fill(
    box,
    element("p", { class: "message" }, withCode((own || error).message), place(error)),
    error.hint && element("p", {}, withCode(error.hint)),
    error.is_passing && element("p", {}, "Trying again…"),
    fixButtons(error.fixes, "primary"),
    own && !draft.game && sliders(Object.keys(error.missing ?? {})),
    simulation(error),
  );
  if (box.previousElementSibling?.contains(document.activeElement)) revealProblem();
}

export function revealProblem() {
  box.scrollIntoView({ block: "nearest" });
}

/** A fix holds whole fields of the question, so it is good only until that changes. */
export function fixButtons(fixes = [], style = "") {
  const asked = () => JSON.stringify(toRequest(draft).question);
  const offeredFor = asked();
  const apply = (fields) => {
    if (asked() !== offeredFor) return;
    const record = toRecord(draft);
    reshape(toDraft({ ...record, question: { ...record.question, ...fields } }));
    if (!draft.game) byId("program").focus({ preventScroll: true });
  };
  return fixes.map((fix) => button({ class: style, onclick: () => apply(fix.change) }, fix.label));
}

/** The error without the name of its build, if that is the one being edited. */
function inHand(error) {
  if (draft.pinned.length === 0 || error.source === draft.program) return error;
  const [build, message] = error.in_build ?? [];
  return build === buildNames(draft).at(-1) && { ...error, message };
}

const fieldAt = (path) => byId("form").querySelector(`[data-path="${CSS.escape(path)}"]`);

function standBy(field) {
  for (const input of byId("form").querySelectorAll("[aria-invalid]")) {
    for (const name of ["aria-invalid", "aria-describedby"]) input.removeAttribute(name);
  }
  for (const input of field?.querySelectorAll("input, select") ?? []) {
    input.setAttribute("aria-invalid", true);
    input.setAttribute("aria-describedby", box.id);
  }
  field?.closest("details")?.setAttribute("open", "");
  if (field) (field.closest(".flags") ?? field).after(box);
  else if (box.nextElementSibling !== home) home.before(box);
}

function place({ line, source }) {
  if (!line || draft.game) return null;
  if (source !== draft.program)
    return draft.pinned.length > 0 && element("small", {}, " in a pinned build");
  return source.includes("\n") && button({ class: "place", onclick: goToFault }, `line ${line}`);
}

function remedy(label, onclick) {
  return button({ class: "primary", onclick }, label);
}

function sliders(names) {
  const listed =
    names.length > MOST_NAMED ? `all ${names.length}` : new Intl.ListFormat("en").format(names);
  const label = `Make ${listed} ${names.length > 1 ? "sliders" : "a slider"}`;
  return names.length > 0 && remedy(label, () => addParameters(names));
}

/** Where exact odds are refused, offer a sample; where a sample is, offer a smaller one. */
function simulation({ kind, can_simulate, is_passing }) {
  if (isSwept(draft) || is_passing) return null;
  if (!draft.sample) return can_simulate && remedy("Simulate instead", () => simulate(SAMPLES));
  const fewer = Math.floor(Math.min(draft.sample.times ?? SAMPLES, SAMPLES) / 10);
  const label = `Simulate ${fewer.toLocaleString("en")} rolls`;
  return kind === "limit" && fewer >= FEWEST_SAMPLES && remedy(label, () => simulate(fewer));
}

function simulate(times) {
  change({ sample: { mode: "simulate", times, seed: newSeed() }, measure: "" });
}
