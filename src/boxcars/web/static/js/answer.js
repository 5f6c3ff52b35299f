// Asks the draft's question whenever it changes, and shows the answer.

import { newestOnly } from "./api.js";
import { drawChart } from "./chart.js";
import { byId, element, fill, withCode } from "./dom.js";
import { isBlank, isSwept, toRequest } from "./draft.js";
import { showDialect } from "./editor.js";
import { followAnswer } from "./parameters.js";
import { peek } from "./peek.js";
import { fixButtons, showProblem } from "./problem.js";
import { change, draft, onChange, onOpen } from "./store.js";
import { suggestMeasures } from "./sweep.js";
import { tables } from "./tables.js";

const NOTHING_ASKED = { error: { message: "nothing is asked" } };

const SLOW_MS = 600;
const PLAYS = /\b(best|worst|best_rerolls)\(/;

const panel = byId("answer");
const send = newestOnly("present", receive);

let asked = null;
let answered = null; // the latest reply, with its request
let waiting = [];
let isAnswered = false; // since the draft was opened: that answer stays, as old, during an error
let shownId = null;
let dimming = null;

export function startAnswer() {
  byId("views").addEventListener("change", ({ target }) => change({ view: target.value }));
  byId("output").addEventListener("change", ({ target }) =>
    change({ output: target.value, measure: "" }),
  );
  byId("working").addEventListener("toggle", ask);
  onOpen(() => {
    asked = null;
    if (shownId !== draft.id) isAnswered = false;
    shownId = draft.id;
    panel.classList.toggle("stale", !isAnswered);
    showProblem(null);
  });
  onChange(ask);
}

/** The reply to the question as it stands, and its request. Rejects if it was refused. */
export async function currentAnswer() {
  if (panel.ariaBusy === "true") await new Promise((resolve) => waiting.push(resolve));
  if (answered.reply.error) throw new Error(answered.reply.error.message);
  return answered;
}

function ask() {
  const request = { ...toRequest(draft), working: byId("working").open };
  if (JSON.stringify(request) === asked) return;
  asked = JSON.stringify(request);
  panel.setAttribute("aria-busy", true);
  dimSoon();
  if (isBlank(draft)) receive(NOTHING_ASKED, request);
  else send(request);
}

/** An answer to an older request is still shown, so that the chart follows a moving slider. */
async function receive(reply, request) {
  const isCurrent = () => JSON.stringify(request) === asked;
  if (!isCurrent() && (reply.error || !isAnswered || isBlank(draft))) return;
  const error = isBlank(draft) ? null : reply.error;
  undim();
  if (!isCurrent()) dimSoon();
  showProblem(error);
  panel.classList.toggle("stale", Boolean(error));
  if (isBlank(draft)) invite("Type a roll, such as 2d6 + 3, or open an example.");
  else if (!error) show(reply);
  else if (!isAnswered) invite("No answer yet.");
  byId("outdated").hidden = !(error && isAnswered);
  if (error) peek(error.message, { isError: true });
  fill(byId("fixes"), isCurrent() && fixButtons(reply.fixes));
  if (isCurrent()) followAnswer(reply);
  if (!reply.error) await drawChart(reply.chart);
  if (!isCurrent()) return;
  answered = { reply, request };
  panel.setAttribute("aria-busy", false);
  for (const resolve of waiting) resolve();
  waiting = [];
}

/** An answer fades while the next is slow to come. */
function dimSoon() {
  dimming ??= setTimeout(() => panel.classList.add("slow"), SLOW_MS);
}

function undim() {
  clearTimeout(dimming);
  dimming = null;
  panel.classList.remove("slow");
}

function invite(words) {
  byId("summary").textContent = words;
  isAnswered = false;
  document.title = "boxcars: exact dice odds";
  byId("findings").hidden = true;
  peek("");
}

function show(reply) {
  const { summary, readings, notes, tiles, outputs, output, measures, working, blocks } = reply;
  byId("summary").textContent = summary;
  isAnswered = true;
  byId("findings").hidden = false;
  byId("working").hidden = !reply.has_working;
  peek(summary);
  document.title = `${summary} – boxcars`; // for bookmarks and the Back button
  fill(byId("readings"), readings.map(reading));
  fill(
    byId("notes"),
    notes.map((note) => element("li", {}, withCode(note))),
  );
  fill(byId("tiles"), tiles.map(tile));
  fill(byId("steps"), working.map(step));
  fill(byId("tables"), tables(blocks));
  offerViews(reply.views, reply.view);
  const listed = draft.game && isSwept(draft) ? [...new Set([...measures, output])] : outputs;
  offerOutputs(listed, output, reply.captions);
  suggestMeasures(measures);
  showDialect(reply.dialect);
  byId("working-title").textContent = PLAYS.test(draft.program)
    ? "Show the strategy"
    : "Show the working";
}

function reading([label, words]) {
  return element("li", {}, label && element("b", {}, `${label}: `), words);
}

function tile({ name, figure, aside, is_chance }) {
  const value = element("dd", {}, figure, aside && element("small", {}, aside));
  return element("div", { class: is_chance && "chance" }, element("dt", {}, name), value);
}

/** The lines after a step's first are a sum, set out in columns. */
function step(text) {
  const [first, ...sum] = text.split("\n");
  return element("li", {}, first, sum.length > 0 && element("pre", {}, sum.join("\n")));
}

function offerViews(views, shown) {
  byId("views").hidden = views.length < 2;
  byId("plain-view").textContent = isSwept(draft) ? "Plain" : "Exactly";
  for (const choice of byId("views").elements) {
    choice.parentElement.hidden = !views.includes(choice.value);
    choice.checked = choice.value === (views.includes(draft.view) ? draft.view : shown);
  }
}

function offerOutputs(labels, chosen, captions) {
  const menu = byId("output");
  menu.hidden = labels.length < 2;
  fill(
    menu,
    labels.map((value) => element("option", { value }, captions?.[value] ?? value)),
  );
  menu.value = chosen;
}
