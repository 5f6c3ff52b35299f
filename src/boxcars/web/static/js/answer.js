// Asks the draft's question whenever it changes, and shows the answer.

import { newestOnly } from "./api.js";
import { drawChart } from "./chart.js";
import { byId, element, fill } from "./dom.js";
import { isSwept, toRequest } from "./draft.js";
import { followAnswer } from "./parameters.js";
import { peek } from "./peek.js";
import { showProblem, withCode } from "./problem.js";
import { change, draft, onChange, onOpen } from "./store.js";
import { suggestMeasures } from "./sweep.js";
import { tables } from "./tables.js";

const panel = byId("answer");
const send = newestOnly("present", receive);

let asked = null;
let isAnswered = false; // since the draft was opened: that answer stays, dimmed, during an error

export function startAnswer() {
  byId("views").addEventListener("change", ({ target }) => change({ view: target.value }));
  byId("output").addEventListener("change", ({ target }) =>
    change({ [isSwept(draft) ? "measure" : "output"]: target.value }),
  );
  byId("working").addEventListener("toggle", ask);
  onOpen(() => {
    asked = null;
    isAnswered = false;
    panel.classList.add("stale");
    showProblem(null);
  });
  onChange(ask);
}

function ask() {
  const request = { ...toRequest(draft), working: byId("working").open };
  if (JSON.stringify(request) === asked) return;
  asked = JSON.stringify(request);
  panel.setAttribute("aria-busy", true);
  send(request);
}

/** An answer to an older request is still shown, so that the chart follows a moving slider. */
async function receive(reply, request, newest) {
  const { game = null, program } = request.question;
  if (game !== draft.game || (reply.error && !newest)) return;
  const isBlank = program?.trim() === "";
  showProblem(isBlank ? null : reply.error);
  panel.classList.toggle("stale", Boolean(reply.error) && !isBlank);
  if (isBlank) invite("Type a roll, such as 2d6 + 3, or open an example.");
  else if (!reply.error) show(reply, request.question);
  else if (!isAnswered) invite("No answer yet.");
  if (reply.error && !isBlank) peek(reply.error.message);
  if (newest) followAnswer(isBlank ? { parameters: {} } : reply);
  if (!reply.error) await drawChart(reply.chart);
  if (JSON.stringify(request) === asked) panel.setAttribute("aria-busy", false);
}

function invite(words) {
  byId("summary").textContent = words;
  byId("findings").hidden = true;
  peek("");
}

function show(reply, { game, sweep }) {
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
  offerOutputs(game && sweep ? [...new Set([...measures, output])] : outputs, output);
  suggestMeasures(measures);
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
  for (const choice of byId("views").elements) {
    choice.parentElement.hidden = !views.includes(choice.value);
    choice.checked = choice.value === (views.includes(draft.view) ? draft.view : shown);
  }
}

function offerOutputs(labels, chosen) {
  const menu = byId("output");
  menu.hidden = labels.length < 2;
  fill(
    menu,
    labels.map((value) => element("option", { value }, value.replaceAll("_", " "))),
  );
  menu.value = chosen;
}
