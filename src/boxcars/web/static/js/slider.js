// One numeric parameter: a slider, a box to type in, and a button that sweeps it.

import { element, iconButton, showUnlessTyping } from "./dom.js";
import { isSwept, without } from "./draft.js";
import { toNumber } from "./numbers.js";
import { change, draft } from "./store.js";

const MOST_SWEPT_POINTS = 50;
const CURVES_EACH_SIDE = 2;

/**
 * `scale` is `{min, max, step, unit}`, where the unit is "%" or "". `set` receives text.
 * The track stretches to reach a typed value, but not past the scale's `least` and `most`.
 * `size` gives the number for a value. Call `show` on the result with each new value,
 * and any remark on it.
 */
export function slider({ label, name, scale, placeholder, help, size = toNumber, set }) {
  const { min, max, step, unit, least, most } = scale;
  const range = element("input", {
    type: "range",
    min,
    max,
    step,
    "aria-label": `${label} slider`,
  });
  const box = element("input", {
    type: "text",
    placeholder,
    "aria-label": label,
    autocomplete: "off",
  });
  const values = element("input", {
    type: "text",
    class: "values",
    "aria-label": `${label} values`,
  });
  const toggle = iconButton("sweep", `Sweep ${label}`, () => toggleSweep(name, range, unit));
  const caption = element("span", { class: "caption" }, label);
  const note = element("small", { class: "remark" });
  const node = element(
    "div",
    { class: "field slider", title: help },
    caption,
    range,
    box,
    values,
    toggle,
    note,
  );

  range.addEventListener("input", () => {
    box.value = range.value + unit;
    set(box.value);
  });
  box.addEventListener("input", () => set(box.value.trim()));
  values.addEventListener("input", () =>
    change({ sweep: { ...draft.sweep, [name]: values.value } }),
  );

  function show(value, remark = "") {
    const swept = Object.hasOwn(draft.sweep, name);
    node.classList.toggle("swept", swept);
    toggle.setAttribute("aria-pressed", swept);
    showUnlessTyping(values, swept ? String(draft.sweep[name]) : "");
    showUnlessTyping(box, value);
    const number = size(value ?? placeholder) * (unit ? 100 : 1);
    node.classList.toggle("unset", !Number.isFinite(number) && !swept);
    // Dice have no place on a track, so the box takes its room.
    node.classList.toggle("worded", /d\s*[\d{(%F]/i.test(value ?? ""));
    note.textContent = swept ? "" : remark;
    const allowed = Math.min(Math.max(number, least ?? number), most ?? number);
    place(range, Number.isFinite(number) ? allowed : min);
  }
  return { node, show };
}

/** A scale that leaves room on both sides of a value about which nothing else is known. */
export function scaleAround(value) {
  const reach = Math.max(10, Math.ceil(Math.abs(value) * 2) || 0);
  if (value > 0 && value < 1) return { min: 0, max: 1, step: 0.01, unit: "" };
  const min = value < 0 ? -reach : Number(Number.isInteger(value) && value > 1);
  return { min, max: reach, step: value % 1 ? 0.25 : 1, unit: "" };
}

function place(range, number) {
  if (number > Number(range.max)) range.max = Math.ceil(number);
  if (number < Number(range.min)) range.min = Math.floor(number);
  range.value = number;
  range.style.setProperty("--filled", (range.value - range.min) / (range.max - range.min));
}

function toggleSweep(name, range, unit) {
  if (Object.hasOwn(draft.sweep, name)) {
    const sweep = without(draft.sweep, name);
    change({ sweep, ...(!isSwept({ sweep }) && { measure: "", solve: "" }) });
    return;
  }
  // A sweep has two axes at most. The second gets a curve for each value, so it has only a few.
  const first = Object.entries(draft.sweep).slice(0, 1);
  const values = sweptValues(range, unit, first.length > 0 ? CURVES_EACH_SIDE : Infinity);
  change({ sweep: Object.fromEntries([...first, [name, values]]), sample: null });
}

/** The slider's range as text, or so many strides of it on each side of the thumb. */
function sweptValues({ min, max, step, valueAsNumber: value }, unit, reach) {
  const points = reach === Infinity ? MOST_SWEPT_POINTS : MOST_SWEPT_POINTS / 2;
  const stride = step * Math.ceil((max - min) / step / points);
  const [low, high] = [
    Math.max(min, value - reach * stride),
    Math.min(max, value + reach * stride),
  ];
  const written = (number) => Number(number.toPrecision(12)) + unit;
  const ends = `${written(low)}..${written(high)}`;
  return stride === 1 ? ends : `${ends}:${written(stride)}`;
}
