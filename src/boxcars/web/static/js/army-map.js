// The heat maps of the Army tab. They are tables of buttons, so a keyboard reaches every cell.

import { button, element, fill } from "./dom.js";

const PHASES = { shooting: "Shooting", melee: "Melee" };

const drawn = new WeakMap(); // each frame's tables, and what they are tables of

/** Cells are added to the tables in place, so that one can be pressed while others arrive. */
export function drawMaps(frame, { units, targets, cells }, measure, title, openQuestion) {
  const known = drawn.get(frame);
  if (known?.cells !== cells || known.size !== units.length || known.measure !== measure) {
    const tables = Object.entries(PHASES).map(([phase, name]) => [
      phase,
      blank(`${name}: ${title.toLowerCase()}`, units, targets),
    ]);
    drawn.set(frame, { cells, size: units.length, measure, tables: Object.fromEntries(tables) });
    fill(frame, units.length > 0 && tables.map(([, table]) => element("div", {}, table)));
  }
  const { tables } = drawn.get(frame);
  const shown = cells.filter(({ figures }) => figures[measure]);
  const most = Math.max(0, ...shown.map(({ figures }) => figures[measure].value));
  for (const { unit, target, phase, figures, question } of shown) {
    const place = tables[phase].tBodies[0].rows[unit].cells[target + 1];
    const { value, text } = figures[measure];
    if (!place.firstChild) {
      const title = `${units[unit]} against ${targets[target]}: open in the calculator`;
      place.append(button({ title, onclick: () => openQuestion(question) }, text));
    }
    place.style.setProperty("--heat", most && value / most);
  }
}

function blank(caption, units, targets) {
  const row = (name) =>
    element(
      "tr",
      {},
      element("th", { scope: "row" }, name),
      targets.map(() => element("td")),
    );
  const heads = targets.map((name) => element("th", { scope: "col" }, name));
  return element(
    "table",
    {},
    element("caption", {}, caption),
    element("thead", {}, element("tr", {}, element("td"), heads)),
    element("tbody", {}, units.map(row)),
  );
}
