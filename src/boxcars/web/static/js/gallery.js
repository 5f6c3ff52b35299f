// The gallery of examples and the syntax guide, each in a dialog.

import { button, byId, element, fill } from "./dom.js";
import { toDraft } from "./draft.js";
import { navigate } from "./sharing.js";

export function startGallery(shelves) {
  fill(byId("shelves"), shelves.map(shelf));
  for (const dialog of document.querySelectorAll("dialog")) {
    byId(`open-${dialog.id}`).addEventListener("click", () => dialog.showModal());
    dialog.querySelector(".close").addEventListener("click", () => dialog.close());
    // Only the backdrop belongs to the dialog itself: its contents cover the rest.
    dialog.addEventListener("click", ({ target }) => target === dialog && dialog.close());
  }
  for (const sample of byId("guide").querySelectorAll("dt button")) {
    sample.addEventListener("click", () => choose({ question: { program: sample.textContent } }));
  }
}

function shelf({ title, examples }) {
  return [element("h3", {}, title), element("div", { class: "shelf" }, examples.map(card))];
}

function card(example) {
  const onclick = () => choose(example);
  return button({ onclick }, element("b", {}, example.title), element("span", {}, example.about));
}

function choose(example) {
  document.querySelector("dialog[open]").close();
  navigate(toDraft(example));
}
