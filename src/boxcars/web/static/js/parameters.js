// A slider for each parameter of the program.

import { byId, fill } from "./dom.js";
import { without } from "./draft.js";
import { scaleAround, slider, toNumber } from "./slider.js";
import { change, draft, onChange, onOpen } from "./store.js";

const FIRST_GUESS = 3;

let sliders = new Map();
let used = {};
let language = null;

export function startParameters() {
  onOpen(() => {
    used = {};
    sliders = new Map();
    fill(byId("parameters"));
  });
  onChange(render);
}

/** Take the parameters that an answer used, and forget values that the program no longer wants. */
export function followAnswer(reply) {
  if (draft.game || !reply.parameters) return;
  ({ parameters: used, language } = reply);
  const isWanted = ([name]) => Object.hasOwn(used, name) || Object.hasOwn(draft.sweep, name);
  const wanted = Object.entries(draft.params).filter(isWanted);
  if (wanted.length < Object.keys(draft.params).length)
    change({ params: Object.fromEntries(wanted) });
  else render();
}

export function addParameter(name) {
  change({ params: { ...draft.params, [name]: FIRST_GUESS } });
}

function render() {
  const names = draft.game ? [] : Object.keys({ ...used, ...draft.params, ...draft.sweep });
  if (names.length !== sliders.size || names.some((name) => !sliders.has(name))) {
    sliders = new Map(names.map((name) => [name, sliders.get(name) ?? newSlider(name)]));
    fill(
      byId("parameters"),
      Array.from(sliders.values(), ({ node }) => node),
    );
  }
  for (const [name, { show }] of sliders) show(currentValue(name));
}

function newSlider(name) {
  const scale = scaleAround(toNumber(currentValue(name)));
  return slider({ label: name, name, scale, set: (value) => set(name, value) });
}

function currentValue(name) {
  return draft.params[name] ?? writtenDefault(name)?.number ?? used[name];
}

/** Where the program says `N = 4`, the slider edits that number, so the two cannot disagree. */
function set(name, value) {
  if (!Number.isFinite(toNumber(value))) return;
  const written = value.endsWith("%") ? null : writtenDefault(name);
  if (written) {
    const program = written.before + value + written.after;
    change({ program, params: without(draft.params, name) });
  } else {
    change({ params: { ...draft.params, [name]: value } });
  }
}

function writtenDefault(name) {
  if (language !== "notation" || !/^\w+$/.test(name)) return null;
  const definition = new RegExp(
    `^((?:[^#"\\n]*;)?\\s*${name} *= *)(-?[\\d./]+)(?= *([;#]|$))`,
    "m",
  );
  const found = definition.exec(draft.program);
  if (!found) return null;
  const start = found.index + found[1].length;
  const after = draft.program.slice(start + found[2].length);
  return { before: draft.program.slice(0, start), number: found[2], after };
}
