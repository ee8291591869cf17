// tala.html, alone in a folder and opened from disk.
import { copyFileSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect } from "@playwright/test";
import { askFromEverywhere, SITE, screen, test, watchPolicy } from "./host.js";
import { button, finished } from "./page.js";
import { chromium } from "./support.js";

test.use({ launchOptions: chromium({ gpu: true }) });

let folder;
let url;
test.beforeAll(() => {
  folder = mkdtempSync(join(tmpdir(), "tala usb "));
  url = pathToFileURL(join(folder, "tala.html"));
  copyFileSync(join(SITE, "tala.html"), url);
});
test.afterAll(() => rmSync(folder, { recursive: true }));

test("it screens pasted text and a file, and can make no connection", async ({ page, context, host }) => {
  const blocked = watchPolicy(page);
  const requests = [];
  context.on("request", (request) => /^(blob|data):/.test(request.url()) || requests.push(request.url()));
  await page.goto(url.href);
  await screen(page);

  await button(page, "Clear").click();
  const buffer = Buffer.from("text,date\nMy head hurts so much today,2024-03-05\n");
  await page.locator("input[type=file]").first().setInputFiles({ name: "posts.csv", mimeType: "text/csv", buffer });
  await button(page.getByRole("navigation"), "Summary").click();
  await finished(page);
  await expect(page.getByText("Aches and pain").first()).toBeVisible();
  expect([requests, blocked]).toEqual([[url.href], []]);

  await askFromEverywhere(page, host.url);
  expect(host.requests).toEqual([]);
});

test("it carries WebGPU too", async ({ page }) => {
  await page.goto(`${url}?backend=webgpu`);
  await screen(page);
  await expect(page.getByText("by its graphics chip (WebGPU)")).toBeVisible();
});

test.describe("with JavaScript off", () => {
  test.use({ javaScriptEnabled: false });

  test("its crisis lines show", async ({ page }) => {
    await page.goto(url.href);
    await expect(page.getByRole("link", { name: "1553", exact: true })).toHaveAttribute("href", "tel:1553");
    await expect(page.getByText("Loading…")).toBeHidden();
  });
});
