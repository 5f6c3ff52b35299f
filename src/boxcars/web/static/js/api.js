// Asking the engine. Every reply is an object, which holds `error` if something went wrong.

import { carry } from "./backend.js";

const PATIENCE_MS = 700;
const FIRST_RETRY_MS = 500;
const LAST_RETRY_MS = 4000;

/** Where a file of the page is. The static site keeps each release in a folder of its own. */
export const located = (path) => new URL(`../../${path}`, import.meta.url).href;

/** A static file, or one of the documents in `web/documents.py`. */
export async function get(path) {
  return (await fetch(located(path))).json();
}

export async function post(job, body, signal) {
  try {
    return await carry(job, body, signal);
  } catch ({ message }) {
    return { error: { kind: "unreachable", message, is_passing: true } };
  }
}

/**
 * A sender that keeps one request in flight, and then sends only the newest.
 * A slow request is abandoned once a newer one waits, which ends its calculation.
 * One that fails for a passing reason is sent again, at growing intervals.
 * `receive` gets the reply, its request, and whether that is still the newest.
 */
export function newestOnly(job, receive) {
  let waiting = null;
  let flight = null;
  let retry = null;
  let delay = FIRST_RETRY_MS;

  async function fly() {
    const request = waiting;
    waiting = null;
    flight = { controller: new AbortController(), deadline: performance.now() + PATIENCE_MS };
    const { signal } = flight.controller;
    const reply = await post(job, request, signal);
    clearTimeout(flight.timer);
    flight = null;
    const newest = waiting === null;
    if (!newest) fly();
    else if (reply.error?.is_passing) retry = setTimeout(send, delay, request);
    delay = reply.error?.is_passing ? Math.min(2 * delay, LAST_RETRY_MS) : FIRST_RETRY_MS;
    if (!signal.aborted) receive(reply, request, newest);
  }

  function send(request) {
    clearTimeout(retry);
    waiting = request;
    if (flight === null) fly();
    else
      flight.timer ??= setTimeout(
        () => flight.controller.abort(),
        flight.deadline - performance.now(),
      );
  }
  return send;
}
