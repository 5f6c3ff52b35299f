// Building elements. Strings always become text, never markup: a share link holds a stranger's words.

export const byId = (id) => document.getElementById(id);

/** An element. Attributes named `on...` are listeners; absent attributes and children are skipped. */
export function element(tag, attributes = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (isPresent(value)) node.setAttribute(name, value === true ? "" : value);
  }
  fill(node, children);
  return node;
}

export function fill(node, ...children) {
  const fragment = document.createDocumentFragment();
  for (const child of children.flat(Infinity).filter(isPresent)) fragment.append(child);
  node.replaceChildren(fragment);
}

export function button(attributes, ...children) {
  return element("button", { type: "button", ...attributes }, children);
}

/** A button that shows only a picture, and so is named by its label. */
export function iconButton(icon, label, onclick) {
  return button({ class: `icon ${icon}`, "aria-label": label, title: label, onclick });
}

/** A cross. A double click removes one thing, and not also the next, which takes its place. */
export function removeButton(label, remove) {
  return iconButton("close", label, ({ detail }) => detail < 2 && remove());
}

/** Text in which `backticks` mark what to type. */
export function withCode(text) {
  return text.split("`").map((part, index) => (index % 2 ? element("code", {}, part) : part));
}

/** Show a value in a text box, unless someone is typing there. */
export function showUnlessTyping(input, value) {
  if (document.activeElement !== input) input.value = value ?? "";
}

const isPresent = (value) => value !== null && value !== undefined && value !== false;
