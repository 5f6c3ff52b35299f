// Carries requests to `boxcars serve`. The static site has its own module in place of this one.

/** The reply to a job. If none comes, it rejects with an error whose message is fit to show. */
export async function carry(job, body, signal) {
  const headers = { "Content-Type": "application/json" };
  const request = { method: "POST", headers, body: JSON.stringify(body), signal };
  try {
    return await (await fetch(`internal/${job}`, request)).json();
  } catch (cause) {
    throw new Error("the server did not answer", { cause });
  }
}
