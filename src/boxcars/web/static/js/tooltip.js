// The chart's tooltip. Vega's own writes markup, and appears only exactly over a mark.

import { byId, element, fill } from "./dom.js";

const GAP = 14;
const MOST_LINES = 16;

const tip = byId("tooltip");
const crosshair = byId("crosshair");

/** For Vega to call with the fields of the mark under the pointer. */
export function markTooltip(_handler, event, _item, fields) {
  if (fields) show(Object.entries(fields), event);
  else hideTooltip();
}

/** Along a number line, show every series at the position nearest to the pointer. */
export function columnTooltip(event, view, rows) {
  const box = view.container().querySelector("svg").getBoundingClientRect();
  const [left, top] = view.origin();
  const place = (row) => box.left + view.padding().left + left + view.scale("x")(row.x);
  const distance = (row) => Math.abs(place(row) - event.clientX);
  const nearest = rows.reduce((best, row) => (distance(row) < distance(best) ? row : best));
  const column = rows.filter(({ x }) => x === nearest.x);
  const isColoured = rows.some(({ series }) => series !== nearest.series);
  const lines = column.slice(0, MOST_LINES).flatMap(({ series, text, interval }) => {
    const line = [series, text, isColoured && view.scale("color")(series)];
    return interval ? [line, ["", interval]] : [line];
  });
  const more = column.length > MOST_LINES ? [[`and ${column.length - MOST_LINES} more`, ""]] : [];
  show([["At", nearest.label], ...lines, ...more], event);
  crosshair.hidden = false;
  crosshair.style.height = `${view.height()}px`;
  crosshair.style.translate = `${place(nearest)}px ${box.top + view.padding().top + top}px`;
}

export function hideTooltip() {
  tip.hidden = true;
  crosshair.hidden = true;
}

function entry([name, value, color]) {
  const term = element("dt", { class: color && "keyed" }, name);
  if (color) term.style.setProperty("--key", color);
  return [term, element("dd", {}, `${value}`)];
}

function show(lines, { clientX: x, clientY: y }) {
  tip.hidden = false;
  fill(tip, lines.map(entry));
  const left = x + GAP + tip.offsetWidth < innerWidth ? x + GAP : x - GAP - tip.offsetWidth;
  tip.style.translate = `${Math.max(left, 0)}px ${Math.max(y - GAP - tip.offsetHeight, 0)}px`;
}
