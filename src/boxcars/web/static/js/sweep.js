// What a sweep measures, and the chance that it should solve for.

import { byId, element, fill, showUnlessTyping } from "./dom.js";
import { canSolve, isSwept } from "./draft.js";
import { change, draft, onChange } from "./store.js";

const FIELDS = ["measure", "solve"];

export function startSweep() {
  for (const name of FIELDS) {
    byId(name).addEventListener("input", ({ target }) => change({ [name]: target.value.trim() }));
  }
  onChange(() => {
    byId("sweep").hidden = !isSwept(draft);
    byId("solve").parentElement.hidden = !canSolve(draft);
    for (const name of FIELDS) showUnlessTyping(byId(name), draft[name]);
  });
}

export function suggestMeasures(labels) {
  fill(
    byId("measures"),
    labels.map((value) => element("option", { value })),
  );
}
