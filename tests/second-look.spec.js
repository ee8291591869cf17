// The larger network that rereads doubtful passages: never holding up the other posts, and never guessed without.
import { existsSync, readFileSync } from "node:fs";
import { expect } from "@playwright/test";
import { box, button, finished, go, ORDINARY, read, region, test } from "./page.js";
import { classifyNatively, openBlank } from "./support.js";

const FILE = "**/second-look.safetensors";
test.skip(!existsSync(new URL("../models/second-look.safetensors", import.meta.url)), "a second look is optional");

const POSTS = readFileSync(new URL("../data/behaviour.jsonl", import.meta.url), "utf8")
  .trim()
  .split("\n")
  .map((line) => JSON.parse(line));
const TEXTS = POSTS.map(({ text }) => text);
const ofKind = (kind) => POSTS.filter(({ source, text }) => source === kind && !text.includes("\n")).map((p) => p.text);

/** Posts that need the second look. Which do depends on the weights. */
let doubtful, doubtfulAndSuicidal;
test.beforeAll(async ({ browser }) => {
  const page = await browser.newPage({ baseURL: process.env.TALA_URL });
  await page.route(FILE, (route) => route.abort());
  await openBlank(page);
  const firstDoubtful = async (texts) => {
    const screener = await (await import("/tala.js")).createScreener();
    for (const text of texts) {
      if (!(await screener.classify([text]).catch(() => false))) return text;
    }
  };
  doubtful = await page.evaluate(firstDoubtful, ofKind("negation"));
  doubtfulAndSuicidal = await page.evaluate(firstDoubtful, ofKind("suicidal_direct"));
  await page.close();
  expect(doubtful && doubtfulAndSuicidal).toBeDefined();
});

/** Returns a function that gives the statuses of some texts, or why there are none. */
async function startModule(page) {
  await openBlank(page);
  const screener = await page.evaluateHandle(async () => (await import("/tala.js")).createScreener({ workers: 2 }));
  return (texts) =>
    screener.evaluate(
      (screener, texts) =>
        screener.classify(texts).then(
          (results) => results.map(({ status }) => status),
          (error) => error.message,
        ),
      texts,
    );
}

const natively = (texts) => classifyNatively(texts).map(({ status }) => status);

test("the module fetches it for the first doubtful post, and once for all its workers", async ({ page }) => {
  let requests = 0;
  await page.route(FILE, (route) => ++requests && route.continue());
  const classify = await startModule(page);
  expect([await classify([ORDINARY]), requests]).toEqual([["none"], 0]);
  expect([await classify([ORDINARY, doubtful]), requests]).toEqual([natively([ORDINARY, doubtful]), 1]);
  expect([await classify(TEXTS), requests]).toEqual([natively(TEXTS), 1]);
  expect(page.workers()).toHaveLength(2);
});

test("the module names a missing or damaged one, and its next call tries again", async ({ page }) => {
  const classify = await startModule(page);
  await page.route(FILE, (route) => route.fulfill({ status: 404 }), { times: 1 });
  expect(await classify([doubtful])).toMatch(/could not download second-look.safetensors/);
  await page.route(FILE, (route) => route.fulfill({ body: "half" }), { times: 1 });
  expect(await classify([doubtful])).toMatch(/second-look.safetensors is damaged or incomplete/);
  expect(await classify([doubtful])).toEqual(natively([doubtful]));
});

test("while a post waits for it, the page says so, keeps help at hand and claims nothing", async ({ page }) => {
  const asked = new Promise((resolve) => page.route(FILE, resolve, { times: 1 }));
  const main = page.getByRole("main");
  const expectUnfinished = async () => {
    await expect(region(page, "In brief")).toContainText("Some posts are not read yet.");
    await expect(main).not.toContainText(/found no mention|No mention was found|nothing to count/);
    await expect(main.getByRole("link", { name: "Need to talk to someone now?" })).toBeVisible();
  };
  await page.goto("");
  await box(page).fill(`${ORDINARY}\n${doubtful}`);
  await button(page, "Read my posts").click();
  await expect(main).toContainText("to check some posts more carefully");
  await expectUnfinished();

  await (await asked).abort();
  await expect(page.getByRole("alert")).toContainText(/did not download.*Read so far: 1 of 2/s);
  await expectUnfinished();

  await button(page, "Try again").click();
  await expect(main).not.toContainText(/not read yet|follows when/);
  await finished(page);
});

test("the page asks for it whatever the posts say, after a failure too, so the host learns nothing", async ({
  page,
}) => {
  await page.route(FILE, (route) => route.abort());
  await page.goto("");
  for (const text of [ORDINARY, "The bus to the market leaves at nine."]) {
    const failed = page.waitForEvent("requestfailed", (request) => request.url().includes("second-look"));
    await read(page, [text]);
    expect((await failed).method()).toBe("GET");
    await expect(page.getByRole("alert")).toHaveCount(0);
    await go(page, "Sources");
  }
});

test("help does not wait for it", async ({ page }) => {
  const asked = new Promise((resolve) => page.route(FILE, resolve, { times: 1 }));
  const help = region(page, "You can talk to someone now");
  await page.goto("");
  await box(page).fill(doubtfulAndSuicidal);
  await button(page, "Read my posts").click();
  await expect(help).toBeVisible();
  await expect(page.getByRole("main")).toContainText("to check some posts more carefully");

  await (await asked).abort();
  await expect(page.getByRole("alert")).toContainText("did not download");
  await expect(help).toBeVisible();

  await button(page, "Try again").click();
  await expect(help).toContainText("mention death or self-harm");
});
