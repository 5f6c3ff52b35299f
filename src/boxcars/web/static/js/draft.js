// The draft is a question as the page edits it: one build in hand, and the others pinned.

const VIEWS = ["exactly", "at-least", "at-most"];
const UNNAMED = "Current";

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
  const variants = Object.entries(builds ?? {}).map(variant);
  const last = variants.pop() ?? variant([UNNAMED, {}]);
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

function subject({ game, dialect }) {
  if (game) return { game };
  return dialect === "default" ? {} : { dialect };
}

function build({ game }, { program, params, language }) {
  return game ? { params } : { program, params, ...(language !== "auto" && { language }) };
}

function builds(draft) {
  const named = new Map();
  for (const variant of [...draft.pinned, draft]) {
    let name = variant.name.trim() || UNNAMED;
    // JavaScript would move a name made of digits to the front.
    if (/^\d+$/.test(name)) name += ".";
    while (named.has(name)) name += "′";
    named.set(name, build(draft, variant));
  }
  return Object.fromEntries(named);
}

/** A text box turns every line ending into a line feed, and positions must agree with it. */
const asTyped = (program) => String(program ?? "").replace(/\r\n?/g, "\n");
