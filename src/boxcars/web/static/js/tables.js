// The answer's tables and the remarks between them, from the blocks that the server lays out.

import { element, withCode } from "./dom.js";

const ROOMY_COLUMNS = 5;

export function tables(blocks) {
  return blocks.map((block) =>
    block.type === "table"
      ? table(block)
      : element("p", { class: block.role }, withCode(block.text)),
  );
}

function table({ header, rows, bars = [], footer = [] }) {
  const hasBars = bars.length > 0;
  const cell = hasBars ? (text) => element("td", {}, text) : shadedCells(rows);
  const row = ([label, ...texts], index) =>
    element(
      "tr",
      {},
      element("th", { scope: "row" }, label),
      texts.map(cell),
      hasBars && element("td", { class: "bar" }, withShare(element("div"), bars[index])),
    );
  const titles = [...header, ...(hasBars ? [""] : [])].map((title) =>
    title ? element("th", { scope: "col" }, title) : element("td"),
  );
  const head = header.length > 0 && element("thead", {}, element("tr", {}, titles));
  const whole = element(
    "table",
    { class: !hasBars && "even" },
    head,
    element("tbody", {}, rows.map(row)),
    footer.length > 0 && element("tfoot", {}, footer.map(totals)),
  );
  whole.classList.toggle("crowded", header.length > ROOMY_COLUMNS);
  whole.style.setProperty("--columns", Math.max(header.length - 1, 1));
  // It scrolls, so the keyboard must be able to reach it.
  return element("div", { tabindex: 0, role: "group", "aria-label": "Table" }, whole);
}

function totals([label, ...texts]) {
  const cells = texts.map((text) => element("td", {}, text));
  return element("tr", {}, element("th", { scope: "row" }, label), cells);
}

/** With several columns of chances there is no room for bars, so each cell holds its own. */
function shadedCells(rows) {
  const percent = (text) => Number(/([\d.]+)%$/.exec(text)?.[1] ?? 0);
  const most = rows.flatMap((row) => row.slice(1)).reduce((a, b) => Math.max(a, percent(b)), 0);
  return (text) =>
    percent(text) > 0
      ? withShare(element("td", { class: "shaded" }, text), percent(text) / most)
      : element("td", {}, text);
}

function withShare(node, share) {
  node.style.setProperty("--share", share);
  return node;
}
