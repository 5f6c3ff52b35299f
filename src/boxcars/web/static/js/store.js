// Holds the draft, and tells the parts of the page when it changes.

const listeners = { open: [], change: [], edit: [] };

export let draft = null;

/** Called when the draft is replaced as a whole, before the `onChange` listeners. */
export const onOpen = (listener) => listeners.open.push(listener);
export const onChange = (listener) => listeners.change.push(listener);
/** Called last, when the draft is altered rather than merely opened. */
export const onEdit = (listener) => listeners.edit.push(listener);

export function open(next) {
  draft = next;
  tell(listeners.open, listeners.change);
}

export function change(changes) {
  draft = { ...draft, ...changes };
  tell(listeners.change, listeners.edit);
}

/** A change to the shape of the question, after which its controls are made anew. */
export function reshape(changes) {
  draft = { ...draft, ...changes };
  tell(listeners.open, listeners.change, listeners.edit);
}

function tell(...groups) {
  for (const listener of groups.flat()) listener();
}
