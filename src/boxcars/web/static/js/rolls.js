// The Roll button, and the dice that it shows.

import { newestOnly } from "./api.js";
import { byId, element, fill } from "./dom.js";
import { isSwept, toRollRequest } from "./draft.js";
import { draft, onChange } from "./store.js";

const MOST_DICE = 120;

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
  const charted = draft.game && !isSwept(draft) && byId("output").value;
  return toRollRequest(draft, charted ? [charted] : []);
}

function row({ label, text, terms = [] }) {
  const total = element("strong", {}, text);
  // What a calculator rolls on the way is its own bookkeeping, not the dice on a table.
  if (draft.game) return element("div", { class: "bare" }, label.replaceAll("_", " "), total);
  const dice = element("div", { class: "dice" }, withinLimit(terms).map(term));
  return element("div", {}, element("small", {}, label), dice, total);
}

function withinLimit(terms) {
  const count = terms.reduce((sum, { dice }) => sum + dice.length, 0);
  return count <= MOST_DICE ? terms : [{ label: `${count} dice`, dice: [] }];
}

function term({ label, dice }, _index, terms) {
  const isNamed = label && (terms.length > 1 || dice.length === 0);
  return element("span", { class: "term" }, isNamed && element("small", {}, label), dice.map(die));
}

function die({ value, marks, counts_as }) {
  const face = counts_as === null ? `${value}` : `${value}→${counts_as}`;
  const title = [face, ...marks].join(", ");
  const kinds = ["die", ...marks].join(" ");
  return element("span", { class: kinds, role: "img", title, "aria-label": title }, face);
}
