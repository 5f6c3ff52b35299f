// The row of tabs: the editor, then each calculator, each with its own draft; and the army,
// which has none, and so is only a mark on an entry of the history.

import { startArmy } from "./army.js";
import { games } from "./calculators.js";
import { button, byId, fill } from "./dom.js";
import { toDraft } from "./draft.js";
import { TAB_NAMES } from "./names.js";
import { mark, navigate } from "./navigation.js";
import { draft, onOpen } from "./store.js";
import { toast } from "./toast.js";
import { leftIn } from "./work.js";

const ARMY = "army";

export function startTabs(welcome) {
  const tabs = new Map([[null, tab(null, "Dice", welcome)]]);
  const order = [...Object.keys(TAB_NAMES), ...games.map(({ name }) => name)];
  const inOrder = games.toSorted((a, b) => order.indexOf(a.name) - order.indexOf(b.name));
  for (const { name, title, example } of inOrder) {
    const first = { question: { game: name, params: example } };
    tabs.set(name, tab(name, TAB_NAMES[name] ?? name, first, title));
    if (name === "warhammer") tabs.set(ARMY, button({ onclick: openArmy }, "Army"));
  }
  const wakeArmy = startArmy(byId("army"), (question) => navigate(toDraft({ question })));
  fill(byId("tabs"), [...tabs.values()]);
  onOpen(show);

  function openArmy() {
    if (current() !== ARMY) mark({ tab: ARMY });
    show();
  }

  function show() {
    for (const [name, node] of tabs) node.setAttribute("aria-current", name === current());
    byId("tabs").scrollLeft = tabs.get(current()).offsetLeft - byId("tabs").clientWidth / 3;
    byId("program-panel").hidden = draft.game !== null;
    byId("form").hidden = draft.game === null;
    byId("army").hidden = current() !== ARMY;
    document.body.classList.toggle("on-army", current() === ARMY);
    if (current() === ARMY) wakeArmy();
  }
}

/** Whether the draft is in view. If the army hides it, this says how to get one from there. */
export function hasQuestionInView(verb) {
  if (current() === ARMY) toast(`Press a cell to open it in the calculator, and ${verb} that.`);
  return current() !== ARMY;
}

const current = () => (history.state?.tab === ARMY ? ARMY : draft.game);

function tab(game, label, first, title) {
  const onclick = () => game !== current() && navigate(leftIn(game) ?? toDraft(first));
  return button({ title, onclick }, label);
}
