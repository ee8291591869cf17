// What the page says of a timeline. All posts are invented.
import { expect } from "@playwright/test";
import { button, go, ORDINARY, read, region, SLEEP, SUICIDAL, test } from "./page.js";

/** `count` posts, a day apart, the first of them on `start`. */
const daily = (start, count, text) =>
  Array.from(
    { length: count },
    (_, day) => `${new Date(Date.parse(start) + day * 864e5).toJSON().slice(0, 10)} - ${text}`,
  );

test.beforeEach(async ({ page }) => {
  await page.clock.setFixedTime("2025-06-30T12:00:00+08:00");
  await page.goto("");
});

test("many flags on one day are not put down to mistakes", async ({ page }) => {
  await read(page, [...daily("2025-03-01", 20, ORDINARY), ...Array(8).fill(`2025-03-05 - ${SLEEP}`)]);
  await expect(region(page, "In brief")).toContainText(
    /8 of 28 posts, on 1 day.*It takes mentions on 4 different days/s,
  );
  await expect(region(page, "In brief")).not.toContainText("own mistakes");
});

test("a lone mention of suicide is never written off", async ({ page }) => {
  await read(page, [...daily("2025-03-01", 30, ORDINARY), `2025-03-05 - ${SUICIDAL}`]);
  await expect(region(page, "In brief")).toContainText("even one post can matter");
  await expect(region(page, "In brief")).not.toContainText("own mistakes");
  await expect(region(page, "Mentions of death or self-harm")).toContainText(
    "1 post may mention this. The latest is from Mar 5, 2025.",
  );
});

test("with no flags, nothing points to groups that are not there", async ({ page }) => {
  await read(page, [ORDINARY]);
  await expect(region(page, "What comes up")).toContainText("No mention was found of");
  await expect(region(page, "What comes up")).not.toContainText("Open a group");
});

test("a few recent posts get no percentage, and the charts say their year", async ({ page }) => {
  await read(page, [...daily("2025-03-01", 20, ORDINARY), `2025-06-29 - ${SLEEP}`]);
  await button(page, "See it over time").click();
  const recent = region(page, "The last 14 days");
  await expect(recent).toContainText("For these days, Tala has 1 post, on 1 day. It needs 10 posts, on 5 days.");
  await expect(recent.getByRole("row", { name: "Any symptom" })).toHaveText(/0%\s*0 of 20 posts–\s*1 of 1 post/);
  await expect(page.getByRole("combobox", { name: "Period" })).toHaveText("Mar 1, 2025 – Jun 29, 2025");
  await expect(region(page, "Around the clock")).toContainText("no time of day");
});

test("the summary and the report name the same stretch", async ({ page }) => {
  await button(page, "For the counselor").click();
  await expect(page.getByRole("heading", { level: 1, name: "For the counselor" })).toBeFocused();
  await page.getByLabel("Client code").fill("C-3");
  await button(page, "Hand over to the client").click();
  await button(page, "A whole year").click();
  await expect(button(page, "Show my posts")).toBeVisible();
  await page.getByLabel("I am the client, and").check();
  await button(page, "Agree and show my counselor").click();
  const [, dates, topic] = (await page.getByText(/^From about/).textContent()).match(/about (.*), your .*“(.*)”/);
  await go(page, "Report");
  const report = page.getByTitle("Preview of the report").contentFrame();
  await expect(report.getByText("raised from").first()).toContainText(`${topic}: raised from ${dates}`);
});
