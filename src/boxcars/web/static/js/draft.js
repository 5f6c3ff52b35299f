// The draft is a question as the page edits it: one build in hand, and the others pinned.

const VIEWS = ["exactly", "at-least", "at-most", "summary", "transposed"];
const LONGEST_NAME = 28;

/** The draft for a question. Of several builds, the last is the one in hand. */
export function toDraft({ question, view, output }) {
  const { game, program, params, language, builds, sweep, measure, solve, ...others } = question;
  const { dialect = "default", mode, times, seed, ...rest } = others;
  const variant = ([name, own]) => ({
    name,
    program: asTyped(own.program ?? program),
    params: { ...params, ...own.params },
    language: own.language ?? language ?? "auto",
  });
  const named = Object.entries(builds ?? {}).map(variant);
  // A name that the page made up must go on following its build.
  const madeUp = defaultNames(named);
  const variants = named.map((each, i) => (each.name === madeUp[i] ? { ...each, name: "" } : each));
  const last = variants.pop() ?? variant(["", {}]);
  return {
    ...last,
    pinned: variants,
    game: game ?? null,
    dialect,
    sweep: { ...sweep },
    measure: measure ?? "",
    solve: solve ?? "",
    sample: mode === "simulate" ? { mode, times, seed } : null,
    rest, // fields that the page has no control for
    view: VIEWS.includes(view) ? view : VIEWS[0],
    output: output ?? null,
  };
}

/** What the server is asked to show, which is also what a share link holds. */
export function toRequest(draft) {
  const question = { version: 1, ...draft.rest, ...subject(draft), ...draft.sample };
  if (draft.pinned.length > 0) question.builds = builds(draft);
  else Object.assign(question, build(draft, draft));
  if (isSwept(draft)) {
    question.sweep = draft.sweep;
    if (draft.measure) question.measure = draft.measure;
    if (draft.solve && canSolve(draft)) question.solve = draft.solve;
  }
  return { question, view: draft.view, output: draft.output };
}

export function toRollRequest(draft, outputs) {
  return { question: { ...subject(draft), ...build(draft, draft), outputs, mode: "roll" } };
}

export const inHand = ({ name, program, params, language }) => ({
  name,
  program,
  params,
  language,
});
export const canSolve = (draft) => Object.keys(draft.sweep).length === 1;
export const isSwept = (draft) => Object.keys(draft.sweep).length > 0;

export function without(object, name) {
  return Object.fromEntries(Object.entries(object).filter(([key]) => key !== name));
}

/** What a build is made of: the lines of its program, and its settings. */
export function traits({ program, params }) {
  const setting = ([name, value]) => {
    if (Array.isArray(value)) return `${value.length + 1} attacks mixed`;
    return value === true ? name : `${name}=${value}`;
  };
  const lines = program.split("\n").map((line) => line.trim());
  return [...lines.filter(Boolean), ...Object.entries(params).map(setting)];
}

/** Until it is given a name, a build is called by what sets it apart, if that is short. */
export function defaultNames(variants) {
  const all = variants.map((variant) => new Set(traits(variant)));
  const names = all.map((own) =>
    [...own].filter((trait) => !all.every((other) => other.has(trait))).join(", "),
  );
  return names.map((name, index) => {
    const isClear = names.indexOf(name) === names.lastIndexOf(name) && !/^\d+$/.test(name);
    return isClear && name.length <= LONGEST_NAME ? name || "plain" : `Build ${index + 1}`;
  });
}

function subject({ game, dialect }) {
  if (game) return { game };
  return dialect === "default" ? {} : { dialect };
}

function build({ game }, { program, params, language }) {
  return game ? { params } : { program, params, ...(language !== "auto" && { language }) };
}

function builds(draft) {
  const named = new Map();
  const variants = [...draft.pinned, draft];
  const madeUp = defaultNames(variants);
  for (const [index, variant] of variants.entries()) {
    let name = variant.name.trim() || madeUp[index];
    // JavaScript would move a name made of digits to the front.
    if (/^\d+$/.test(name)) name += ".";
    while (named.has(name)) name += "′";
    named.set(name, build(draft, variant));
  }
  return Object.fromEntries(named);
}

/** A text box turns every line ending into a line feed, and positions must agree with it. */
const asTyped = (program) => String(program ?? "").replace(/\r\n?/g, "\n");
