// The boxes that narrow a question: what a sweep measures, the chance that it should solve for,
// and a position in a game of rerolls.

import { byId, element, fill, showUnlessTyping } from "./dom.js";
import { canAdvise, canSolve, isMeasured } from "./draft.js";
import { change, draft, onChange } from "./store.js";

const FIELDS = ["measure", "solve", "showing", "rerollsLeft"];
const STATISTICS = ["mean", "spread", "median"];

export function startSweep() {
  byId("rerollsLeft").addEventListener("input", ({ target }) => {
    target.value = target.value.replace(/\D/g, "");
  });
  for (const name of FIELDS) {
    byId(name).addEventListener("input", ({ target }) => change({ [name]: target.value.trim() }));
  }
  onChange(() => {
    byId("sweep").hidden = !isMeasured(draft);
    byId("solve").parentElement.hidden = !canSolve(draft);
    byId("position").hidden = !canAdvise(draft);
    for (const name of FIELDS) showUnlessTyping(byId(name), draft[name]);
  });
}

export function suggestMeasures(labels) {
  fill(
    byId("measures"),
    [...STATISTICS, ...labels].map((value) => element("option", { value })),
  );
}
