// What things are called until the user names them: tabs, builds, saved questions and files.

import { calculator, isMapping, join } from "./calculators.js";

export const LANGUAGE_NAMES = {
  notation: "Dice notation",
  troll: "Troll",
  anydice: "AnyDice",
  roll20: "Roll20",
  foundry: "Foundry VTT",
  avrae: "Avrae",
};

/** The calculators' tabs, in order. One that is not listed comes last, under its own name. */
export const TAB_NAMES = {
  dnd5e: "D&D attack",
  "dnd5e-save": "D&D save",
  fight: "Fight",
  warhammer: "Warhammer",
  pool: "Pool",
  versus: "Versus",
  proc: "Proc",
  prd: "PRD",
  pity: "Pity",
  binomial: "Binomial",
};

const LONGEST_NAME = 36;
const LONGEST_BRIEF = 70;

/** A question in a line. */
export function inBrief(draft) {
  if (draft.title) return draft.title;
  const isCode = (trait) => !/^[#\\]/.test(trait);
  const words = [...new Set([...draft.pinned, draft].flatMap((build) => traits(build, draft)))];
  const text = draft.game
    ? `${TAB_NAMES[draft.game] ?? draft.game}: ${words.join(", ")}`
    : (words.some(isCode) ? words.filter(isCode) : words).join("; ");
  return text.length > LONGEST_BRIEF ? `${text.slice(0, LONGEST_BRIEF).toWellFormed()}…` : text;
}

/** What a build is made of: the lines of its program, and its settings, unless they are swept. */
export function traits({ program, params, language, dialect }, { game, sweep }) {
  const lines = program.split("\n").map((line) => line.trim());
  const isSwept = (line) => Object.hasOwn(sweep, /^(\w+) *[=:] *[-\d.]+$/.exec(line)?.[1]);
  const chosen = game ? [] : [LANGUAGE_NAMES[dialect] ?? LANGUAGE_NAMES[language]];
  const given = settings(params, calculator(game)?.parameters ?? [], "", sweep);
  return [...lines.filter((line) => !isSwept(line)), ...given, ...chosen].filter(Boolean);
}

/** Until it is given a name, a build is called by what sets it apart, if that is short. */
export function defaultNames(variants, shared) {
  const all = variants.map((variant) => traits(variant, shared));
  const sets = all.map((own) => new Set(own));
  const apart = sets.map((own) =>
    [...own].filter((trait) => !sets.every((other) => other.has(trait))),
  );
  // Where one build has more attacks than another, their number says more than their details.
  const names = apart.map(
    (own) => own.find((trait) => /^\d+ \w+ mixed$/.test(trait)) ?? own.join(", "),
  );
  return names.map((name, index) => {
    const isClear = names.indexOf(name) === names.lastIndexOf(name) && !/^\d+$/.test(name);
    return isClear && name.length <= LONGEST_NAME ? name || "plain" : `Build ${index + 1}`;
  });
}

/** Whether the page gave a build its name, in this release or as `ap=1, lethal_hits` before. */
export function isMadeUp(build, variants, shared) {
  const older = Object.entries(build.params).map(([key, value]) =>
    value === true ? key : `${key}=${value}`,
  );
  const isOlder = build.name.split(", ").every((part) => older.includes(part));
  return isOlder || build.name === defaultNames(variants, shared)[variants.indexOf(build)];
}

function settings(values, parameters, path, sweep) {
  if (!isMapping(values)) return [String(values)];
  return Object.entries(values).flatMap(([name, value]) => {
    const here = join(path, name);
    if (Object.hasOwn(sweep, here)) return [];
    const parameter = parameters.find((each) => each.name === name);
    if (!parameter) return [`${name}=${value}`];
    const within = (heading, entry, at) =>
      settings(entry, parameter.parameters, at, sweep).map((words) => `${heading}: ${words}`);
    if (parameter.kind === "profile") return within(parameter.label, value, here);
    if (parameter.kind !== "profiles") return [setting(parameter, value)];
    // The first of a list is never in it: its values stand beside the list.
    const entries = value.flatMap((entry, i) =>
      within(`${parameter.item} ${i + 2}`, entry, join(here, i + 1)),
    );
    return [`${value.length + 1} ${parameter.item.toLowerCase()}s mixed`, ...entries];
  });
}

function setting({ kind, label, names }, value) {
  if (kind === "flag") return value ? label : `no ${label}`;
  return `${label} ${names?.[value] ?? value}`;
}
