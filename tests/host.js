// A static host that a test can change, watch and turn off, and the main flow that every way of serving must pass.
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { expect } from "@playwright/test";
import { APPETITE, test as base, box, expectRightFlags, go, ORDINARY, read, SLEEP } from "./page.js";

export const SITE = process.env.TALA_SITE;
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".wasm": "application/wasm" };

export const test = base.extend({
  /** Serves `folders`, by sub-path, with no header but the type. It cuts requests if `off`, and ignores them if `silent`. */
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
  host: async ({}, use) => {
    const host = { folders: { "/tools/tala/": SITE }, requests: [], off: false, silent: false };
    const server = createServer(async (request, response) => {
      if (host.silent) return;
      if (host.off) return request.destroy();
      const path = new URL(request.url, host.origin).pathname.replace(/\/$/, "/index.html");
      host.requests.push(path);
      try {
        const [start, folder] = Object.entries(host.folders).find(([start]) => path.startsWith(start));
        const body = await readFile(join(folder, path.slice(start.length)));
        const type = path.endsWith(".svg") ? "image/svg+xml" : TYPES[extname(path)];
        response.writeHead(200, { "Content-Type": type ?? "application/octet-stream" }).end(body);
      } catch {
        response.writeHead(404).end();
      }
    });
    await once(server.listen(0, "127.0.0.1"), "listening");
    host.origin = `http://127.0.0.1:${server.address().port}`;
    host.url = `${host.origin}/tools/tala/`;
    await use(host);
    server.close();
    server.closeAllConnections();
  },
});

export async function screen(page) {
  await read(page, [SLEEP, APPETITE, ORDINARY]);
  await expectRightFlags(page);
}

export const savedNote = (page) => page.getByText("Tala now works offline on this device.");

/** Collects what Chromium says that a content security policy blocked, in pages, frames and workers. */
export function watchPolicy(page) {
  const blocked = [];
  page.on("console", (message) => /Content Security Policy/i.test(message.text()) && blocked.push(message.text()));
  return blocked;
}

/** Has the page, a screening worker and the import worker each ask for `url`. */
export async function askFromEverywhere(page, url) {
  await go(page, "Sources");
  await expect.poll(() => page.workers().length).toBe(1);
  await box(page).fill(ORDINARY);
  await expect(page.getByText("Found 1 post.")).toBeVisible();
  expect(page.workers()).toHaveLength(2);
  const request = (url) =>
    new Promise((resolve) => {
      const request = Object.assign(new XMLHttpRequest(), { onloadend: resolve });
      request.open("GET", url);
      request.send();
    }).then(() => {});
  return Promise.all([page, ...page.workers()].map((context) => context.evaluate(request, url)));
}
