// Talking to the server. Every reply is an object, which holds `error` if something went wrong.

const PATIENCE_MS = 700;
const UNREACHABLE = {
  error: { message: "the server did not answer", hint: "is `boxcars serve` still running?" },
};

export async function get(route) {
  return (await fetch(route)).json();
}

export async function post(route, body, signal) {
  const headers = { "Content-Type": "application/json" };
  try {
    const request = { method: "POST", headers, body: JSON.stringify(body), signal };
    return await (await fetch(`internal/${route}`, request)).json();
  } catch {
    return UNREACHABLE;
  }
}

/**
 * A sender that keeps one request in flight, and then sends only the newest.
 * A slow request is abandoned once a newer one waits, which ends its calculation.
 * `receive` gets the reply, its request, and whether that is still the newest.
 */
export function newestOnly(route, receive) {
  let waiting = null;
  let flight = null;

  async function fly() {
    const request = waiting;
    waiting = null;
    flight = { controller: new AbortController(), deadline: performance.now() + PATIENCE_MS };
    const { signal } = flight.controller;
    const reply = await post(route, request, signal);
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
