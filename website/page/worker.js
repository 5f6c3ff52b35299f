// A Web Worker that holds one Python. `engine.js` sends it one call at a time.

import contents from "./python/contents.mjs";
import { startPython } from "./python.mjs";

let python = null;
let received = null; // while something loads: the bytes so far, by file name

class NotLoaded extends Error {}

// Pyodide reports no progress, so count a copy of what it fetches.
const plainFetch = fetch;
globalThis.fetch = async (address, options) => {
  const response = await plainFetch(address, options);
  // Pyodide waits for ever for WebAssembly that does not come.
  if (!response.ok) fail(new NotLoaded(`${address} gave ${response.status}`));
  const name = String(address).split("/").pop();
  if (received?.has(name)) count(received, name, response.clone().body).catch(fail);
  return response;
};

const calls = {
  async start(site, libraries) {
    const read = async (address) => (await fetch(address)).arrayBuffer();
    python = await startPython({ site, seconds: contents.seconds, locate: String, read, loading });
    // A spare is of use without them, and tries again when a question needs one.
    for (const library of libraries) await python.load(library).catch(console.warn);
  },
  answer: (job, body) => python.answer(job, body),
  obituary: (job, body, wasLate) => python.obituary(job, body, wasLate),
};

addEventListener("message", async ({ data: [name, ...values] }) => {
  try {
    const value = await calls[name](...values);
    postMessage({ kind: "done", value, hasGrown: python.hasGrown() });
  } catch (error) {
    fail(error);
  }
});

function fail(error) {
  const cause = error instanceof NotLoaded || received ? "unloaded" : "died";
  postMessage({ kind: "failed", cause, detail: String(error) });
}

async function loading(names, work) {
  received = new Map(names.map((name) => [name, 0]));
  postMessage({ kind: "loading", share: 0 });
  try {
    return await work();
  } catch (cause) {
    throw new NotLoaded(cause.message, { cause });
  } finally {
    received = null;
    postMessage({ kind: "loaded" });
  }
}

async function count(tally, name, body) {
  const sum = (numbers) => numbers.reduce((a, b) => a + b);
  const total = sum([...tally.keys()].map((each) => contents.sizes[each]));
  const reader = body.getReader();
  for (let part = await reader.read(); !part.done; part = await reader.read()) {
    tally.set(name, tally.get(name) + part.value.length);
    if (tally === received)
      postMessage({ kind: "loading", share: sum([...tally.values()]) / total });
  }
}
