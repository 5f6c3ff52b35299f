// Draws the server's Vega-Lite spec.

import { located } from "./api.js";
import { byId, element } from "./dom.js";
import { fitted } from "./fitting.js";
import { columnTooltip, hideTooltip, markTooltip } from "./tooltip.js";

// Interpreting expressions, rather than compiling them, lets the page forbid `eval`.
const OPTIONS = { actions: false, ast: true, defaultStyle: false, renderer: "svg", tooltip: false };

const frame = byId("chart");

let spec = null;
let drawn = null;
let drawing = new Promise((onload, onerror) => {
  document.head.append(element("script", { src: located("internal/vega.js"), onload, onerror }));
});

export function startChart() {
  new ResizeObserver(redrawChart).observe(frame);
  for (const name of ["pointermove", "pointerdown"]) {
    frame.addEventListener(name, (event) => {
      if (drawn && isAlongNumbers()) columnTooltip(event, drawn.view, drawn.shown.datasets.points);
    });
  }
  frame.addEventListener("mouseleave", hideTooltip);
  addEventListener("scroll", hideTooltip);
}

/** Show this chart, or none. Drawings take turns, and each draws the newest spec. */
export function drawChart(next) {
  spec = next;
  drawing = drawing.then(draw).catch(reportError);
  return drawing;
}

export function redrawChart() {
  drawChart(spec);
}

/** Draw a chart out of sight, as it is made for paper, and give what `use` makes of its view. */
export async function withPicture(picture, use) {
  await drawing;
  const { view, finalize } = await window.vegaEmbed(
    element("div"),
    structuredClone(picture),
    OPTIONS,
  );
  return use(view).finally(finalize);
}

async function draw() {
  const shown = spec;
  const { whyNoCharts } = window; // the server sends this if it could not make the library
  byId("no-chart").textContent = shown && whyNoCharts ? `No chart: ${whyNoCharts}.` : "";
  for (const id of ["chart", "png", "svg"]) byId(id).hidden = !shown || Boolean(whyNoCharts);
  if (frame.clientWidth === 0) return;
  const { datasets, ...rest } = shown;
  const design = fitted(rest, datasets, frame);
  const key = JSON.stringify(design);
  if (drawn?.key === key && drawn.shown === shown) return;
  hideTooltip();
  const rows = structuredClone(datasets); // Vega marks the rows that it is given
  if (drawn?.key === key) {
    // Compiling takes most of the time, and a slider's step seldom changes anything but the data.
    for (const name of Object.keys(rows)) drawn.view.data(name, rows[name]);
    await drawn.view.resize().runAsync();
    drawn.shown = shown;
  } else {
    drawn = { key, shown, ...(await embed({ ...design, datasets: rows })) };
  }
}

async function embed(whole) {
  drawn?.finalize();
  drawn = null;
  const tooltip = (...event) => drawn && !isAlongNumbers() && markTooltip(...event);
  frame.style.minHeight = `${frame.clientHeight}px`; // or the page would jump while it is empty
  try {
    return await window.vegaEmbed(frame, whole, { ...OPTIONS, tooltip });
  } finally {
    frame.style.minHeight = "";
  }
}

function isAlongNumbers() {
  const { vconcat, datasets } = drawn.shown;
  return !vconcat && typeof datasets.points[0]?.x === "number" && "label" in datasets.points[0];
}
