// The row of tabs: the editor, then each calculator. Each keeps its own draft.

import { games } from "./calculators.js";
import { button, byId, fill } from "./dom.js";
import { toDraft } from "./draft.js";
import { TAB_NAMES } from "./names.js";
import { navigate } from "./navigation.js";
import { draft, onOpen } from "./store.js";
import { leftIn } from "./work.js";

export function startTabs(welcome) {
  const tabs = new Map([[null, tab(null, "Dice", welcome)]]);
  const order = [...Object.keys(TAB_NAMES), ...games.map(({ name }) => name)];
  const inOrder = games.toSorted((a, b) => order.indexOf(a.name) - order.indexOf(b.name));
  for (const { name, title, example } of inOrder) {
    const first = { question: { game: name, params: example } };
    tabs.set(name, tab(name, TAB_NAMES[name] ?? name, first, title));
  }
  fill(byId("tabs"), [...tabs.values()]);
  onOpen(() => {
    for (const [game, node] of tabs) node.setAttribute("aria-current", game === draft.game);
    byId("tabs").scrollLeft = tabs.get(draft.game).offsetLeft - byId("tabs").clientWidth / 3;
    byId("program-panel").hidden = draft.game !== null;
    byId("form").hidden = draft.game === null;
  });
}

function tab(game, label, first, title) {
  const onclick = () => game !== draft.game && navigate(leftIn(game) ?? toDraft(first));
  return button({ title, onclick }, label);
}
