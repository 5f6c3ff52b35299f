// Fits a chart's spec, which is made for a white page of fixed width, to an element.

const BLUES = new Map([
  ["#0072b2", "#56b4e9"],
  ["#56b4e9", "#0072b2"],
]);
const NARROW = 520;
const STACKED_MARGIN = 90; // Vega-Lite cannot fit stacked panels by itself

export function fitted(spec, frame) {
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
  const config = restyled(spec.config, style, isNarrow);
  const whole = { ...sized, config, padding: 4, background: style.backgroundColor };
  return style.colorScheme === "dark" ? JSON.parse(JSON.stringify(whole), forDark) : whole;
}

/** The palette's two blues change places, since the first is dim on a dark page. */
function forDark(key, value) {
  const swapped = (color) => BLUES.get(color) ?? color;
  if (key === "range" && Array.isArray(value)) return value.map(swapped);
  return key === "color" || key === "stroke" ? swapped(value) : value;
}

function restyled(config, { color, borderTopColor: line, fontFamily: font }, isNarrow) {
  const text = { labelColor: color, titleColor: color, titleFontWeight: "normal" };
  const legend = {
    orient: "top",
    columns: isNarrow ? 2 : 5,
    labelLimit: isNarrow ? 120 : 140,
    labelFontSize: 13,
    offset: 10,
  };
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
