// Fits a chart's spec, which is made for a white page of fixed width, to an element.

const BLUES = new Map([
  ["#0072b2", "#56b4e9"],
  ["#56b4e9", "#0072b2"],
]);
const NARROW = 520;
const AXIS_WIDTH = 70;
const LETTER_WIDTH = 7.5;
const SHORT_NAME = 4 * LETTER_WIDTH; // such as numbers, of which some may be left out
const LONGEST_NAME = 220;
const KEY_WIDTH = 28;
const STACKED_MARGIN = 90; // Vega-Lite cannot fit stacked panels by itself

export function fitted(spec, datasets, frame) {
  const width = frame.clientWidth;
  const isNarrow = width < NARROW;
  const resized = (panel, margin) => ({
    ...legible(panel, datasets[panel.data.name], width - margin),
    width: width - margin,
    height: panel.height * (isNarrow ? 0.65 : 0.85),
  });
  const sized = spec.vconcat
    ? { ...spec, vconcat: spec.vconcat.map((panel) => resized(panel, STACKED_MARGIN)) }
    : { ...resized(spec, 0), autosize: { type: "fit-x", contains: "padding" } };
  const style = getComputedStyle(frame);
  const config = restyled(spec.config, style, legendFor(Object.values(datasets).flat(), width));
  const whole = { ...sized, config, padding: 4, background: style.backgroundColor };
  return style.colorScheme === "dark" ? JSON.parse(JSON.stringify(whole), forDark) : whole;
}

/** Names along the axis slant, and a map's cells lose their figures, where they would collide. */
function legible(panel, rows, width) {
  const fitting = structuredClone(panel);
  const longest = (field) =>
    rows.reduce((most, row) => Math.max(most, row[field]?.length ?? 0), 0) * LETTER_WIDTH;
  const room = width - AXIS_WIDTH / 2 - Math.min(longest("second"), LONGEST_NAME);
  for (const part of [fitting, ...(fitting.layer ?? [])]) {
    const x = part.encoding?.x;
    if (x?.type !== "nominal") continue;
    const names = x.scale?.domain ?? rows.map((row) => row[x.field]);
    const column = room / new Set(names).size;
    if (longest(x.field) > Math.max(column, SHORT_NAME)) x.axis.labelAngle = -45;
    if (longest("brief") > column)
      part.layer = part.layer.filter(({ mark }) => mark.type !== "text");
  }
  return fitting;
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
