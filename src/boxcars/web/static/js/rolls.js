// The Roll button, and the dice that it shows.

import { newestOnly } from "./api.js";
import { byId, element, fill } from "./dom.js";
import { toRollRequest } from "./draft.js";
import { draft, onChange } from "./store.js";

const tray = byId("rolls");
let rolled = null;

const send = newestOnly("present", (reply, request) => {
  if (JSON.stringify(request) !== rolled) return;
  fill(tray, reply.rolls?.map(row) ?? element("small", {}, `No roll: ${reply.error.message}.`));
});

export function startRolls() {
  byId("roll").addEventListener("click", roll);
  addEventListener("keydown", (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) roll();
  });
  onChange(() => {
    if (rolled === null || rolled === JSON.stringify(request())) return;
    rolled = null;
    fill(tray);
  });
}

function roll() {
  rolled = JSON.stringify(request());
  send(request());
}

/** A calculator's outputs are unrelated rolls, so only the one in the chart is rolled. */
function request() {
  const charted = draft.game && byId("output").value;
  return toRollRequest(draft, charted ? [charted] : []);
}

function row({ label, pieces, aside, result }) {
  const outcome = element("strong", {}, result);
  if (draft.game) return element("div", { class: "bare" }, label, outcome);
  const note = aside && element("small", {}, `(${aside})`);
  const dice = element("div", { class: "dice" }, pieces.map(piece), note);
  return element("div", {}, element("small", {}, label), dice, outcome);
}

function piece(words) {
  const isDice = Array.isArray(words);
  return isDice ? element("span", { class: "term" }, words.map(die)) : element("code", {}, words);
}

function die({ face, marks }) {
  const title = [face, ...marks].join(", ");
  const kinds = ["die", ...marks].join(" ");
  return element("span", { class: kinds, role: "img", title, "aria-label": title }, face);
}
