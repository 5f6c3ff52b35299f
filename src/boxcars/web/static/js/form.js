// A calculator's form, generated from its parameters: the common ones first, the rest folded away.

import {
  calculator,
  continues,
  isMapping,
  join,
  replacementOf,
  valueAt,
  withValueAt,
} from "./calculators.js";
import { button, byId, element, fill, iconButton, removeButton } from "./dom.js";
import { without } from "./draft.js";
import { field } from "./fields.js";
import { List } from "./lists.js";
import { offerRestoring } from "./removals.js";
import { change, draft, onChange, onOpen, reshape } from "./store.js";

const SWEEP_TIP = "To chart a whole range of values, press the curve beside a slider.";
const AS_TEXT = { kind: "text", label: "Settings", choices: [] };

const form = byId("form");

let game = null;
let updates = [];

export function startForm() {
  onOpen(() => {
    game = calculator(draft.game);
    byId("help").hidden = !game;
    updates = [];
    fill(form, game && [element("h2", {}, game.title), scope(offered(), "")]);
    showHelp();
  });
  // A title shows only to a mouse.
  form.addEventListener("focusin", ({ target }) =>
    showHelp(target.closest(".field, label")?.title),
  );
  onChange(() => {
    for (const update of updates) update();
  });
}

function showHelp(words) {
  byId("help").textContent = words ?? (form.querySelector(".sweep") ? SWEEP_TIP : "");
}

const presetValues = () => game.presets[draft.params.preset] ?? {};
const isNested = ({ kind }) => kind === "profile" || kind === "profiles";
const valuesAt = (path) => valueAt(draft.params, path) ?? {};
const isUsed = (path) =>
  valueAt(draft.params, path) !== undefined ||
  Object.keys(draft.sweep).some((swept) => `${swept}.`.startsWith(`${path}.`));

function offered() {
  const suits = ({ name, presets }) =>
    (presets?.includes(draft.params.preset ?? "") ?? true) || isUsed(name);
  return game.parameters
    .filter(suits)
    .toSorted((a, b) => (b.name === "preset") - (a.name === "preset"));
}

/** The parameters at one path: its attacks, if it has any, and then all else. */
function scope(parameters, path) {
  if (!isMapping(valuesAt(path))) return control(AS_TEXT, [], path); // as the command line writes it
  const attacks = parameters.find((each) => continues(each, parameters));
  if (!attacks) return section(parameters, path);
  const own = parameters.filter(({ in_profile }) => in_profile);
  const [likeAttacks, others] = partition(
    parameters.filter((each) => !each.in_profile && each !== attacks),
    (each) =>
      each.kind === "profile" &&
      each.parameters.every(({ name }) => own.some((x) => x.name === name)),
  );
  const beside = (each) => {
    if (each.name !== "all") return nested(each, parameters, path);
    const isWanted = isUsed(join(path, attacks.name)) || isUsed(join(path, each.name));
    return isWanted && nested(withoutDefaults(each), parameters, path);
  };
  const list = [entries(attacks, parameters, path), likeAttacks.map(beside)];
  // Within a side of a fight, the rest is about that side and not about its target.
  return path ? [section(others, path), list] : [list, part("Target", section(others, path))];
}

/** What is set for all attacks has no default: where it is empty, each goes its own way. */
function withoutDefaults(profile) {
  const blank = (each) => ({ ...each, isBlank: each.kind !== "flag", common: each.buff });
  return {
    ...profile,
    parameters: profile.parameters.filter(({ name }) => name !== "name").map(blank),
  };
}

function section(parameters, path) {
  const isFirst = ({ name, common }) =>
    common || isUsed(join(path, name)) || (!path && name in presetValues());
  const [first, rest] = partition(parameters, isFirst);
  const more = element("summary", {}, `More options (${rest.length})`);
  return [
    group(first, parameters, path),
    rest.length > 0 && element("details", {}, more, group(rest, parameters, path)),
  ];
}

function group(parameters, siblings, path) {
  const [parts, plain] = partition(parameters, isNested);
  const [flags, others] = partition(plain, ({ kind }) => kind === "flag");
  const made = (parameter) => control(parameter, siblings, path);
  return [
    others.map(made),
    element("div", { class: "flags" }, flags.map(made)),
    parts.map((parameter) => nested(parameter, siblings, path)),
  ];
}

function nested(parameter, siblings, outer) {
  if (parameter.kind === "profiles") return entries(parameter, siblings, outer);
  const path = join(outer, parameter.name);
  const heading = element("summary", { title: parameter.help }, parameter.label);
  const attributes = {
    class: "part",
    role: "group",
    "aria-label": parameter.label,
    "data-path": path,
  };
  return element(
    "details",
    { ...attributes, open: isUsed(path) },
    heading,
    scope(parameter.parameters, path),
  );
}

