// The address bar and the Back button. An entry of the history names its draft, which is always
// up to date; its address is a share link, which follows a moment later.

import { byId } from "./dom.js";
import { toDraft, toRequest } from "./draft.js";
import { fromFragment, toFragment } from "./link.js";
import { isEmbedded, session } from "./storage.js";
import { draft, onEdit, onOpen, open } from "./store.js";
import { toast } from "./toast.js";
import { displacedBy, lastEdited, recall } from "./work.js";

const SETTLE_MS = 250;
const BARE = location.pathname + location.search;

let timer = null;
let arrivals = 0;

/** Open what the address asks for, or else the latest work, or else the fallback. */
export async function startNavigation(fallback) {
  onOpen(() => tell(""));
  onEdit(() => {
    tell("");
    claimEntry();
    clearTimeout(timer);
    timer = setTimeout(writeAddress, SETTLE_MS);
  });
  addEventListener("popstate", () => arrive(fallback));
  // A reload that comes just after a step in the history may lose the entry's state.
  const isReload = performance.getEntriesByType("navigation")[0]?.type === "reload";
  await arrive(fallback, isReload ? session.get("entry") : null);
}

/** Open another draft, leaving this one where the Back button finds it. */
export function navigate(next) {
  arrivals++;
  history.pushState({ id: next.id }, "", BARE);
  settleOn(next);
  writeAddress();
}

/** Add an entry for the same draft, which holds these facts too. */
export function mark(facts) {
  history.pushState({ ...facts, id: draft.id }, "");
}

export async function writeAddress() {
  const [shown, entry] = [draft, arrivals];
  const fragment = await toFragment(toRequest(shown));
  const isCurrent = shown === draft && entry === arrivals;
  if (isCurrent && !isEmbedded)
    history.replaceState({ ...history.state, id: shown.id }, "", fragment);
}

async function arrive(fallback, lastEntry) {
  const arrival = ++arrivals;
  clearTimeout(timer);
  const known = recall((lastEntry ?? history.state)?.id);
  if (known || !location.hash) return settleOn(known ?? lastEdited() ?? toDraft(fallback));
  try {
    const linked = toDraft(await fromFragment(location.hash));
    if (arrival !== arrivals) return;
    const displaced = displacedBy(linked);
    settleOn(linked);
    if (displaced) {
      toast("This link is open in place of your own work.", {
        label: "Back to my work",
        act: () => navigate(displaced),
      });
    }
  } catch (error) {
    if (arrival !== arrivals) return;
    open(toDraft({ question: { program: "" } })); // any answer could pass for the link's
    session.remove("entry");
    tell(`Could not open the link: ${error.message}.`);
  }
}

function settleOn(next) {
  open(next);
  claimEntry();
}

function claimEntry() {
  session.set("entry", { id: draft.id });
  if (history.state?.id !== draft.id) history.replaceState({ ...history.state, id: draft.id }, "");
}

function tell(words) {
  byId("notice").textContent = words;
}
