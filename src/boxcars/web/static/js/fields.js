// The control for one of a calculator's parameters, as `GET /api/games` describes it.
// Each is `{node, show}`. `set` receives the new value, or undefined to leave the parameter out.

import { element, showUnlessTyping } from "./dom.js";
import { toNumber } from "./numbers.js";
import { scaleAround, slider } from "./slider.js";

const CONTROLS = { flag, choice, int: numeric, number: numeric, chance: numeric };

/** `fallback` is the value that the parameter has when it is left out. */
export function field(parameter, { fallback, path, set }) {
  const control = hasSlider(parameter) ? numeric : (CONTROLS[parameter.kind] ?? text);
  const made = control(parameter, { fallback, path, set });
  made.node.dataset.path = path;
  return made;
}

/** Dice that default to a number, like a weapon's attacks, mostly are one. The box takes either. */
export function hasSlider({ kind, default: usually, usual }) {
  return CONTROLS[kind] === numeric || (kind === "dice" && Boolean(usually > 0 || usual));
}

function flag({ label, help }, { fallback, set }) {
  const onchange = () => set(box.checked === Boolean(fallback) ? undefined : box.checked);
  const box = element("input", { type: "checkbox", onchange });
  const show = (value) => {
    box.checked = !/^(false|no|off|0|null)$/i.test(value ?? fallback ?? false);
  };
  return { node: element("label", { title: help }, box, label), show };
}

function choice(parameter, { fallback, set }) {
  const option = (value) =>
    element("option", { value }, parameter.names?.[value] ?? (value || "–"));
  const choices = fallback === null ? ["", ...parameter.choices] : parameter.choices;
  const onchange = () => set(menu.value || undefined);
  const menu = element("select", { "aria-label": parameter.label, onchange }, choices.map(option));
  const show = (value) => {
    const chosen = String(value ?? fallback ?? "");
    // A link may spell it another way.
    if (![...menu.options].some((each) => each.value === chosen)) menu.append(option(chosen));
    menu.value = chosen;
  };
  return { node: labelled(parameter, menu), show };
}

function text(parameter, { fallback, set }) {
  const words = parameter.choices.length > 0 && `${parameter.choices.slice(0, 2).join(", ")}…`;
  const example = parameter.kind === "text" ? words : "such as 2d6+3";
  const box = element("input", {
    type: "text",
    placeholder: fallback ?? example,
    "aria-label": parameter.label,
    autocapitalize: "off",
    autocomplete: "off",
    spellcheck: "false",
    oninput: () => set(box.value.trim() || undefined),
  });
  const note = element("small", { class: "remark" });
  const show = (value, remark = "") => {
    showUnlessTyping(box, value);
    note.textContent = remark;
  };
  return { node: labelled(parameter, box, note), show };
}

function numeric(parameter, { fallback, path, set }) {
  const { node, show } = slider({
    label: parameter.label,
    help: parameter.help,
    name: path,
    scale: scale(parameter, fallback),
    placeholder: parameter.names?.[fallback] ?? fallback ?? "–",
    size: (value) => toNumber(meant(parameter, value)),
    set: (typed) => set(typed || undefined),
  });
  return { node, show: (value, remark) => show(value, remark || reading(parameter, value)) };
}

function meant({ spellings = {} }, value) {
  const typed = String(value).toLowerCase();
  return Object.hasOwn(spellings, typed) ? spellings[typed] : value;
}

/** How a value was read, where that is not plain to see. */
function reading(parameter, value) {
  const number = toNumber(meant(parameter, value));
  const name = value && meant(parameter, value) === null ? "none" : parameter.names?.[number];
  if (name) return name === value ? "" : `Read as ${name}.`;
  const isBare = parameter.kind === "chance" && number > 0 && number <= 1 && !/[%+]/.test(value);
  return isBare ? `Read as ${Number((number * 100).toPrecision(4))}%.` : "";
}

function scale({ kind, usual, minimum, maximum, positive }, fallback) {
  if (kind === "chance") {
    return { min: positive ? 1 : 0, max: 100, step: 1, unit: "%", least: 0, most: 100 };
  }
  const guess = scaleAround(toNumber(fallback));
  const [min, max] = usual ?? [minimum ?? (kind === "dice" ? 1 : guess.min), maximum ?? guess.max];
  return { min, max, step: kind === "number" ? 0.25 : 1, unit: "", least: minimum, most: maximum };
}

function labelled({ label, help }, ...control) {
  const caption = element("span", { class: "caption" }, label);
  return element("label", { class: "field", title: help }, caption, control);
}
