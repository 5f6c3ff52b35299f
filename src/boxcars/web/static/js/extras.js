// Whatever reaches the engine and has no control of its own is shown, and can be taken away.

import { isMapping, parameterAt, valueAt } from "./calculators.js";
import { byId, element, fill, removeButton } from "./dom.js";
import { without } from "./draft.js";
import { hasSlider } from "./fields.js";
import { offerRestoring } from "./removals.js";
import { change, draft, onChange } from "./store.js";

let shown = null;

export function startExtras() {
  onChange(() => {
    const extras = [...sampling(), ...entries("rest"), ...entries("params"), ...entries("sweep")];
    const key = JSON.stringify(extras);
    if (key !== shown) fill(byId("extras"), extras.map(chip));
    shown = key;
  });
}

function sampling() {
  const { sample } = draft;
  if (!sample) return [];
  const words = `Simulating${sample.times ? ` ${sample.times.toLocaleString("en")} rolls` : ""}`;
  return [{ words, sample, removed: () => ({ sample: null }), restored: () => ({ sample }) }];
}

function entries(part) {
  return Object.entries(draft[part])
    .filter(([name]) => !hasControl(part, name))
    .map(([name, value]) => ({
      words: `${name.replaceAll("_", " ")}: ${JSON.stringify(value).replace(/["[\]]/g, "")}`,
      removed: () => ({ [part]: without(draft[part], name) }),
      restored: () => ({ [part]: { ...draft[part], [name]: value } }),
    }));
}

function hasControl(part, name) {
  if (part === "rest" || !draft.game) return part !== "rest";
  const parameter = parameterAt(draft.game, name);
  if (!parameter || part === "params") return Boolean(parameter) && !name.includes(".");
  const entry = /^.*\.\d+(?=\.)/.exec(name)?.[0] ?? "";
  return hasSlider(parameter) && isMapping(valueAt(draft.params, entry));
}

function chip({ words, removed, restored }) {
  const remove = () => {
    change(removed());
    offerRestoring(`Removed “${words}”.`, restored);
  };
  return element("li", {}, element("span", {}, words), removeButton(`Remove ${words}`, remove));
}
