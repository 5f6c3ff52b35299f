// Shares jobs between two engines. One calculates. The other highlights, and takes over when a
// calculation is abandoned, since a new one needs seconds to start.

import { Engine } from "./engine.js";
import { showProgress } from "./progress.js";

const UNLOADED = "Python could not be loaded; check the connection, then reload the page";

const engines = []; // oldest first
const running = new Map(); // each busy engine's task
const waiting = [];
let wantsSpare = false;
let hasFailedToStart = false; // then try again only for a new job, and not without end

export function keepSpare() {
  wantsSpare = true;
  dispatch();
}

/** The reply to a job, as JSON text. */
export function run(job, body, signal) {
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    const task = { call: ["answer", job, body], isQuick: job === "highlight", resolve, reject };
    signal?.addEventListener("abort", () => {
      task.isAbandoned = true;
      remove(waiting, task);
      reject(signal.reason);
      dispatch();
    });
    waiting.push(task);
    hasFailedToStart = false;
    dispatch();
  });
}

function dispatch() {
  for (const engine of engines.filter(isInTheWay)) {
    wantsSpare = true;
    if (engines.some((other) => other !== engine && other.isReady)) retire(engine);
  }
  // The first engine loads no more than it must, since somebody is waiting.
  if (engines.length === 0 && waiting.length > 0) addEngine([]);
  const isAlone = engines.length === 1 && engines[0].isReady;
  if (isAlone && wantsSpare && !hasFailedToStart) addEngine(["flint"]);

  for (const task of waiting.toSorted((a, b) => b.isQuick - a.isQuick)) {
    const idle = engines.filter((engine) => engine.isReady && !running.has(engine));
    const isCalculating = [...running.values()].some((each) => !each.isQuick);
    // The newer engine has flint, and remembers the last answer.
    const engine = task.isQuick ? idle[0] : !isCalculating && idle.at(-1);
    if (engine) perform(engine, task);
  }
  reportProgress();
}

function isInTheWay(engine) {
  return running.has(engine) ? running.get(engine).isAbandoned : engine.hasGrown;
}

async function addEngine(libraries) {
  const engine = new Engine(reportProgress);
  engines.push(engine);
  try {
    await engine.start(libraries);
  } catch (cause) {
    retire(engine);
    hasFailedToStart = true;
    if (engines.length === 0) for (const task of waiting.splice(0)) task.reject(unloaded(cause));
  }
  dispatch();
}

async function perform(engine, task) {
  remove(waiting, task);
  running.set(engine, task);
  try {
    task.resolve(await engine.call(...task.call));
    running.delete(engine);
  } catch (failure) {
    retire(engine);
    const [name, job, body] = task.call;
    if (failure.reason === "unloaded" || name === "obituary") task.reject(unloaded(failure));
    else if (!task.isAbandoned) {
      task.call = ["obituary", job, body, failure.reason === "late"];
      waiting.unshift(task);
    }
  }
  dispatch();
}

function retire(engine) {
  engine.end("ended");
  remove(engines, engine);
  running.delete(engine);
}

/** Show only a download that somebody is waiting for. */
function reportProgress() {
  const awaited = engines.some(({ isReady }) => isReady) ? [...running.keys()] : engines;
  showProgress(awaited.find(({ loaded }) => loaded !== null)?.loaded ?? null);
}

const unloaded = (cause) => new Error(UNLOADED, { cause });

function remove(list, item) {
  if (list.includes(item)) list.splice(list.indexOf(item), 1);
}
