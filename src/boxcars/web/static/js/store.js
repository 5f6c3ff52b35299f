// Holds the draft, and tells the parts of the page when it changes.

const listeners = { open: [], change: [] };

export let draft = null;

/** Called when the draft is replaced as a whole, before the `onChange` listeners. */
export const onOpen = (listener) => listeners.open.push(listener);
export const onChange = (listener) => listeners.change.push(listener);

export function open(next) {
  draft = next;
  for (const listener of [...listeners.open, ...listeners.change]) listener();
}

export function change(changes) {
  draft = { ...draft, ...changes };
  for (const listener of listeners.change) listener();
}
