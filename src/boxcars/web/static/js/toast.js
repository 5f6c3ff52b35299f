// Short messages that go away by themselves, and the undoing of what was removed.

import { button, byId, element } from "./dom.js";

const SHOWN_MS = 5000;
const SHOWN_WITH_ACTION_MS = 20_000;
const MOST_SHOWN = 3;

const tray = byId("toast");
const undos = [];

export function startToasts() {
  addEventListener("keydown", (event) => {
    const isUndo = event.key === "z" && (event.ctrlKey || event.metaKey) && !event.shiftKey;
    const isTyping = event.target.matches("textarea, input[type=text], input[type=search]");
    if (!isUndo || isTyping || event.defaultPrevented) return;
    event.preventDefault(); // or the browser would undo typing somewhere else
    undos.at(-1)?.();
  });
  // Behind a dialog, nothing can be pressed.
  for (const dialog of document.querySelectorAll("dialog")) {
    dialog.addEventListener("close", place);
  }
}

/** An `action` has a `label` and an `act`. Returns the message's element. */
export function toast(message, action) {
  const onclick = () => {
    node.remove();
    action.act();
  };
  const node = element("p", {}, message, action && button({ onclick }, action.label));
  place();
  tray.append(node);
  if (tray.children.length > MOST_SHOWN) tray.firstChild.remove();
  setTimeout(() => node.remove(), action ? SHOWN_WITH_ACTION_MS : SHOWN_MS);
  return node;
}

/** Say what was done. Ctrl+Z undoes it too, even after the message has gone. */
export function offerUndo(message, undo) {
  const act = () => {
    undos.splice(undos.indexOf(act), 1);
    node.remove();
    undo();
  };
  const node = toast(message, { label: "Undo", act });
  undos.push(act);
}

function place() {
  const parent = document.querySelector("dialog[open]") ?? document.body;
  if (tray.parentElement !== parent) parent.append(tray);
}
