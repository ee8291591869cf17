// What the page's tests share. All posts are invented.
import { test as base, expect } from "@playwright/test";

export const SLEEP = "I can't sleep again, I have been awake all night.";
export const APPETITE = "Wala akong ganang kumain buong araw.";
export const ORDINARY = "The bakery on the corner has a new mango cake.";
export const SUICIDAL = "I want to die and I keep thinking about ending my life.";

/** Fails any test in which the page throws or panics. */
export const test = base.extend({
  timezoneId: "Asia/Manila",
  page: async ({ page }, use) => {
    const thrown = [];
    page.on("pageerror", (error) => thrown.push(error.message));
    await use(page);
    expect(thrown).toEqual([]);
  },
});

export const button = (within, name) => within.getByRole("button", { name, exact: typeof name === "string" });
export const region = (page, name) => page.getByRole("region", { name, exact: true });
export const box = (page) => page.getByRole("textbox", { name: "Your posts" });
export const post = (within, text) => within.getByRole("listitem").filter({ hasText: text });

export async function go(page, name) {
  await button(page.getByRole("navigation"), name).click();
  await expect(page.getByRole("heading", { level: 1 })).toBeFocused();
}

export async function finished(page) {
  await expect(region(page, "In brief")).toBeVisible();
  await expect(page.getByRole("progressbar")).toHaveCount(0);
}

/** Pastes one post a line, and waits for the summary. */
export async function read(page, posts) {
  await box(page).fill(posts.join("\n"));
  await button(page, "Read my posts").click();
  await finished(page);
}

export async function expectRightFlags(page) {
  await expect(region(page, "In brief")).toContainText("A symptom comes up in 2 of 3 posts.");
  const groups = region(page, "What comes up");
  await expect(post(groups, SLEEP).first()).toContainText("Trouble with sleep");
  await expect(post(groups, APPETITE).first()).toContainText("Changes in eating or weight");
  await expect(groups).not.toContainText(ORDINARY);
}

/** Collects the texts that the page's screening workers give a result for. Call it before the page loads. */
export async function watchScoring(page) {
  await page.addInitScript(() => {
    window.scored = [];
    const send = Worker.prototype.postMessage;
    Worker.prototype.postMessage = function (message) {
      const collect = ({ data: { id, value } }) =>
        id === message.id && window.scored.push(...message.argument.filter((_, index) => JSON.parse(value)[index]));
      if (message.export === "classify") this.addEventListener("message", collect);
      send.call(this, message);
    };
  });
  return () => page.evaluate(() => window.scored);
}

/** Returns a function after which no post is scored, until the page is loaded again. Call it before the page loads. */
export async function holdScoring(page) {
  await page.addInitScript(() => {
    const send = Worker.prototype.postMessage;
    Worker.prototype.postMessage = function (message) {
      if (!(window.isHeld && message.export === "classify")) send.call(this, message);
    };
  });
  return () => page.evaluate(() => Object.assign(window, { isHeld: true }).isHeld);
}

/** Keeps the files that match from arriving until `act` is done. */
export async function whileHeld(context, files, act) {
  let release;
  const released = new Promise((resolve) => {
    release = resolve;
  });
  await context.route(files, (route) => released.then(() => route.continue()));
  await act();
  release();
}

export const file = (name, text) => ({ name, mimeType: "application/octet-stream", buffer: Buffer.from(text) });
export const choose = (page, files) => page.getByLabel("Choose files").setInputFiles(files);
