// What goes wrong in the middle of a run. Each ends with every post read, or with a clear message.
import { expect } from "@playwright/test";
import { overflow } from "./access.js";
import { screen } from "./host.js";
import {
  APPETITE,
  box,
  button,
  choose,
  expectRightFlags,
  finished,
  go,
  ORDINARY,
  region,
  SLEEP,
  test,
} from "./page.js";
import { openBlank } from "./support.js";

const table = (name, posts) => ({ name, mimeType: "text/csv", buffer: Buffer.from(`text\n"${posts.join('"\n"')}"\n`) });
const numbered = (text, count) => Array.from({ length: count }, (_, index) => `${text} ${index}`);

/** Keeps back each call of `name` to a worker, until `release` sends or `kill` ends their workers. */
async function hold(page, name) {
  await page.addInitScript((name) => {
    const send = Worker.prototype.postMessage;
    window.held = [];
    Worker.prototype.postMessage = function (...parts) {
      if (window.held && parts[0].export === name) window.held.push([this, () => send.apply(this, parts)]);
      else send.apply(this, parts);
    };
  }, name);
  const reached = () => page.waitForFunction(() => window.held.length > 0);
  const end = async (kills) => {
    await reached();
    await page.evaluate((kills) => {
      for (const [worker, send] of window.held) kills ? worker.terminate() : send();
      window.held = undefined;
    }, kills);
  };
  return { reached, release: () => end(false), kill: () => end(true) };
}

test("a screening worker that is killed without a word is replaced", async ({ page }) => {
  const { kill } = await hold(page, "classify");
  await page.goto("");
  await Promise.all([screen(page), kill()]);
});

test("an import whose worker is killed says so, and can be tried again", async ({ page }) => {
  const { kill } = await hold(page, "merge");
  await page.goto("");
  await choose(page, table("posts.csv", [SLEEP, APPETITE, ORDINARY]));
  await kill();
  await expect(page.getByRole("alert")).toContainText(/Nothing you brought was lost.*the browser ended it/s);
  await button(page, "Try again").click();
  await button(page, "See the summary").click();
  await expectRightFlags(page);
});

test("a second import during a run joins it", async ({ page }) => {
  const { reached, release } = await hold(page, "classify");
  await page.goto("");
  await choose(page, table("first.csv", [SLEEP, ORDINARY]));
  await reached();
  await choose(page, table("second.csv", [APPETITE]));
  await expect(page.getByText("3 posts are loaded.")).toBeVisible();
  await release();
  await button(page, "See the summary").click();
  await finished(page);
  await expectRightFlags(page);
});

test("a very long post says that it is being read, and shows a part at a time", async ({ page }) => {
  const { release } = await hold(page, "classify");
  await page.goto("");
  await choose(page, table("long.csv", [`${"1234567 ".repeat(6000)}. ${SLEEP}`]));
  await expect(page.getByText("Reading on this device")).toBeVisible();
  await release();
  await button(page, "See the summary").click();
  await expect(region(page, "In brief")).toContainText("1 of 1 post");
  await go(page, "Posts");
  for (let press = 0; press < 3; press++) await button(page, "Show more").click();
  await expect(page.getByText(/^1234567.*awake all night\.$/).first()).toBeVisible();
  await button(page, "Show less").click();
  await expect(button(page, "Show more")).toBeVisible();
});

test.describe("on a phone", () => {
  test.use({ viewport: { width: 360, height: 740 }, userAgent: "Mozilla/5.0 (Linux; Android 10; K) Mobile" });
  test.beforeEach(({ page }) =>
    page.addInitScript(() =>
      Object.defineProperties(navigator, { hardwareConcurrency: { value: 8 }, deviceMemory: { value: 8 } }),
    ),
  );

  test("two workers score, and one is left when they are idle", async ({ page }) => {
    await page.clock.install();
    await openBlank(page);
    const screener = await page.evaluateHandle(async () => (await import("/tala.js")).createScreener());
    const count = (texts) =>
      screener.evaluate(async (screener, texts) => (await screener.classify(texts)).length, texts);
    const texts = numbered("😭 ".repeat(150), 200);
    for (let round = 0; round < 2; round++) {
      expect(await count(texts)).toBe(200);
      await expect.poll(() => page.workers().length).toBe(2);
      await expect.poll(() => page.clock.fastForward(10_000).then(() => page.workers().length)).toBe(1);
    }
  });

  test("six times slower, the page still finishes, and keeps no import worker", async ({ page, context }) => {
    await page.goto("");
    await expect(box(page)).toBeVisible();
    await (await context.newCDPSession(page)).send("Emulation.setCPUThrottlingRate", { rate: 6 });
    await screen(page);
    expect(await overflow(page)).toBe(0);
    await expect.poll(() => page.workers().length).toBe(1);
  });
});
