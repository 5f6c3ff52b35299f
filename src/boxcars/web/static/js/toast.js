// A short message that goes away by itself.

import { byId } from "./dom.js";

const SHOWN_MS = 5000;

let timer = null;

export function toast(message) {
  byId("toast").textContent = message;
  clearTimeout(timer);
  timer = setTimeout(() => byId("toast").replaceChildren(), SHOWN_MS);
}
