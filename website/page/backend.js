// The site's twin of `web/static/js/backend.js`: it carries requests to Python in Web Workers.

import { keepSpare, run } from "./pool.js";

const DEFAULTS = { version: 1, view: "exactly", language: "auto" };
const SETTLE_MS = 1500;

const firstReplies = fetch(new URL("first-replies.json", import.meta.url))
  .then((response) => response.json())
  .catch(() => []);
// A first visit asks Python nothing, so ask it something to start it.
run("highlight", JSON.stringify({ program: "d6" })).then(
  () => window === top && setTimeout(settleIn, SETTLE_MS),
  console.warn,
);

/** The reply to a job. If none comes, it rejects with an error whose message is fit to show. */
export async function carry(job, body, signal) {
  const asked = essence(body);
  const known = (await firstReplies).find((x) => x.job === job && essence(x.body) === asked);
  if (known) return structuredClone(known.reply);
  return JSON.parse(await run(job, JSON.stringify(body), signal));
}

/** A request as text, without the fields that say nothing. */
function essence(body) {
  const isEmpty = (value) => !value || (typeof value === "object" && !Object.keys(value).length);
  const says = ([key, value]) => value === 0 || !(isEmpty(value) || DEFAULTS[key] === value);
  const pruned = (fields) => Object.entries(fields).filter(says).sort();
  return JSON.stringify(pruned({ ...body, question: pruned(body.question ?? {}) }));
}

/** Fetch the rest once the first answer is out of the way. An embedded chart never does. */
function settleIn() {
  keepSpare();
  // Only pages from HTTPS or localhost have service workers. Others just cannot work offline.
  navigator.serviceWorker?.register("service-worker.js").catch(console.warn);
}
