// A calculator's form, generated from its parameters: the common ones first, the rest folded away.

import { button, byId, element, fill, iconButton } from "./dom.js";
import { without } from "./draft.js";
import { field } from "./fields.js";
import { change, draft, onChange, onOpen } from "./store.js";

const SWEEP_TIP = "To chart a whole range of values, press the curve beside a slider.";

let game = null;
let updates = [];

export function startForm(games) {
  onOpen(() => {
    game = games.find(({ name }) => name === draft.game);
    byId("help").hidden = !game;
    if (!game) return;
    build();
    showHelp();
  });
  // A title shows only to a mouse.
  byId("form").addEventListener("focusin", ({ target }) =>
    showHelp(target.closest(".field, label")?.title),
  );
  onChange(() => game && update());
}

function showHelp(words) {
  byId("help").textContent = words ?? (byId("form").querySelector(".sweep") ? SWEEP_TIP : "");
}

function build() {
  updates = [];
  const preset = draft.params.preset ?? "";
  const own = game.parameters
    .filter(({ kind, presets }) => kind !== "profiles" && (presets?.includes(preset) ?? true))
    .toSorted((a, b) => (b.name === "preset") - (a.name === "preset"));
  const mixes = game.parameters.some(({ kind }) => kind === "profiles");
  const source = { defaults: game.presets[preset], canSweep: true, get: () => draft.params, set };
  const contents = mixes ? attacksAndTarget(own, source) : section(own, source);
  fill(byId("form"), element("h2", {}, game.title), contents);
}

function rebuild(focus) {
  build();
  update();
  byId("form").querySelector(focus).focus();
}

function update() {
  for (const show of updates) show();
}

function section(parameters, source) {
  const isGiven = ({ name }) => name in source.get() || (source.canSweep && name in draft.sweep);
  const first = parameters.filter((parameter) => parameter.common || isGiven(parameter));
  const rest = parameters.filter((parameter) => !first.includes(parameter));
  const more = element("summary", {}, `More options (${rest.length})`);
  return [
    group(first, source),
    rest.length > 0 && element("details", {}, more, group(rest, source)),
  ];
}

function group(parameters, { defaults, canSweep, get, set }) {
  const control = (parameter) => {
    const fallback = defaults?.[parameter.name] ?? parameter.default;
    const { node, show } = field(parameter, {
      fallback,
      canSweep,
      set: (value) => set(parameter, value),
    });
    updates.push(() => show(get()[parameter.name]));
    return node;
  };
  const flags = parameters.filter(({ kind }) => kind === "flag");
  const others = parameters.filter(({ kind }) => kind !== "flag");
  return [others.map(control), element("div", { class: "flags" }, flags.map(control))];
}

function set(parameter, value) {
  if (parameter.name === "preset") choosePreset(value);
  else change({ params: withValue(draft.params, parameter, value), sample: null });
}

/** Giving a parameter clears any other that cannot be given with it. */
function withValue(params, { name, replaces }, value) {
  if (value === undefined) return without(params, name);
  const rivals = game.parameters.filter(
    (other) => other.name === replaces || other.replaces === name,
  );
  return { ...rivals.reduce((kept, rival) => without(kept, rival.name), params), [name]: value };
}

/** Keep the values that the preset takes and that no preset sets. Leaving one keeps its own. */
function choosePreset(preset = "") {
  const isKept = ([name]) => {
    const presets = game.parameters.find((parameter) => parameter.name === name)?.presets;
    const isSet = preset && Object.values(game.presets).some((values) => name in values);
    return name !== "preset" && (presets?.includes(preset) ?? true) && !isSet;
  };
  const kept = (values) => Object.fromEntries(Object.entries(values).filter(isKept));
  const inherited = preset ? { preset } : kept(game.presets[draft.params.preset] ?? {});
  change({ params: { ...inherited, ...kept(draft.params) }, sweep: kept(draft.sweep) });
  rebuild("select");
}

// Mixed attacks: `then` lists further profiles, each with the parameters that are not shared.

const profiles = () => [draft.params.then ?? []].flat();
const profileParameters = () => game.parameters.filter(({ in_profile }) => in_profile);

function attacksAndTarget(parameters, source) {
  const attack = parameters.filter(({ in_profile }) => in_profile);
  const shared = parameters.filter(({ in_profile }) => !in_profile);
  return [
    part(profiles().length > 0 ? "Attack 1" : "Attack", section(attack, source)),
    profiles().map(profile),
    button({ class: "add", onclick: addProfile }, "+ Add another attack"),
    part("Target", section(shared, source)),
  ];
}

function part(name, contents, tool) {
  const heading = element("div", { class: "heading" }, element("h3", {}, name), tool);
  return element("fieldset", { "aria-label": name }, heading, contents);
}

function setProfiles(then) {
  change({ params: then.length > 0 ? { ...draft.params, then } : without(draft.params, "then") });
}

function profile(contents, index) {
  const name = `Attack ${index + 2}`;
  const remove = () => {
    setProfiles(profiles().toSpliced(index, 1));
    rebuild(".add");
  };
  const source = {
    get: () => profiles()[index] ?? {},
    set: (parameter, value) =>
      setProfiles(profiles().with(index, withValue(profiles()[index], parameter, value))),
  };
  // A link may hold a profile as the command line writes it.
  const isText = typeof contents === "string";
  const fields = isText ? element("code", {}, contents) : section(profileParameters(), source);
  return part(name, fields, iconButton("close", `Remove ${name}`, remove));
}

/** A new profile starts as a copy of the first, so that there is an answer at once. */
function addProfile() {
  const given = profileParameters().filter(({ name }) => name in draft.params);
  setProfiles([
    ...profiles(),
    Object.fromEntries(given.map(({ name }) => [name, draft.params[name]])),
  ]);
  rebuild("fieldset:has(+ .add) input");
}
