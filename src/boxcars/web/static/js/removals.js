// Undoing the removal of a part of the question.

import { navigate } from "./navigation.js";
import { draft, reshape } from "./store.js";
import { offerUndo } from "./toast.js";
import { recall } from "./work.js";

/** `restored` gives the changes that put the part back, so that later edits are not lost. */
export function offerRestoring(message, restored) {
  const { id } = draft;
  offerUndo(message, () => {
    if (draft.id !== id) navigate(recall(id));
    reshape(restored());
  });
}