function control(parameter, siblings, outer) {
  const path = join(outer, parameter.name);
  const preset = outer ? undefined : presetValues()[parameter.name];
  const isSwept = (name) => join(outer, name) in draft.sweep;
  const replacement = () => replacementOf(parameter, siblings, valuesAt(outer), isSwept);
  function set(value) {
    if (path === "preset") return choosePreset(value);
    // Of two that cannot be given together, the one just given counts.
    const rival = value !== undefined && replacement() && join(outer, replacement().name);
    const params = rival ? withValueAt(draft.params, rival, undefined) : draft.params;
    change({
      params: withValueAt(params, path, value),
      sweep: without(draft.sweep, rival),
      sample: null,
    });
  }
  const fallback = parameter.isBlank ? null : (preset ?? parameter.default ?? null);
  const { node, show } = field(parameter, {
    fallback,
    path,
    set,
  });
  node.classList.toggle("preset", preset !== undefined);
  updates.push(() => {
    const instead = replacement();
    node.classList.toggle("aside", Boolean(instead));
    show(valueAt(draft.params, path), instead && `Not used while ${instead.label} is given.`);
  });
  return node;
}

/** Keep the values that the preset takes and that no preset sets. Leaving one keeps its own. */
function choosePreset(preset = "") {
  const isKept = ([name]) => {
    const presets = game.parameters.find((parameter) => parameter.name === name)?.presets;
    const isSet = preset && Object.values(game.presets).some((values) => name in values);
    return name !== "preset" && (presets?.includes(preset) ?? true) && !isSet;
  };
  const kept = (values) => Object.fromEntries(Object.entries(values).filter(isKept));
  const inherited = preset ? { preset } : kept(presetValues());
  reshape({ params: { ...inherited, ...kept(draft.params) }, sweep: kept(draft.sweep) });
  form.querySelector("select").focus();
}

function entries(parameter, siblings, outer) {
  const list = new List(parameter, siblings, outer);
  const all = list.entries();
  const { item } = parameter;
  // Text cannot take the first place, where each value has a name of its own.
  const canLead = (index) => !list.hasFirst || isMapping(all[index]?.values);

  function rearrange(arranged, focus) {
    const next = arranged(list.entries());
    reshape(list.changesFor(next));
    const entry = `[data-entry="${list.path}.${Math.min(focus, next.length - 1)}"] input`;
    (form.querySelector(entry) ?? byId("question")).focus();
  }
  const swap = (from, to) => rearrange((now) => now.with(from, now[to]).with(to, now[from]), to);
  // A new entry starts as a copy, so that there is an answer at once.
  const copy = (from, to) =>
    rearrange(
      (now) => now.toSpliced(to, 0, { values: unnamed(now[from]?.values ?? {}), swept: [] }),
      to,
    );
  function remove(index, name) {
    const removed = list.entries()[index];
    rearrange((now) => now.toSpliced(index, 1), index);
    offerRestoring(`Removed ${name}.`, () =>
      list.changesFor(list.entries().toSpliced(index, 0, removed)),
    );
  }

  function entry(_, index) {
    const isAlone = list.hasFirst && all.length === 1;
    const name = isAlone ? item : `${item} ${index + (list.hasFirst ? 1 : 2)}`;
    const canGo = index > 0 || canLead(1);
    const tools = !isAlone && [
      index > 0 &&
        (index > 1 || canLead(1)) &&
        iconButton("up", `Move ${name} up`, () => swap(index, index - 1)),
      index < all.length - 1 &&
        canGo &&
        iconButton("down", `Move ${name} down`, () => swap(index, index + 1)),
      iconButton("copy", `Copy ${name}`, () => copy(index, index + 1)),
      canGo && removeButton(`Remove ${name}`, () => remove(index, name)),
    ];
    const own =
      list.hasFirst && index === 0 ? siblings.filter((x) => x.in_profile) : parameter.parameters;
    const path = list.pathOf(index);
    const named = own.map((each) =>
      each.name === "name" && !isAlone ? { ...each, common: true } : each,
    );
    const node = part(
      name,
      isMapping(valuesAt(path)) ? section(named, path) : scope(own, path),
      tools,
    );
    node.dataset.entry = `${list.path}.${index}`;
    return node;
  }

  const words = `+ Add another ${item.toLowerCase()}`;
  const onclick = () => copy(0, all.length);
  return [all.map(entry), button({ class: "add", title: parameter.help, onclick }, words)];
}

function part(name, contents, tools) {
  const heading = element("div", { class: "heading" }, element("h3", {}, name), tools);
  return element("fieldset", { "aria-label": name }, heading, contents);
}

const unnamed = (values) => (isMapping(values) ? without(values, "name") : values);
const partition = (items, test) => [items.filter(test), items.filter((item) => !test(item))];
