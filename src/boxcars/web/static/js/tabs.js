// The row of tabs: the editor, then each calculator. Each keeps its own draft.

import { button, byId, fill } from "./dom.js";
import { toDraft } from "./draft.js";
import { navigate } from "./sharing.js";
import { draft, onChange, onOpen } from "./store.js";

const LABELS = {
  dnd5e: "D&D attack",
  "dnd5e-save": "D&D save",
  warhammer: "Warhammer",
  pool: "Pool",
  versus: "Versus",
  proc: "Proc",
  prd: "PRD",
  pity: "Pity",
  binomial: "Binomial",
};

export function startTabs(games, firstProgram) {
  const drafts = new Map([[null, toDraft(firstProgram)]]);
  const tabs = new Map([[null, tab(null, "Dice")]]);
  const order = Object.keys(LABELS);
  const inOrder = games.toSorted((a, b) => order.indexOf(a.name) - order.indexOf(b.name));
  for (const { name, title, example } of inOrder) {
    drafts.set(name, toDraft({ question: { game: name, params: example } }));
    tabs.set(name, tab(name, LABELS[name] ?? name, title));
  }

  function tab(game, label, title) {
    const onclick = () => game !== draft.game && navigate(drafts.get(game));
    return button({ title, onclick }, label);
  }

  fill(byId("tabs"), [...tabs.values()]);
  onChange(() => drafts.set(draft.game, draft));
  onOpen(() => {
    for (const [game, node] of tabs) node.setAttribute("aria-current", game === draft.game);
    byId("tabs").scrollLeft = tabs.get(draft.game).offsetLeft - byId("tabs").clientWidth / 3;
    byId("program-panel").hidden = draft.game !== null;
    byId("form").hidden = draft.game === null;
  });
}
