// Keeps the work, at every keystroke.
//
// A window remembers each draft that it has opened, for its tabs and its Back button. What is
// edited is also kept for good, under a key that only this window writes to.

import { isBlank, toDraft, toRecord } from "./draft.js";
import { isEmbedded, local, newId, session } from "./storage.js";
import { draft, onChange, onEdit, onOpen } from "./store.js";
import { toast } from "./toast.js";

const MOST_RECENT = 40;

const WINDOW = claimWindow();
const opened = new Map();
const inTab = new Map();

let asOpened = null;
let hasWarned = isEmbedded;

export function startKeeping() {
  forgetOldest();
  onOpen(() => {
    const isNew = asOpened?.id !== draft.id;
    if (isNew) asOpened = { id: draft.id, question: questionText(draft) };
  });
  onChange(() => {
    opened.set(draft.id, draft);
    inTab.set(draft.game, draft.id);
    session.set(`draft:${draft.id}`, toRecord(draft));
    session.set(`tab:${draft.game}`, { id: draft.id });
  });
  // Another view of an example or of someone's link does not make it the user's own work.
  onEdit(() => isOwn() && keep(draft));
}

/** The draft of this id as this window left it, if it can be found. */
export function recall(id) {
  const kept = () => session.get(`draft:${id}`) ?? ownFirst().find((record) => record.id === id);
  return id ? (opened.get(id) ?? revived(kept())) : null;
}

/** What a tab last held in this window or, failing that, what was last edited there. */
export function leftIn(game) {
  const id = inTab.get(game) ?? session.get(`tab:${game}`)?.id;
  return recall(id) ?? revived(ownFirst().find((record) => gameOf(record) === game));
}

/** The user's own work on the tab where this draft opens, if it is something else. */
export function displacedBy(other) {
  const own = revived(ownFirst().find((record) => gameOf(record) === other.game));
  return own && !isBlank(own) && questionText(own) !== questionText(other) ? own : null;
}

export const lastEdited = () => revived(ownFirst()[0]);

/** Records of the work of all windows, the latest first, and each question once. */
export function recentWork() {
  const seen = new Set();
  return latestFirst().filter((record) => {
    const text = JSON.stringify(record.question);
    const found = revived(record);
    return found && !isBlank(found) && !seen.has(text) && seen.add(text);
  });
}

/** The draft is about to be typed over. If it is the user's own, it stays among the recent. */
export function archive() {
  if (isOwn() && !isBlank(draft)) keep({ ...draft, id: newId() }, Date.now() - 1);
  forgetOldest();
}

/** The draft in a record, unless that is damaged or its calculator is gone. */
export function revived(record) {
  try {
    return record ? toDraft(record) : null;
  } catch {
    return null;
  }
}

function keep(work, time = Date.now()) {
  if (local.set(keyOf(work), { ...toRecord(work), time }) || hasWarned) return;
  hasWarned = true;
  toast("This browser is not keeping your work. Share makes a link that holds it.");
}

function isOwn() {
  return questionText(draft) !== asOpened.question || local.get(keyOf(draft)) !== null;
}

function forgetOldest() {
  const records = latestFirst();
  for (const record of records.slice(MOST_RECENT)) {
    const isLastOfTab = records.find((other) => gameOf(other) === gameOf(record)) === record;
    if (!isLastOfTab) local.remove(record.key);
  }
}

/** The name passes from one load to the next, but not to a duplicate of a window that is open. */
function claimWindow() {
  const id = session.get("window")?.id ?? newId();
  session.remove("window");
  addEventListener("pagehide", () => session.set("window", { id }));
  addEventListener("pageshow", () => session.remove("window"));
  return id;
}

const keyOf = ({ id }) => `work:${id}:${WINDOW}`;
const gameOf = ({ question }) => question?.game ?? null;
const questionText = (work) => JSON.stringify(toRecord(work).question);
const latestFirst = () => local.list("work:").sort((a, b) => b.time - a.time);
const ownFirst = () =>
  latestFirst().sort((a, b) => b.key.endsWith(WINDOW) - a.key.endsWith(WINDOW));
