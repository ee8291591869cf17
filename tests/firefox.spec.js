// The main flow in stock Firefox. Puppeteer drives it, because Playwright sends commands that Firefox ESR lacks.
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect } from "@playwright/test";
import puppeteer from "puppeteer-core";
import { test as base, SITE } from "./host.js";
import { APPETITE, ORDINARY, SLEEP } from "./page.js";

const test = base.extend({
  page: async ({ timezoneId }, use) => {
    const timeout = 120_000;
    const env = { ...process.env, TZ: timezoneId };
    const browser = await puppeteer.launch({ browser: "firefox", executablePath: process.env.FIREFOX, env, timeout });
    const page = await browser.newPage();
    page.setDefaultTimeout(timeout);
    await use(page);
    await browser.close();
  },
});

// biome-ignore lint/performance/useDomNodeTextContent: hidden text must not count.
const shown = (page) => expect.poll(() => page.evaluate(() => document.body.innerText));

async function screen(page) {
  await shown(page).toContain("Read my posts");
  await page.type("textarea", [SLEEP, APPETITE, ORDINARY].join("\n"));
  await shown(page).toContain("Found 3 posts.");
  await page.locator("button::-p-text(Read my posts)").click();
  await shown(page).toContain("A symptom comes up in 2 of 3 posts.");
  await shown(page).toContain("Trouble with sleep");
  await shown(page).toContain("Changes in eating or weight");
}

/** Leaving the page would cut this download short, which Firefox reports as an error. */
const secondLookHasCome = (page) =>
  page.waitForFunction(() => performance.getEntriesByType("resource").some(({ name }) => name.includes("second-look")));

test("Firefox screens online, offline and from tala.html", async ({ page, host }) => {
  test.slow();
  const thrown = [];
  page.on("pageerror", (error) => thrown.push(error.message));
  await page.goto(host.url);
  await screen(page);
  await shown(page).toContain("Tala now works offline");
  await secondLookHasCome(page);

  host.off = true;
  await page.goto(`${host.url}?theme=dark`);
  await screen(page);
  await secondLookHasCome(page);

  await page.goto(pathToFileURL(join(SITE, "tala.html")).href);
  await screen(page);
  expect(thrown).toEqual([]);
});
