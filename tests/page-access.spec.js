import { expect } from "@playwright/test";
import { check, keyboard, overflow } from "./access.js";
import { box, button, finished, go, ORDINARY, region, SLEEP, SUICIDAL, test } from "./page.js";

test.use({ viewport: { width: 360, height: 740 } });

test("every view passes axe in light and dark, and fits 360 pixels in both languages", async ({ page }) => {
  test.slow();
  await page.goto("");
  const days = Array.from({ length: 40 }, (_, day) => new Date(Date.UTC(2024, 2, day + 1)).toISOString().slice(0, 10));
  const posts = days.map((date, day) => `${date} 0${day % 9}:15 - ${day > 25 ? SLEEP : ORDINARY}`);
  await box(page).fill([...posts, `2024-04-10 - ${SUICIDAL}`, `2024-04-11 - ${"ha".repeat(150)}`].join("\n"));
  await expect(page.getByText("Found 42 posts.")).toBeVisible();
  await check(page);
  await button(page, "Read my posts").click();
  await finished(page);
  await button(page, /^List them/).click();
  await check(page);

  await go(page, "Over time");
  await page.getByRole("slider", { name: "Day by day" }).press("End");
  await button(region(page, "Week by week"), "Show as a table").click();
  await page.getByLabel("Date", { exact: true }).fill("2024-03-26");
  await check(page);
  for (const view of ["Posts", "Questionnaires", "About", "Sources"]) {
    await go(page, view);
    await check(page);
  }
  await button(page, "How to get your export").click();
  await check(page);

  await button(page, "Filipino").click();
  for (const view of ["Buod", "Takbo", "Mga post", "Pinagkunan", "Talatanungan", "Tungkol dito"]) {
    await go(page, view);
    expect(await overflow(page), view).toBe(0);
  }
});

test("the main flow works by keyboard alone", async ({ page, context }) => {
  const { reach, press } = keyboard(page);
  const open = async (name) => {
    await press(button(page.getByRole("navigation"), name), "Shift+Tab");
    await expect(page.getByRole("heading", { level: 1 })).toBeFocused();
  };

  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await page.goto("");
  await reach(box(page));
  await page.keyboard.insertText(`2024-03-05 - ${SLEEP}`);
  await expect(page.getByText("Found 1 post.")).toBeVisible();
  await press(button(page, "Read my posts"));
  await finished(page);
  await press(button(page, /^Dismiss/).first());
  await expect(button(page, /^Undo/).first()).toBeFocused();
  await press(button(page, "Copy this message"));
  await expect(page.getByText("Copied.")).toBeVisible();
  expect(await page.evaluate(() => navigator.clipboard.readText())).toContain("someone to talk to");

  await open("Over time");
  await reach(page.getByRole("slider", { name: "Day by day" }));
  await page.keyboard.press("ArrowLeft");
  await expect(region(page, "Day by day")).toContainText("Mar 5, 2024: ");

  await open("Questionnaires");
  await reach(page.getByRole("radio").first());
  await page.keyboard.press("ArrowDown");
  await expect(page.getByRole("radio", { name: "Several days" }).first()).toBeChecked();

  await open("Sources");
  await reach(page.getByLabel("Choose files"));
  await press(button(page, "Clear"), "Shift+Tab");
  await expect(page.getByRole("heading", { name: "Look back" })).toBeFocused();
});
