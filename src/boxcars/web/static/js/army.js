// The Army tab: one or two lists, and what each unit does to each target.

import { post } from "./api.js";
import { drawMaps } from "./army-map.js";
import { button, element, fill } from "./dom.js";
import { local, session } from "./storage.js";

const LARGEST_FILE_BYTES = 2_900_000; // in base64, this still fits a request
const MEASURES = {
  damage: "Mean damage",
  wiped: "Chance to wipe out",
  per_100_points: "Damage per 100 points",
};
const SWITCHES = {
  stationary: "Stationary",
  charged: "Charged",
  half_range: "Half range",
  cover: "Target in cover",
  unseen: "Target unseen",
};

// This window's own lists come first, and a new window takes up those that were last used.
const kept = session.get("armies") ?? local.get("armies") ?? {};
const lists = { army: kept.army ?? null, against: kept.against ?? null };
const params = kept.params ?? { half_range: true };
let measure = Object.hasOwn(MEASURES, kept.measure) ? kept.measure : "damage";
let found = null; // the names, cells and notes so far
let filling = new AbortController();
let openQuestion = null;

const slots = element("div", { class: "slots" });
const problem = element("p", { id: "army-problem", role: "alert" });
const progress = element("progress", { "aria-label": "Cells worked out", hidden: true });
const maps = element("div", { id: "army-maps", "aria-busy": "false" });
const notes = element("ul", { id: "army-notes" });
const results = element("div", { class: "results", hidden: true });

/** Fill the panel. It gives a function to call whenever the panel is shown. */
export function startArmy(panel, open) {
  openQuestion = open;
  const fold = element(
    "details",
    {},
    element("summary", {}, "Guesses, and what was left out"),
    notes,
  );
  fill(results, controls(), progress, maps, fold);
  fill(panel, slots, problem, results);
  drawSlots();
  // A file dropped beside the panel would make the browser leave the page.
  addEventListener("dragover", (event) => panel.hidden || event.preventDefault());
  addEventListener("drop", (event) => {
    if (panel.hidden) return;
    event.preventDefault();
    take([...event.dataTransfer.files], event.target.closest?.(".slot")?.dataset.side ?? "army");
  });
  return () => found || workOut();
}

function drawSlots() {
  const example = button({ class: "quiet", onclick: () => load("army", {}) }, "Try an example");
  const standard = button(
    { class: "quiet", onclick: () => keep("against", null) },
    "Use standard targets",
  );
  const invitation =
    "Drop a .rosz, .ros or New Recruit .json file here. It is sent to nobody else.";
  fill(
    slots,
    slot("army", "Your army", invitation, !lists.army && example),
    slot(
      "against",
      "Against",
      "Six standard targets, or drop a second list.",
      lists.against && standard,
    ),
  );
}

function slot(side, title, ifEmpty, other) {
  const list = lists[side];
  const onchange = ({ target }) => {
    take([...target.files], side);
    target.value = "";
  };
  const picker = element("input", {
    type: "file",
    id: `${side}-file`,
    multiple: true,
    hidden: true,
    onchange,
  });
  const choose = button(
    { "aria-label": `${title}: choose a file`, onclick: () => picker.click() },
    "Choose a file",
  );
  return element(
    "div",
    { class: "slot", "data-side": side },
    element("h2", {}, title),
    element(
      "p",
      {},
      list ? `${list.name}: ${list.points} points, ${list.edition}th edition` : ifEmpty,
    ),
    element("div", {}, picker, choose, other),
  );
}

function controls() {
  const choose = ({ target }) => {
    measure = target.value;
    store();
    draw();
  };
  const set = (name, value) => {
    params[name] = value;
    store();
    workOut();
  };
  const box = ([name, label]) => {
    const onchange = ({ target }) => set(name, target.checked);
    return element(
      "label",
      {},
      element("input", { type: "checkbox", checked: params[name], onchange }),
      label,
    );
  };
  const options = Object.entries(MEASURES).map(([value, label]) =>
    element("option", { value, selected: value === measure }, label),
  );
  const buffs = element("input", {
    type: "text",
    value: params.all,
    placeholder: "reroll-hits=ones",
    autocapitalize: "off",
    onchange: ({ target }) => set("all", target.value.trim() || null),
  });
  return element(
    "div",
    { class: "controls" },
    element("select", { "aria-label": "Figure to map", onchange: choose }, options),
    Object.entries(SWITCHES).map(box),
    element("label", {}, "All attacks", buffs),
  );
}

/** One file goes to the side that it was dropped on. Of two, the second is the enemy. */
async function take(files, side) {
  if (files.length > 2) return complain({ message: "drop one list, or two" });
  const sides = files.length === 2 ? ["army", "against"] : [side];
  for (const [place, file] of files.entries()) {
    const { name, size } = file;
    if (size > LARGEST_FILE_BYTES) {
      return complain({ message: `'${name}' is too large for the page`, hint: "zip it" });
    }
    const data = await inBase64(file);
    if (data === null) return complain({ message: `'${name}' is not a file that can be read` });
    if (!(await load(sides[place], { name, data }))) return;
  }
}

function inBase64(file) {
  return new Promise((resolve) => {
    const reader = new FileReader();
    reader.onloadend = () =>
      resolve(reader.result?.split(";base64,")[1] ?? (reader.error ? null : ""));
    reader.readAsDataURL(file);
  });
}

/** Whether the list could be read. */
async function load(side, upload) {
  const { army, error } = await post("roster", upload);
  if (error) complain(error);
  else keep(side, army);
  return !error;
}

function keep(side, list) {
  lists[side] = list;
  store();
  drawSlots();
  workOut();
}

function store() {
  for (const shelf of [session, local]) shelf.set("armies", { ...lists, params, measure });
}

async function workOut() {
  filling.abort();
  filling = new AbortController();
  const { signal } = filling;
  complain(null);
  if (!lists.army) return;
  const question = { army: lists.army, against: lists.against ?? "standard", params };
  found = { units: [], targets: [], cells: [], notes: new Set(), done: 0, total: 1 };
  results.hidden = false;
  showBusy(true);
  while (found.done < found.total) {
    draw();
    // A few cells take a moment, so a request is left to finish: that keeps its worker alive.
    const { error, cells, notes, ...rest } = await post("army", { question, start: found.done });
    if (signal.aborted) return;
    if (error) {
      complain(error);
      break;
    }
    Object.assign(found, rest).cells.push(...cells);
    for (const note of notes) found.notes.add(note);
  }
  draw();
  showBusy(false);
}

function draw() {
  Object.assign(progress, { max: found.total || 1, value: found.done });
  drawMaps(maps, found, measure, MEASURES[measure], openQuestion);
  fill(
    notes,
    [...found.notes].map((note) => element("li", {}, note)),
  );
}

function showBusy(isBusy) {
  maps.setAttribute("aria-busy", isBusy);
  progress.hidden = !isBusy;
}

function complain(error) {
  const sentence = (words) =>
    words ? `${words[0].toUpperCase()}${words.slice(1)}${words.endsWith("?") ? "" : "."} ` : "";
  problem.textContent = error ? sentence(error.message) + sentence(error.hint) : "";
}
