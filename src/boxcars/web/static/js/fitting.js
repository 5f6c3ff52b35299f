// Fits a chart's spec, which is made for a white page of fixed width, to an element.

const BLUES = new Map([
  ["#0072b2", "#56b4e9"],
  ["#56b4e9", "#0072b2"],
]);
const NARROW = 520;
const AXIS_WIDTH = 70;
const LETTER_WIDTH = 7.5;
const KEY_WIDTH = 28;
const STACKED_MARGIN = 90; // Vega-Lite cannot fit stacked panels by itself

export function fitted(spec, rows, frame) {
  const width = frame.clientWidth;
  const isNarrow = width < NARROW;
  const resized = (panel, margin) => ({
    ...panel,
    width: width - margin,
    height: panel.height * (isNarrow ? 0.65 : 0.85),
  });
  const sized = spec.vconcat
    ? { ...spec, vconcat: spec.vconcat.map((panel) => resized(panel, STACKED_MARGIN)) }
    : { ...resized(spec, 0), autosize: { type: "fit-x", contains: "padding" } };
  const style = getComputedStyle(frame);
  const config = restyled(spec.config, style, legendFor(rows, width));
  const whole = { ...sized, config, padding: 4, background: style.backgroundColor };
  return style.colorScheme === "dark" ? JSON.parse(JSON.stringify(whole), forDark) : whole;
}

/** The palette's two blues change places, and a gradient starts brighter, for a dark page. */
function forDark(key, value) {
  const swapped = (color) => BLUES.get(color) ?? color;
  if (key === "range" && Array.isArray(value)) return value.map(swapped);
  if (key === "scheme" && value.extent) return { ...value, extent: [0.3, 1] };
  return key === "color" || key === "stroke" ? swapped(value) : value;
}

/** A legend above the chart, with as many columns as its longest name allows. */
function legendFor(rows, width) {
  const room = width - AXIS_WIDTH;
  const letters = rows.reduce(
    (most, row) => Math.max(most, (row.series ?? row.text ?? "").length),
    1,
  );
  const columns = Math.max(Math.floor(room / (letters * LETTER_WIDTH + KEY_WIDTH)), 1);
  const labelLimit = room / columns - KEY_WIDTH / 2;
  return { orient: "top", columns, labelLimit, labelFontSize: 13, offset: 10 };
}

function restyled(config, { color, borderTopColor: line, fontFamily: font }, legend) {
  const text = { labelColor: color, titleColor: color, titleFontWeight: "normal" };
  return {
    ...config,
    font,
    axis: { ...config.axis, ...text, gridColor: line, domainColor: line, tickColor: line },
    legend: { ...config.legend, ...text, ...legend },
    rule: { ...config.rule, color },
    text: { ...config.text, color, fontSize: 12 },
    title: { ...config.title, color },
  };
}
