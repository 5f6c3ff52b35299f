// Carries requests to `boxcars serve`. The static site has its own module in place of this one.

/** The reply to a job. It rejects if the server cannot be reached, or the signal aborts. */
export async function carry(job, body, signal) {
  const headers = { "Content-Type": "application/json" };
  const request = { method: "POST", headers, body: JSON.stringify(body), signal };
  return (await fetch(`internal/${job}`, request)).json();
}
