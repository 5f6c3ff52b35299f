// Links to the question, and a frame that shows it on another page.

import { get } from "./api.js";
import { byId, element } from "./dom.js";
import { toRequest } from "./draft.js";
import { toFragment } from "./link.js";
import { writeAddress } from "./navigation.js";
import { isEmbedded } from "./storage.js";
import { draft, onChange } from "./store.js";
import { hasQuestionInView } from "./tabs.js";
import { toast } from "./toast.js";

const FRAME_HEIGHT = 440;
const SLIDER_HEIGHT = 44;
const HERE = location.origin + location.pathname;
const THIS_MACHINE = /^https?:\/\/(localhost|127\.0\.0\.1|\[::1\])[:/]/;

/** Where links point: `boxcars serve` may have been given a public site. */
const site = get("internal/host.json").then(
  (host) => host.site ?? HERE,
  () => HERE,
);

export function startSharing() {
  byId("share").addEventListener("click", async () => {
    if (!hasQuestionInView("share")) return;
    await writeAddress();
    copy(await link(), "Link copied. It holds the whole question.");
  });
  byId("embed").addEventListener("click", async () =>
    copy(await frame(), "Copied. Paste it into the HTML of your page."),
  );
  if (isEmbedded) onChange(async () => byId("whole").setAttribute("href", await link()));
}

async function link(query = "") {
  return (await site) + query + (await toFragment(toRequest(draft)));
}

async function frame() {
  const sliders = byId("question").querySelectorAll(".slider:not(.unset)");
  const shown = [...sliders].filter((slider) => slider.checkVisibility());
  const height = FRAME_HEIGHT + SLIDER_HEIGHT * shown.length;
  const size = { width: "100%", height, frameborder: 0 };
  return element("iframe", { src: await link("?embed"), title: "Dice odds", ...size }).outerHTML;
}

/** Browsers keep the clipboard from a page that is not secure, so the text may be shown instead. */
async function copy(text, done) {
  const caveat = THIS_MACHINE.test(await site) ? " Its address works only on this computer." : "";
  try {
    await navigator.clipboard.writeText(text);
    toast(done + caveat);
  } catch {
    byId("copy-text").value = text;
    byId("copy").showModal();
    byId("copy-text").select();
  }
}
