// The draft is a question as the page edits it: one build in hand, and the others pinned.

import { calculator, inEffect, isMapping, tidied } from "./calculators.js";
import { defaultNames, isMadeUp } from "./names.js";
import { newId } from "./storage.js";

const VIEWS = ["exactly", "at-least", "at-most", "summary", "transposed"];

/** What goes with a program, as it is for a new one. */
export const FRESH = {
  title: "",
  params: {},
  language: "auto",
  dialect: "default",
  sweep: {},
  measure: "",
  solve: "",
  showing: "",
  rerollsLeft: "",
  rest: {},
  view: VIEWS[0],
};

export const surroundings = (draft) =>
  Object.fromEntries(Object.keys(FRESH).map((name) => [name, draft[name]]));

/**
 * The draft for a link, an example or a record. Of several builds, the last is the one in hand.
 * Throws an error whose message is fit to show.
 */
export function toDraft({ id = newId(), title, question, view, output }) {
  if (!isMapping(question)) throw new Error("it holds no question");
  const {
    version = 1,
    game = null,
    program,
    params,
    language,
    dialect,
    builds,
    ...others
  } = question;
  const { sweep, measure, solve, showing, rerolls_left, mode, times, seed, explain, ...rest } =
    others;
  if (version !== 1) throw new Error("it was made by a newer boxcars");
  if (game !== null && !calculator(game)) throw new Error("there is no such calculator");
  const variant = ([name, own]) => ({
    name,
    program: asTyped(own?.program ?? program),
    params: tidied(game, { ...params, ...own?.params }),
    language: own?.language ?? language ?? "auto",
    dialect: own?.dialect ?? dialect ?? "default",
  });
  const shared = { game, sweep: { ...sweep } };
  const named = Object.entries(builds ?? {}).map(variant);
  // A name that the page made up must go on following its build.
  const variants = named.map((each) =>
    isMadeUp(each, named, shared) ? { ...each, name: "" } : each,
  );
  const last = variants.pop() ?? variant(["", {}]);
  return {
    ...last,
    ...shared,
    id,
    title: title ?? "",
    pinned: variants,
    measure: Array.isArray(measure) ? "" : String(measure ?? ""),
    solve: String(solve ?? ""),
    showing: String(showing ?? ""),
    rerollsLeft: String(rerolls_left ?? ""),
    sample: mode === "simulate" ? { mode, times, seed: seed ?? newSeed() } : null,
    rest: Array.isArray(measure) ? { ...rest, measure } : rest, // the page has no control for these
    view: VIEWS.includes(view) ? view : VIEWS[0],
    output: output ?? null,
  };
}

/** What the engine is asked to show, which is also what a share link holds. */
export function toRequest(draft) {
  const effective = (build) => ({ ...build, params: inEffect(draft, build.params) });
  const question = subject({ ...effective(draft), pinned: draft.pinned.map(effective) });
  if (isMeasured(draft)) Object.assign(question, filled({ measure: draft.measure }));
  if (canSolve(draft)) Object.assign(question, filled({ solve: draft.solve }));
  if (canAdvise(draft) && draft.showing) Object.assign(question, position(draft));
  return { question, view: draft.view, output: draft.output };
}

/** What is stored: also the values that are set aside for now. */
export function toRecord(draft) {
  const { id, title, measure, solve, view, output } = draft;
  const narrowing = { ...(isMeasured(draft) && filled({ measure, solve })), ...position(draft) };
  return { id, title, question: { ...subject(draft), ...narrowing }, view, output };
}

export function toRollRequest(draft, outputs) {
  const own = build(draft, { ...draft, params: inEffect({ ...draft, sweep: {} }, draft.params) });
  return { question: { ...filled({ game: draft.game }), ...own, outputs, mode: "roll" } };
}

export function inHand({ name, program, params, language, dialect }) {
  return { name, program, params, language, dialect };
}

export const isBlank = (draft) => !draft.game && !draft.pinned.length && !draft.program.trim();
export const isSwept = (draft) => Object.keys(draft.sweep).length > 0;
export const isMeasured = (draft) => isSwept(draft) || draft.measure !== "";
export const canSolve = (draft) => Object.keys(draft.sweep).length === 1;
export const canAdvise = (draft) =>
  /best_rerolls\s*\(/.test(draft.program) &&
  !(isMeasured(draft) || draft.pinned.length || draft.sample);

/** The page chooses the seed, so that every view, download and link shows the same sample. */
export const newSeed = () => Math.floor(Math.random() * 2 ** 31);

export function without(object, name) {
  return Object.fromEntries(Object.entries(object).filter(([key]) => key !== name));
}

/** The builds' names in the question, each different from the others. */
export function buildNames(draft) {
  const variants = [...draft.pinned, draft];
  const madeUp = defaultNames(variants, draft);
  const names = [];
  for (const [index, variant] of variants.entries()) {
    let name = variant.name.trim() || madeUp[index];
    // JavaScript would move a name made of digits to the front.
    if (/^\d+$/.test(name)) name += ".";
    while (names.includes(name)) name += "′";
    names.push(name);
  }
  return names;
}

function subject(draft) {
  const { game, rest, sample, sweep, pinned } = draft;
  const named = (name, index) => [name, build(draft, pinned[index] ?? draft)];
  const builds = pinned.length > 0 && { builds: Object.fromEntries(buildNames(draft).map(named)) };
  const swept = isSwept(draft) && { sweep };
  return {
    version: 1,
    ...rest,
    ...filled({ game }),
    ...sample,
    ...(builds || build(draft, draft)),
    ...swept,
  };
}

function build({ game }, { program, params, language, dialect }) {
  if (game) return { params };
  const chosen = {
    ...(language !== "auto" && { language }),
    ...(dialect !== "default" && { dialect }),
  };
  return { program, params, ...chosen };
}

function position({ showing, rerollsLeft: left }) {
  return filled({ showing, rerolls_left: left && Number(left) });
}

const filled = (fields) =>
  Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== "" && value !== null));

/** A text box turns every line ending into a line feed, and positions must agree with it. */
const asTyped = (program) => String(program ?? "").replace(/\r\n?/g, "\n");
