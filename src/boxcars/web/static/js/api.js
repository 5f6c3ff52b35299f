// Asking the engine. Every reply is an object, which holds `error` if something went wrong.

import { carry } from "./backend.js";

const PATIENCE_MS = 700;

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
    return { error: { kind: "unreachable", message } };
  }
}

/**
 * A sender that keeps one request in flight, and then sends only the newest.
 * A slow request is abandoned once a newer one waits, which ends its calculation.
 * `receive` gets the reply, its request, and whether that is still the newest.
 */
export function newestOnly(job, receive) {
  let waiting = null;
  let flight = null;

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
    if (!signal.aborted) receive(reply, request, newest);
  }

  return (request) => {
    waiting = request;
    if (flight === null) fly();
    else
      flight.timer ??= setTimeout(
        () => flight.controller.abort(),
        flight.deadline - performance.now(),
      );
  };
}
