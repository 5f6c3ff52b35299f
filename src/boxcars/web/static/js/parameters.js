// A slider for each parameter of the program.

import { byId, fill } from "./dom.js";
import { without } from "./draft.js";
import { scaleAround, slider, toNumber } from "./slider.js";
import { change, draft, onChange, onOpen } from "./store.js";

const FIRST_GUESS = 3;

let sliders = new Map();
let used = {};
let language = null;
let program = "";

export function startParameters() {
  onOpen(() => {
    program = draft.program;
    used = {};
    sliders = new Map();
    fill(byId("parameters"));
  });
  onChange(yieldToDefinitions);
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
  return draft.params[name] ?? writtenNumber(name)?.value ?? used[name];
}

/** Where the program says `N = 4`, the slider edits that number, so the two cannot disagree. */
function set(name, value) {
  const written = value.endsWith("%") ? null : writtenNumber(name);
  if (!Number.isFinite(toNumber(value))) {
    if (value === "") change({ params: without(draft.params, name) });
  } else if (written) {
    change({
      program: written.before + value + written.after,
      params: without(draft.params, name),
    });
  } else {
    change({ params: { ...draft.params, [name]: value } });
  }
}

/** A parameter overrides a definition, but not one that has just been typed. */
function yieldToDefinitions() {
  const before = program;
  program = draft.program;
  if (before === program) return;
  for (const name of Object.keys(draft.params)) {
    const typed = definition(name, program)?.value;
    if (typed && typed !== definition(name, before)?.value) {
      change({ params: without(draft.params, name) });
    }
  }
}

function writtenNumber(name) {
  const found = definition(name, draft.program);
  return Number.isFinite(toNumber(found?.value)) ? found : null;
}

/** The right side of notation's `name = ...`, with the text on either side of it. */
function definition(name, text) {
  if (language !== "notation" || !/^\w+$/.test(name)) return null;
  const found = new RegExp(`^((?:[^#"\\n]*;)? *${name} *= *)([^=;#\\n]*[^=;#\\s])`, "m").exec(text);
  if (!found) return null;
  const [, lead, value] = found;
  const start = found.index + lead.length;
  return { before: text.slice(0, start), value, after: text.slice(start + value.length) };
}
