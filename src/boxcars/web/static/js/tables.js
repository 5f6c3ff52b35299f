// The answer's tables and the remarks between them, from the blocks that the server lays out.

import { element } from "./dom.js";

export function tables(blocks) {
  return blocks.map((block) =>
    block.type === "table" ? table(block) : element("p", { class: block.role }, block.text),
  );
}

function table({ header, rows, bars }) {
  const hasBars = bars.length > 0;
  const titles = header.map((title) =>
    element(title ? "th" : "td", { scope: title && "col" }, title),
  );
  const head = element("thead", {}, element("tr", {}, titles, hasBars && element("td")));
  const body = rows.map(([label, ...cells], index) =>
    element(
      "tr",
      {},
      element("th", { scope: "row" }, label),
      cells.map((cell) => element("td", {}, cell)),
      hasBars && bar(bars[index]),
    ),
  );
  const whole = element("table", {}, header.length > 0 && head, element("tbody", {}, body));
  // It scrolls, so the keyboard must be able to reach it.
  return element("div", { tabindex: 0, role: "group", "aria-label": "Table" }, whole);
}

function bar(share) {
  const shape = element("div");
  shape.style.setProperty("--share", share);
  return element("td", { class: "bar" }, shape);
}
