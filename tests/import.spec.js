import { cpSync, rmSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { expect } from "@playwright/test";
import {
  box,
  button,
  choose,
  file,
  finished,
  go,
  ORDINARY,
  post,
  read,
  region,
  SLEEP,
  SUICIDAL,
  test,
  watchScoring,
} from "./page.js";

const fixture = (path) => fileURLToPath(new URL(`../crates/import/tests/fixtures/${path}`, import.meta.url));
const loaded = (page, count) => expect(page.getByText(new RegExp(`^${count} posts? (is|are) loaded`))).toBeVisible();

test("sources merge, move between zones, narrow and go, and no post is scored twice", async ({ page }) => {
  const scored = await watchScoring(page);
  await page.goto("");
  await page.getByLabel("Choose a folder").setInputFiles(fixture("x"));
  await loaded(page, 5);
  const receipts = region(page, "What was read");
  for (const fact of ["@ana_demo", "Reposts: 1", "Mar 5, 2024", "Asia/Manila", "x/data/tweets.js"]) {
    await expect(receipts).toContainText(fact);
  }

  await choose(
    page,
    file("more.csv", "time,text\n2024-03-04T18:19:00Z,second part\n2024-06-01T04:00:00Z,a walk in June"),
  );
  await loaded(page, 6);
  await expect(page.getByText("1 more was in two sources")).toBeVisible();
  await choose(page, [file("cut.zip", "PK\x03\x04\x14\0\0\0\0\0"), file("empty.csv", "")]);
  await expect(region(page, "Some of this could not be read")).toContainText(/cut\.zip.*cut short.*empty\.csv.*empty/);
  await loaded(page, 6);
  await button(page, "Close this message").click();

  await page.getByRole("combobox", { name: "Time zone" }).selectOption("America/New_York");
  await expect(receipts).toContainText("Mar 4, 2024 – Jun 1, 2024");
  await expect(page.getByRole("progressbar")).toHaveCount(0);
  await page.getByLabel("From", { exact: true }).fill("2024-05-01");
  await button(page, "Use only these dates").click();
  await expect(page.getByText("1 post is within these dates.")).toBeVisible();
  await go(page, "Posts");
  await expect(page.getByRole("main").getByRole("listitem")).toHaveText([/Jun 1, 2024, 12:00 AM/]);

  await go(page, "Sources");
  await button(page, "Use all dates").click();
  await expect(page.getByRole("progressbar")).toHaveCount(0);
  await button(page, /^Remove.*Spreadsheet/).click();
  await loaded(page, 5);
  await button(page, "See the summary").click();
  await finished(page);
  const texts = await scored();
  expect([texts.length, new Set(texts).size]).toEqual([6, 6]);

  await go(page, "Sources");
  await button(page, "Read my private messages").click();
  await expect(receipts).not.toContainText("not opened");
  await expect(page.getByText("5 posts are loaded.")).toBeHidden();
});

test("what a file leaves open is asked", async ({ page }) => {
  await page.goto("");
  await choose(page, fixture("whatsapp_android/chat.txt"));
  await button(page, "Ana (2 posts)").click();
  await loaded(page, 2);

  const table =
    "left,right,date\nthe first thing I wrote,<b>one more thing I said</b>,03/05/2024\nanother thing I wrote,yet another thing I said,04/06/2024";
  await choose(page, file("<i>mine.csv", table));
  await expect(region(page, "One question first")).toContainText("<i>mine.csv");
  await button(page, /^right: <b>one more/).click();
  await button(page, "The day").click();
  await loaded(page, 4);
  await expect(region(page, "What was read")).toContainText("May 3, 2024 – Jun 4, 2024");

  await page.getByLabel("Choose a folder").setInputFiles(fixture("facebook_html"));
  await loaded(page, 6);
  await button(page, "Use the hours").click();
  await expect(button(page, "Use the hours")).toBeHidden();

  await box(page).fill("3/13/24, 2:15 AM - Cora: pasted words\n3/13/24, 2:16 AM - Dan: not my words");
  await button(page, "Read my posts").click();
  await button(page, "Cora (1 post)").click();
  await expect(page.getByText("Found 1 post.")).toBeVisible();
  await button(page, "Read my posts").click();
  await finished(page);
  await go(page, "Posts");
  await expect(page.getByText("7 posts", { exact: true })).toBeVisible();
  await expect(post(page, "Mar 6, 2024, 12:05 PM")).toBeVisible();
  await expect(page.getByRole("main")).not.toContainText("not my words");
});

test("a dropped folder is read, and the steps for exports print", async ({ page, context }) => {
  await page.goto("");
  await button(page, "How to get your export").click();
  await page.emulateMedia({ media: "print" });
  await expect(region(page, "Steps for each platform").getByRole("heading", { level: 3 })).toHaveCount(15);
  await expect(page.getByRole("navigation")).toBeHidden();
  await page.emulateMedia({ media: "screen" });

  const browser = await context.newCDPSession(page);
  const data = { items: [], files: [fixture("x"), fixture("daylio/daylio_export.csv")], dragOperationsMask: 1 };
  for (const type of ["dragEnter", "dragOver", "drop"])
    await browser.send("Input.dispatchDragEvent", { type, x: 300, y: 300, data });
  await expect(region(page, "What was read").getByRole("heading", { level: 3 })).toHaveText(["Daylio", "X"]);
});

test("many posts make a small document", async ({ page }) => {
  const rows = Array.from(
    { length: 20_000 },
    (_, row) => `${1_500_000_000 + row * 9_000},note number ${row % 20} of the day`,
  );
  await page.goto("");
  await choose(page, file("many.csv", `time,text\n${rows.join("\n")}`));
  await button(page, "See the summary").click();
  await finished(page);
  for (const [view, sign] of [
    ["Posts", "Page 1 of 2,000"],
    ["Over time", "Around the clock"],
  ]) {
    await go(page, view);
    await expect(page.getByText(sign)).toBeVisible();
    expect(await page.locator("*").count()).toBeLessThan(2_000);
  }
});

test("posts stay when their files can no longer be read", async ({ page }) => {
  const folder = test.info().outputPath("x");
  cpSync(fixture("x"), folder, { recursive: true });
  await page.goto("");
  await page.getByLabel("Choose a folder").setInputFiles(folder);
  await loaded(page, 5);
  rmSync(folder, { recursive: true });
  await button(page, "Read my private messages").click();
  await expect(region(page, "Some of this could not be read")).toBeVisible();
  await loaded(page, 5);
});

test("chosen dates do not hide a post that is added later", async ({ page }) => {
  await page.goto("");
  await read(page, [`2019-03-10 - ${SUICIDAL} Really.`, `2024-03-10 - ${SLEEP}`]);
  await go(page, "Sources");
  await page.getByLabel("From", { exact: true }).fill("2024-01-01");
  await button(page, "Use only these dates").click();
  await read(page, [SUICIDAL]);
  await expect(region(page, "Mentions of death or self-harm")).toContainText(/2 posts.*latest with a date.*2019/);
});

test("a correction stays when a more exact copy of the post takes its place", async ({ page }) => {
  await page.goto("");
  await read(page, [`2024-03-11 - ${SLEEP}`, `2024-03-12 - ${ORDINARY}`]);
  await go(page, "Posts");
  await button(post(page, SLEEP), /^Dismiss/).click();
  await go(page, "Sources");
  await choose(page, file("exact.csv", `time,text\n2024-03-11 10:00,"${SLEEP.replace(" ", "\n")}"`));
  await expect(page.getByText("1 more was in two sources")).toBeVisible();
  await go(page, "Posts");
  await expect(button(post(page, "10:00"), /^Undo/)).toBeVisible();
});
