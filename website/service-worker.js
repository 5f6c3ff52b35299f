// Keeps one whole release for use offline. The build puts RELEASE and FILES in front of this.
//
// A new worker waits until the old one's tabs have closed, so those keep the files that they need.

const PATIENCE_MS = 3000;

const { scope } = self.registration;
const cacheName = scope + RELEASE;
const inRelease = (name) => `${scope}${RELEASE}/${name}`;

addEventListener("install", (event) => event.waitUntil(keepRelease()));
addEventListener("activate", (event) => event.waitUntil(takeOver()));
addEventListener("fetch", (event) => {
  const { request } = event;
  const [address] = request.url.split(/[?#]/);
  if (address === scope || address === `${scope}index.html`) event.respondWith(page(address));
  else if (address.startsWith(`${scope}releases/`)) event.respondWith(file(request));
});

async function keepRelease() {
  const cache = await caches.open(cacheName);
  await cache.addAll(FILES.map(inRelease));
}

async function takeOver() {
  const ours = (await caches.keys()).filter((name) => name.startsWith(`${scope}releases/`));
  // They are listed oldest first, and a later one is a release that is still being installed.
  await Promise.all(ours.slice(0, ours.indexOf(cacheName)).map((name) => caches.delete(name)));
  await self.clients.claim();
}

/** The newest page if the host answers, and else that of the release which we hold. */
async function page(address) {
  const signal = AbortSignal.timeout(PATIENCE_MS);
  const newest = await fetch(address, { cache: "no-cache", signal }).catch(() => null);
  const response = newest?.ok ? newest : await file(inRelease("offline.html"));
  // Some hosts redirect away from `.html`, and a page may not be such a response.
  return new Response(await response.blob(), response);
}

async function file(request) {
  return (await caches.match(request)) ?? fetch(request);
}
