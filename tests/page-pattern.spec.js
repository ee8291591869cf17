// The pattern on the page. `pattern.spec.js` tests the result itself.
import { existsSync } from "node:fs";
import { expect } from "@playwright/test";
import { check } from "./access.js";
import { APPETITE, button, go, ORDINARY, read, region, SLEEP, SUICIDAL, test } from "./page.js";

const POSTS = [SLEEP, ORDINARY, APPETITE, SUICIDAL, "The ferry was on time today.", "I feel so alone lately."];
const hasWeights = existsSync(new URL("../models/pattern.safetensors", import.meta.url));

async function open(page, posts) {
  await page.goto("");
  await read(
    page,
    posts.map((text, day) => `2024-03-1${day} - ${text}`),
  );
  await go(page, "Over time");
  return region(page, "An experiment: the pattern");
}

test("it waits to be asked, and then gives words, its errors and its posts", async ({ page }) => {
  test.skip(!hasWeights, "the pattern's weights are optional");
  const requests = [];
  page.on("request", (request) => requests.push(request.url()));
  const pattern = await open(page, POSTS);
  await expect(pattern).not.toContainText("These 6 posts");
  expect(requests.join()).not.toContain("pattern.safetensors");

  await button(pattern, "Show the pattern").click();
  await expect(pattern).toContainText(/These 6 posts .*bloggers.*In tests, .*\d+.*\d+/s);
  await expect(pattern).toContainText("never tested on Filipino or Taglish, the language of 1 of these posts");
  await expect(pattern).toContainText("It read fewer than 20 posts.");
  await expect(pattern.locator(".post").first()).toBeVisible();
  await expect(pattern).not.toContainText(/%|probab|want to die/);
  await check(page);
});

test("it says why when there is no result", async ({ page, context }) => {
  const pattern = await open(page, POSTS.slice(0, 3));
  const answers = [
    [(route) => route.fulfill({ status: 404 }), "This copy of Tala does not include the pattern."],
    [(route) => route.fulfill({ body: "not weights" }), "is damaged, or is from another version."],
    [(route) => route.abort(), "Part of Tala did not download."],
    ...(hasWeights ? [[(route) => route.continue(), "Not enough to say. This needs 5 dated posts"]] : []),
  ];
  for (const [answer, message] of answers) {
    await context.route(/pattern\.safetensors/, answer);
    await button(pattern, "Show the pattern").click();
    await expect(pattern).toContainText(message);
    await button(pattern, "Show the pattern").click();
  }
});
