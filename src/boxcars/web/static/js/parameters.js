// A slider or a menu for each parameter of the program.

import { definition } from "./definitions.js";
import { byId, element, fill } from "./dom.js";
import { without } from "./draft.js";
import { plainNumber, toNumber } from "./numbers.js";
import { scaleAround, slider } from "./slider.js";
import { change, draft, onChange, onOpen } from "./store.js";

const FIRST_GUESS = 3;
const UNKNOWN = { parameters: {}, menus: {}, language: null };

let controls = new Map();
let known = UNKNOWN;
let program = "";

export function startParameters() {
  onOpen(() => {
    program = draft.program;
    known = UNKNOWN;
    controls = new Map();
    fill(byId("parameters"));
  });
  onChange(yieldToDefinitions);
  onChange(render);
}

/** Take the parameters that an answer used, and forget values that the program no longer wants. */
export function followAnswer(reply) {
  if (draft.game) return;
  // Through an error, a slider stays for as long as its name is in the text.
  const mentioned = Object.entries(known.parameters).filter(([name]) => program.includes(name));
  known = reply.parameters ? reply : { ...known, parameters: Object.fromEntries(mentioned) };
  const isWanted = ([name]) => Object.hasOwn(known.parameters, name) || program.includes(name);
  const wanted = Object.entries(draft.params).filter(isWanted);
  if (reply.parameters && wanted.length < Object.keys(draft.params).length)
    change({ params: Object.fromEntries(wanted) });
  else render();
}

export function addParameters(names) {
  const guesses = Object.fromEntries(names.map((name) => [name, FIRST_GUESS]));
  change({ params: { ...draft.params, ...guesses } });
}

function render() {
  const all = { ...known.parameters, ...draft.params, ...draft.sweep };
  const names = draft.game ? [] : Object.keys(all);
  const keyOf = (name) => JSON.stringify([name, menuOf(name)]);
  if (names.length !== controls.size || names.some((name) => !controls.has(keyOf(name)))) {
    const kept = (name) => controls.get(keyOf(name)) ?? control(name);
    controls = new Map(names.map((name) => [keyOf(name), kept(name)]));
    place(Array.from(controls.values(), ({ node }) => node));
  }
  for (const name of names) controls.get(keyOf(name)).show(currentValue(name), remark(name));
}

/** Those that stay are not moved, since one of them may be in use. */
function place(nodes) {
  const holder = byId("parameters");
  for (const old of [...holder.children]) if (!nodes.includes(old)) old.remove();
  for (const [index, node] of nodes.entries()) {
    if (!node.isConnected) holder.insertBefore(node, holder.children[index] ?? null);
  }
}

function menuOf(name) {
  const isMenu = Object.hasOwn(known.menus, name) && !Object.hasOwn(draft.sweep, name);
  return isMenu ? known.menus[name] : null;
}

function control(name) {
  if (menuOf(name)) return menu(name, menuOf(name));
  const scale = scaleAround(toNumber(currentValue(name)));
  return slider({ label: name, name, scale, set: (value) => set(name, value) });
}

/** A Roll20 query with options. */
function menu(name, options) {
  const onchange = () => change({ params: { ...draft.params, [name]: select.value } });
  const select = element("select", { "aria-label": name, onchange });
  const show = (given) => {
    const chosen = options.find((option) => option.includes(String(given))) ?? [given];
    const listed = [...new Set([...options, chosen])];
    fill(
      select,
      listed.map(([label]) => element("option", { value: label }, label)),
    );
    select.value = chosen[0];
  };
  const caption = element("span", { class: "caption" }, name);
  return { node: element("label", { class: "field" }, caption, select), show };
}

const given = (name) => (Object.hasOwn(draft.params, name) ? draft.params[name] : undefined);

function currentValue(name) {
  return given(name) ?? writtenNumber(name)?.value ?? known.parameters[name];
}

function remark(name) {
  const written = given(name) !== undefined && definition(name, draft.program, known.language);
  return written && written.value !== `${given(name)}` ? `In place of ${written.value}.` : "";
}

/** Where the program says `N = 4`, the slider edits that number, so the two cannot disagree. */
function set(name, value) {
  const [written, number] = [writtenNumber(name), plainNumber(value)];
  const params = without(draft.params, name);
  if (value === "") change({ params });
  else if (written && number) change({ program: written.before + number + written.after, params });
  else change({ params: { ...draft.params, [name]: value } });
}

/** A parameter overrides a definition, but not one that has just been typed. */
function yieldToDefinitions() {
  const before = program;
  program = draft.program;
  if (before === program) return;
  const isRedefined = (name) =>
    ["notation", "anydice"].some((language) => {
      const typed = definition(name, program, language)?.value;
      return typed && typed !== definition(name, before, language)?.value;
    });
  const redefined = Object.keys(draft.params).filter(isRedefined);
  if (redefined.length > 0) change({ params: redefined.reduce(without, draft.params) });
}

function writtenNumber(name) {
  const found = definition(name, draft.program, known.language);
  return found && plainNumber(found.value) ? found : null;
}
