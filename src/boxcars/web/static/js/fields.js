// The control for one of a calculator's parameters, as `GET /api/games` describes it.
// Each is `{node, show}`. `set` receives the new value, or undefined to leave the parameter out.

import { element, showUnlessTyping } from "./dom.js";
import { scaleAround, slider, toNumber } from "./slider.js";

const CONTROLS = { flag, choice, int: numeric, number: numeric, chance: numeric };

/** `fallback` is the value that the parameter has when it is left out. */
export function field(parameter, { fallback, canSweep, set }) {
  // Dice that default to a number, like a weapon's attacks, mostly are one. The box takes either.
  const isMostlyNumber = parameter.kind === "dice" && parameter.default > 0;
  const control = isMostlyNumber ? numeric : (CONTROLS[parameter.kind] ?? text);
  return control(parameter, { fallback, canSweep, set });
}

function flag({ label, help }, { fallback, set }) {
  const onchange = () => set(box.checked === Boolean(fallback) ? undefined : box.checked);
  const box = element("input", { type: "checkbox", onchange });
  const show = (value) => {
    box.checked = value ?? fallback;
  };
  return { node: element("label", { title: help }, box, label), show };
}

function choice(parameter, { fallback, set }) {
  const choices = fallback === null ? ["", ...parameter.choices] : parameter.choices;
  const options = choices.map((value) => element("option", { value }, value || "none"));
  const onchange = () => set(menu.value || undefined);
  const menu = element("select", { "aria-label": parameter.label, onchange }, options);
  const show = (value) => {
    menu.value = value ?? fallback ?? "";
  };
  return { node: labelled(parameter, menu), show };
}

function text(parameter, { fallback, set }) {
  const box = element("input", {
    type: "text",
    placeholder: fallback ?? "such as 2d6+3",
    autocapitalize: "off",
    autocomplete: "off",
    spellcheck: "false",
    oninput: () => set(box.value.trim() || undefined),
  });
  return { node: labelled(parameter, box), show: (value) => showUnlessTyping(box, value) };
}

function numeric(parameter, { fallback, canSweep, set }) {
  return slider({
    label: parameter.label,
    help: parameter.help,
    name: canSweep ? parameter.name : null,
    scale: scale(parameter, fallback),
    placeholder: fallback ?? "–",
    set: (typed) => set(typed || undefined),
  });
}

function scale({ kind, usual, minimum, maximum, positive }, fallback) {
  if (kind === "chance") {
    return { min: positive ? 1 : 0, max: 100, step: 1, unit: "%", least: 0, most: 100 };
  }
  const guess = scaleAround(toNumber(fallback));
  const [min, max] = usual ?? [minimum ?? (kind === "dice" ? 1 : guess.min), maximum ?? guess.max];
  return { min, max, step: kind === "number" ? 0.25 : 1, unit: "", least: minimum, most: maximum };
}

function labelled({ label, help }, control) {
  const caption = element("span", { class: "caption" }, label);
  return element("label", { class: "field", title: help }, caption, control);
}
