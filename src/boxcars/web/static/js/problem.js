// A refusal: what went wrong, what to try, and a button where the page can try it.

import { button, byId, element, fill } from "./dom.js";
import { isSwept } from "./draft.js";
import { goToFault, underline } from "./editor.js";
import { addParameter } from "./parameters.js";
import { change, draft } from "./store.js";

const SAMPLES = 100_000;
const FEWEST_SAMPLES = 100;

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
    simulation(error),
  );
}

/** Text in which `backticks` mark what to type. */
export function withCode(text) {
  return text.split("`").map((part, index) => (index % 2 ? element("code", {}, part) : part));
}

function place({ line, source }) {
  if (!line || draft.game) return null;
  if (source !== draft.program) return element("small", {}, " in a pinned build");
  return source.includes("\n") && button({ class: "place", onclick: goToFault }, `line ${line}`);
}

function remedy(label, onclick) {
  return button({ class: "primary", onclick }, label);
}

/** Where exact odds are refused, offer a sample; where a sample is, offer a smaller one. */
function simulation({ kind, can_simulate }) {
  if (isSwept(draft)) return null;
  if (!draft.sample) return can_simulate && remedy("Simulate instead", () => simulate(SAMPLES));
  const fewer = Math.floor(Math.min(draft.sample.times ?? SAMPLES, SAMPLES) / 10);
  const label = `Simulate ${fewer.toLocaleString("en")} rolls`;
  return kind === "limit" && fewer >= FEWEST_SAMPLES && remedy(label, () => simulate(fewer));
}

function simulate(times) {
  // The seed is chosen here so that every view, download and link shows the same sample.
  const seed = Math.floor(Math.random() * 2 ** 31);
  change({ sample: { mode: "simulate", times, seed } });
}
