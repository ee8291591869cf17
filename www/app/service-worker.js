// Keeps Tala's own files for use offline. It knows no build: every file but index.html is named for its contents, so
// builds cannot mix, and index.html lists the files that it needs. A page's requests carry no text, and none is stored.

/// <reference lib="webworker" />

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const SCOPE = worker.registration.scope;
/** Each copy of Tala on an origin has its own. */
const CACHE = `tala ${SCOPE}`;
const PAGE = `${SCOPE}index.html`;
/** The names that xtask gives the engine's folder, and Trunk the page's files. */
const NAMED_FOR_CONTENTS = /^(engine-[0-9a-f]{12}\/[\w.-]+|[\w-]+-[0-9a-f]{8,16}(_bg)?\.\w+)$/;
/** Milliseconds until a silent network counts as none. */
const PATIENCE = 4000;
/** Milliseconds that one event may last. Chromium ends a service worker, with its downloads, after five minutes of one. */
const LONGEST_EVENT = 240_000;

/**
 * The last task for each file. They take turns, so that the page and `save` never both download it.
 * @type {Map<string, Promise<void>>}
 */
const turns = new Map();
/** @type {Promise<void> | undefined} */
let saving;

worker.addEventListener("install", () => worker.skipWaiting());
worker.addEventListener("activate", (event) => event.waitUntil(worker.clients.claim()));

worker.addEventListener("fetch", (event) => {
  const { method, mode, url } = event.request;
  if (method !== "GET" || !url.startsWith(SCOPE)) return;
  const path = url.slice(SCOPE.length);
  if (mode === "navigate" && /^(index\.html)?([?#]|$)/.test(path)) event.respondWith(newestPage(url));
  else if (NAMED_FOR_CONTENTS.test(path)) event.respondWith(savedOrDownloaded(event));
});

// The page asks again and again until it is answered, since only events keep a service worker running.
worker.addEventListener("message", (event) => {
  const answer = async () => {
    // A forced reload leaves a page without its service worker.
    await worker.clients.claim();
    saving ??= save().finally(() => {
      saving = undefined;
    });
    // Whatever is missing is tried again on the next visit.
    await saving.catch(() => {});
    event.source?.postMessage(Boolean(await saved(PAGE)));
  };
  event.waitUntil(withinAnEvent(answer()));
});

/**
 * Resolves when `work` ends, however it does, or when an event has lasted as long as it may.
 * @param {Promise<unknown> | undefined} work
 */
function withinAnEvent(work) {
  return Promise.race([work?.catch(() => {}), new Promise((resolve) => setTimeout(resolve, LONGEST_EVENT))]);
}

/**
 * Undefined too where storage is denied.
 * @param {string} url
 */
function saved(url) {
  return caches.match(url, { cacheName: CACHE, ignoreVary: true }).catch(() => undefined);
}

/**
 * The host's page, or else the last one that was saved with all its files.
 * @param {string} url
 */
async function newestPage(url) {
  const fresh = fetch(url, { cache: "no-cache", redirect: "manual" });
  const usable = fresh.then((response) => (response.status < 400 ? response : undefined)).catch(() => undefined);
  // A server on this device is either off or worth waiting for, and a developer must never see an old build.
  const isLocal = ["localhost", "127.0.0.1"].includes(location.hostname);
  const late = new Promise((resolve) => isLocal || setTimeout(resolve, PATIENCE));
  return (await Promise.race([usable, late])) ?? (await saved(PAGE)) ?? fresh;
}

/**
 * The page asks for a reload of a file that it found damaged.
 * @param {FetchEvent} event
 * @returns {Promise<Response>}
 */
function savedOrDownloaded(event) {
  const { url, cache } = event.request;
  return new Promise((respond, fail) => {
    event.waitUntil(withinAnEvent(obtain(url, cache === "reload", respond).catch(fail)));
  });
}

/**
 * Saves a file, unless it is saved and is not wanted `afresh`. `use` is given it as soon as it starts to come.
 * @param {string} url
 * @param {boolean} afresh
 * @param {(response: Response) => void} [use]
 */
function obtain(url, afresh, use) {
  const turn = withinAnEvent(turns.get(url)).then(async () => {
    const found = await saved(url);
    if (found && !afresh) return use?.(found);
    const response = await download(url, afresh).catch((error) => found ?? Promise.reject(error));
    // A clone that nobody reads would keep the whole file in memory.
    use?.(response.clone());
    if (!isFile(response)) throw new Error(`the host has no ${url}`);
    await (await caches.open(CACHE)).put(url, response);
  });
  turns.set(url, turn);
  return turn;
}

/**
 * What the page loaded before this worker ran is in the HTTP cache, but so may be an old failure.
 * @param {string} url
 * @param {boolean} afresh
 */
async function download(url, afresh) {
  const cached = afresh ? undefined : await fetch(url, { cache: "force-cache" });
  return cached && isFile(cached) ? cached : fetch(url, { cache: "reload" });
}

/**
 * Some hosts answer for a missing file with a page, and status 200.
 * @param {Response} response
 */
function isFile(response) {
  return response.ok && !response.headers.get("Content-Type")?.startsWith("text/html");
}

/** Saves the host's present build. The page goes in last, so the saved page always has all its files. */
async function save() {
  const response = await fetch(PAGE, { cache: "no-cache" });
  const page = await response.text();
  const listed = page.match(/name="tala-files" content="([^"]+)"/)?.[1];
  if (!listed) return;
  const files = listed.split(" ").map((file) => SCOPE + file);
  // One at a time, which leaves the connection to whatever the page is waiting for.
  for (const url of files) await obtain(url, false);
  const cache = await caches.open(CACHE);
  // A new response, because one that was redirected cannot answer a navigation.
  await cache.put(PAGE, new Response(page, { headers: response.headers }));
  await deleteUnused(cache, files);
}

/**
 * @param {Cache} cache
 * @param {string[]} files The saved page's. Each open tab names its own in a lock.
 */
async function deleteUnused(cache, files) {
  const { held = [] } = await navigator.locks.query();
  // An engine stays or goes as a whole, with the WebGPU module that no page lists.
  const unit = (/** @type {string} */ url) => url.replace(/(\/engine-[0-9a-f]{12}\/)[^/]+$/, "$1");
  const used = new Set([PAGE, ...files, ...held.flatMap(({ name = "" }) => name.split(" "))].map(unit));
  for (const { url } of await cache.keys()) {
    if (!used.has(unit(url))) await cache.delete(url);
  }
}
