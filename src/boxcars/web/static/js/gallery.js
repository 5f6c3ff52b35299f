// The gallery of examples, which can be searched, and the samples of the syntax guide.

import { get } from "./api.js";
import { button, byId, element, fill } from "./dom.js";
import { toDraft } from "./draft.js";
import { navigate } from "./navigation.js";

const search = byId("search");

let shelves = [];

export async function startGallery(examples) {
  for (const sample of byId("guide").querySelectorAll("dt button")) {
    sample.addEventListener("click", () => choose({ question: { program: sample.textContent } }));
  }
  search.addEventListener("input", render);
  shelves = [...examples, ...(await get("internal/recipes.json"))];
  render();
}

function render() {
  const words = search.value.toLowerCase().split(/\s+/);
  const found = shelves.flatMap(({ title, examples }) => {
    const cards = examples.filter((example) => mentions(words, title, example)).map(card);
    const shelf = [element("h3", {}, title), element("div", { class: "shelf" }, cards)];
    return cards.length > 0 ? shelf : [];
  });
  fill(byId("shelves"), found.length > 0 ? found : element("p", {}, "No example has those words."));
}

function mentions(words, shelf, { title, about, question }) {
  const text = [shelf, title, about, question.program, question.game].join(" ").toLowerCase();
  return words.every((word) => text.includes(word));
}

function card(example) {
  const onclick = () => choose(example);
  return button({ onclick }, element("b", {}, example.title), element("span", {}, example.about));
}

function choose({ question, view }) {
  document.querySelector("dialog[open]").close();
  navigate(toDraft({ question, view }));
}
