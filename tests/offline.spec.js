// The service worker, on a host that serves Tala from a sub-path.
import { cpSync, mkdtempSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { askFromEverywhere, SITE, savedNote, screen, test, watchPolicy } from "./host.js";
import { box, button, finished, SLEEP } from "./page.js";
import { chromium } from "./support.js";

test.use({ serviceWorkers: "allow", launchOptions: chromium({ gpu: true }) });

const ENGINE = readdirSync(SITE).find((name) => name.startsWith("engine-"));
const NEXT_ENGINE = "engine-0123456789ab";

/** The paths in every cache of the origin. */
const cached = (page) =>
  page.evaluate(async () => {
    const keys = await Promise.all((await caches.keys()).map(async (name) => (await caches.open(name)).keys()));
    return keys.flat().map(({ url }) => url.slice(location.origin.length));
  });
const engines = async (page) => [...new Set((await cached(page)).flatMap((path) => path.match(/.*engine-\w+/) ?? []))];

test("after one visit it screens with the network off, and has stored only its own files", async ({
  page,
  context,
  host,
}) => {
  const blocked = watchPolicy(page);
  await page.goto(`${host.url}?country=nz`);
  await page.waitForFunction(() => navigator.serviceWorker.controller);
  await screen(page);
  await expect(savedNote(page)).toBeVisible();

  const large = host.requests.filter((path) => /\.(wasm|safetensors)$/.test(path));
  expect(large).toContain(`/tools/tala/${ENGINE}/symptoms.safetensors`);
  expect(large).toEqual([...new Set(large)]);
  const listed = (await page.locator("meta[name=tala-files]").getAttribute("content")).split(" ");
  expect(listed.slice(0, -1).join()).not.toContain("second-look");
  expect(large.filter((path) => path.includes("webgpu"))).toEqual([]);

  host.off = true;
  await context.setOffline(true);
  await page.goto(`${host.url}?backend=webgpu`);
  await screen(page);
  await expect(page.getByText("by its processor (CPU)")).toBeVisible();
  expect(blocked).toEqual([]);

  const stored = await page.evaluate(async () => {
    const [name, ...others] = await caches.keys();
    const cache = await caches.open(name);
    const size = async (request) => [request.url, (await (await cache.match(request)).blob()).size];
    return { others, files: await Promise.all((await cache.keys()).map(size)), session: sessionStorage.length };
  });
  expect([stored.others, stored.session]).toEqual([[], 0]);
  for (const [url, size] of stored.files)
    expect(size, url).toBe(readFileSync(url.replace(host.url, `${SITE}/`)).length);
  expect(await context.storageState({ indexedDB: true })).toEqual({ cookies: [], origins: [] });
});

test.describe("an update", () => {
  let next;
  test.beforeAll(() => {
    next = mkdtempSync(join(tmpdir(), "tala-"));
    cpSync(SITE, next, { recursive: true, filter: (path) => !/(check|tala\.html|webgpu\.wasm)$/.test(path) });
    renameSync(join(next, ENGINE), join(next, NEXT_ENGINE));
    const page = readFileSync(join(next, "index.html"), "utf8");
    writeFileSync(join(next, "index.html"), page.replaceAll(ENGINE, NEXT_ENGINE));
  });
  test.afterAll(() => rmSync(next, { recursive: true }));

  const engineOf = (page) => page.locator("meta[name=tala-engine]");

  test("shows at once, and leaves an open tab and another copy their own files", async ({ page, context, host }) => {
    host.folders["/tools/tala-2/"] = SITE;
    await page.goto(`${host.origin}/tools/tala-2/`);
    await expect(savedNote(page)).toBeVisible();
    await page.goto(host.url);
    await expect(savedNote(page)).toBeVisible();

    host.folders["/tools/tala/"] = next;
    const later = await context.newPage();
    await later.goto(host.url);
    await expect(engineOf(later)).toHaveAttribute("content", `${NEXT_ENGINE}/`);
    await expect(savedNote(later)).toBeVisible();

    // The host no longer has the engine that this tab now starts.
    await screen(page);
    await page.close();
    await later.reload();
    await expect(savedNote(later)).toBeVisible();
    expect(await engines(later)).toEqual([`/tools/tala-2/${ENGINE}`, `/tools/tala/${NEXT_ENGINE}`]);

    host.off = true;
    await later.reload();
    await expect(engineOf(later)).toHaveAttribute("content", `${NEXT_ENGINE}/`);
    await screen(later);
  });

  test("that does not finish leaves the last whole build", async ({ page, host }) => {
    await page.goto(host.url);
    await expect(savedNote(page)).toBeVisible();
    host.folders = { [`/tools/tala/${NEXT_ENGINE}/vocab.txt`]: join(next, "missing"), "/tools/tala/": next };
    await page.reload();
    await expect(savedNote(page)).toBeVisible();
    expect(await cached(page)).toContain(`/tools/tala/${NEXT_ENGINE}/symptoms.safetensors`);

    host.off = true;
    await page.reload();
    await expect(engineOf(page)).toHaveAttribute("content", `${ENGINE}/`);
    await screen(page);
  });
});

test("a file that was saved damaged is replaced by trying again", async ({ page, host }) => {
  await page.goto(host.url);
  await expect(savedNote(page)).toBeVisible();
  await page.evaluate(async () => {
    const cache = await caches.open((await caches.keys())[0]);
    const files = (await cache.keys()).filter(({ url }) => /(import\.wasm|symptoms\.safetensors)$/.test(url));
    for (const file of files) await cache.put(file, new Response("half"));
  });
  await page
    .getByLabel("Choose files")
    .setInputFiles({ name: "a.txt", mimeType: "text/plain", buffer: Buffer.from(SLEEP) });
  await expect(page.getByRole("alert")).toContainText("symptoms.safetensors is damaged or incomplete");
  await button(page, "Try again").click();
  await button(page, "See the summary").click();
  await finished(page);

  host.off = true;
  await page.reload();
  await screen(page);
});

test("after a forced reload it works offline, as it says", async ({ page, context, host }) => {
  await page.goto(host.url);
  await expect(savedNote(page)).toBeVisible();
  const devtools = await context.newCDPSession(page);
  await Promise.all([page.waitForEvent("load"), devtools.send("Page.reload", { ignoreCache: true })]);
  await expect(savedNote(page)).toBeVisible();
  host.off = true;
  await screen(page);
});

test("a network that never answers counts as none", async ({ page, host }) => {
  // Loopback too, but not a name that the service worker waits on for ever.
  await page.goto(host.url.replace("127.0.0.1", "tala.localhost"));
  await expect(savedNote(page)).toBeVisible();
  host.silent = true;
  await page.reload();
  await expect(box(page)).toBeVisible();
});

test("with storage denied it works online, and its workers still reach no other origin", async ({ page, host }) => {
  await page.addInitScript(() => {
    const deny = () => Promise.reject(new DOMException("denied", "SecurityError"));
    navigator.locks.request = navigator.serviceWorker.register = deny;
  });
  await page.goto("");
  await screen(page);
  await expect(page.getByText("Tala could not run")).toBeHidden();
  await expect(savedNote(page)).toBeHidden();

  await askFromEverywhere(page, host.url);
  expect(host.requests).toEqual([]);
});

test("with the disk full it works online, and does not claim to work offline", async ({ page, context, host }) => {
  const devtools = await context.newCDPSession(page);
  await devtools.send("Storage.overrideQuotaForOrigin", { origin: host.origin, quotaSize: 1_000_000 });
  await page.goto(host.url);
  await page.waitForFunction(() => navigator.serviceWorker.controller);
  await screen(page);
  await expect(savedNote(page)).toBeHidden();
});

test("Chromium would install it as an app", async ({ playwright, host }) => {
  // It installs nothing in the private windows that the other tests use.
  const context = await playwright.chromium.launchPersistentContext("", chromium());
  const page = await context.newPage();
  await page.goto(host.url);
  await expect(box(page)).toBeVisible();
  const devtools = await context.newCDPSession(page);
  expect((await devtools.send("Page.getAppManifest")).manifest.startUrl).toBe(host.url);
  expect(await devtools.send("Page.getInstallabilityErrors")).toEqual({ installabilityErrors: [] });
  await page.goto(`${host.url}example/module.html`);
  expect((await devtools.send("Page.getInstallabilityErrors")).installabilityErrors).not.toEqual([]);
  await context.close();
});
