// Keeps the address bar equal to the draft, and opens links.

import { byId } from "./dom.js";
import { toDraft, toRequest } from "./draft.js";
import { fromFragment, toFragment } from "./link.js";
import { draft, onChange, open } from "./store.js";
import { toast } from "./toast.js";

const SETTLE_MS = 250;

let timer = null;

/** Open the link in the address bar, or else the fallback. */
export async function startSharing(fallback, gameNames) {
  async function openLink() {
    const before = draft ?? toDraft(fallback);
    clearTimeout(timer);
    try {
      const linked = toDraft(location.hash ? await fromFragment(location.hash) : fallback);
      if (linked.game && !gameNames.includes(linked.game)) throw new Error("no such calculator");
      open(linked);
    } catch (error) {
      toast(`Could not open the link: ${error.message}.`);
      open(before);
    }
  }

  addEventListener("hashchange", openLink);
  byId("share").addEventListener("click", copyLink);
  await openLink();
  onChange(() => {
    clearTimeout(timer);
    timer = setTimeout(record, SETTLE_MS);
  });
}

/** Open another draft, leaving this one where the Back button finds it. */
export async function navigate(next) {
  const last = draft;
  open(next);
  const [before, after] = await Promise.all([last, next].map((x) => toFragment(toRequest(x))));
  history.replaceState(null, "", before);
  history.pushState(null, "", after);
}

async function record() {
  const address = location.hash;
  const fragment = await toFragment(toRequest(draft));
  if (location.hash === address) history.replaceState(null, "", fragment);
}

async function copyLink() {
  await record();
  try {
    await navigator.clipboard.writeText(location.href);
    toast("Link copied. It holds the whole question.");
  } catch {
    toast("Copy the link from the address bar. It holds the whole question.");
  }
}
