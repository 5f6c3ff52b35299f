// A refusal: what went wrong, what to try, and a button where the page can try it.

import { button, byId, element, fill } from "./dom.js";
import { underline } from "./editor.js";
import { addParameter } from "./parameters.js";
import { change, draft } from "./store.js";

const SAMPLES = 100_000;

/** Show an error, or clear the last one. */
export function showProblem(error) {
  underline(error);
  byId("problem").hidden = !error;
  if (!error) return;
  fill(
    byId("problem"),
    element("p", { class: "message" }, withCode(error.message), place(error)),
    error.hint && element("p", {}, withCode(error.hint)),
    error.missing && remedy(`Make ${error.missing} a slider`, () => addParameter(error.missing)),
    error.can_simulate && remedy("Simulate instead", simulate),
  );
}

/** Text in which `backticks` mark what to type. */
export function withCode(text) {
  return text.split("`").map((part, index) => (index % 2 ? element("code", {}, part) : part));
}

function place({ line, source }) {
  if (!line || draft.game) return null;
  if (source !== draft.program) return element("small", {}, " in a pinned build");
  return source.includes("\n") && element("small", {}, ` line ${line}`);
}

function remedy(label, onclick) {
  return button({ class: "primary", onclick }, label);
}

function simulate() {
  // The seed is chosen here so that every view, download and link shows the same sample.
  const seed = Math.floor(Math.random() * 2 ** 31);
  change({ sample: { mode: "simulate", times: SAMPLES, seed } });
}
