// Handing a file to the user.

import { element } from "./dom.js";

const KEPT_MS = 60_000;
const LONGEST_NAME = 60;

export function saveFile(blob, download) {
  const href = URL.createObjectURL(blob);
  element("a", { href, download }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEPT_MS);
}

/** Any words as a name that every system takes. */
export function fileName(words, suffix) {
  const parts = words.match(/[\p{L}\p{N}+!]+/gu) ?? ["dice"];
  return `${[...parts.join("-")].slice(0, LONGEST_NAME).join("")}.${suffix}`;
}
