// Opening and closing the dialogs.

import { byId } from "./dom.js";

export function startDialogs() {
  for (const dialog of document.querySelectorAll("dialog")) {
    byId(`open-${dialog.id}`)?.addEventListener("click", () => dialog.showModal());
    dialog.querySelector(".close").addEventListener("click", () => dialog.close());
    // Only the backdrop belongs to the dialog itself: its contents cover the rest.
    dialog.addEventListener("mousedown", ({ target }) => target === dialog && dialog.close());
  }
}
