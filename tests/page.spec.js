import { expect } from "@playwright/test";
import {
  APPETITE,
  box,
  button,
  expectRightFlags,
  finished,
  go,
  holdScoring,
  ORDINARY,
  post,
  read,
  region,
  SLEEP,
  SUICIDAL,
  test,
  watchScoring,
} from "./page.js";

test("pasted text gets the right flags, which can be explained, dismissed and added", async ({ page }) => {
  await page.goto("");
  await button(page, "Read my posts").click();
  await expect(page.getByText("There is nothing to read yet")).toBeVisible();

  await box(page).fill([SLEEP, APPETITE, ORDINARY].join("\n"));
  await expect(page.getByText("Found 3 posts.")).toBeVisible();
  await page.getByRole("combobox", { name: "Split into posts" }).selectOption({ label: "Keep as one post" });
  await expect(page.getByText("Found 1 post.")).toBeVisible();
  await page.getByRole("combobox", { name: "Split into posts" }).selectOption({ label: "At every line" });

  await read(page, [
    SLEEP,
    APPETITE,
    ORDINARY,
    "🙂🙂",
    "Je ne sais pas où nous allons manger ce soir avec les enfants.",
  ]);
  await expectRightFlags(page);
  await expect(page.getByText("by its processor (CPU)")).toBeVisible();
  await expect(region(page, "In brief")).toContainText("This is not a diagnosis.");
  await expect(region(page, "Left out of the counts")).toContainText("1 post was not read: it has no words");
  await expect(region(page, "Left out of the counts")).toContainText("1 post was not read: it does not seem to be in");

  const sleep = post(page, SLEEP).first();
  await button(sleep, "Why? Trouble with sleep").click();
  await expect(sleep.getByRole("status")).toContainText(/Leaving out a marked word|No single word stands out/);
  while (await button(sleep, /^Dismiss/).count())
    await button(sleep, /^Dismiss/)
      .first()
      .click();
  await expect(region(page, "In brief")).toContainText("1 of 3 posts");
  await button(sleep, /^Undo.*Trouble with sleep/).click();
  await expect(region(page, "In brief")).toContainText("2 of 3 posts");

  await go(page, "Posts");
  await page.getByRole("searchbox", { name: "Search" }).fill("MANGO bakery");
  await expect(page.getByText("1 post", { exact: true })).toBeVisible();
  await button(page, "Add a flag").click();
  await page.getByRole("combobox", { name: "This post mentions" }).selectOption({ label: "Aches and pain" });
  await button(page, "Add").click();
  await page.getByRole("searchbox", { name: "Search" }).fill("");
  await page.getByRole("combobox", { name: "Show" }).selectOption({ label: "Changed by you" });
  await expect(page.getByRole("main").getByRole("listitem")).toHaveText([/mango cake.*added by you/]);
  await page.goBack();
  await expect(region(page, "In brief")).toContainText("3 of 3 posts");
});

test("the preview does not move the button from under a finger", async ({ page }) => {
  const distance = async () =>
    (await button(page, "Read my posts").boundingBox()).y - (await box(page).boundingBox()).y;
  await page.goto("");
  const before = await distance();
  await box(page).fill([SLEEP, APPETITE, ORDINARY].join("\n"));
  await expect(page.getByText("Found 3 posts.")).toBeVisible();
  expect(await distance()).toBeCloseTo(before, 0);
});

test("finding nothing, or reading nothing, is never reassurance", async ({ page }) => {
  await page.goto("");
  await read(page, ["🙂🙂"]);
  await expect(region(page, "In brief")).toContainText("There is nothing to count");
  await expect(page.getByText("No mention was found")).toBeHidden();
  await go(page, "Sources");
  await read(page, [ORDINARY]);
  await expect(region(page, "In brief")).toContainText("That says nothing about how you are.");
  await expect(region(page, "Your next step")).toBeVisible();
});

test("a mention of suicide is folded everywhere, and brings help forward for good", async ({ page }) => {
  await page.goto("?country=nz");
  await read(page, [`2024-03-05 02:15 - ${SLEEP} ${SUICIDAL}`, `2024-03-06 09:00 - ${ORDINARY}`]);
  const help = region(page, "You can talk to someone now");
  const expectFolded = async () => {
    await expect(button(page, "Show the words").first()).toBeVisible();
    expect(await page.content()).not.toContain("ending my life");
    await expect(box(page)).toHaveCount(0);
    await expect(help.getByRole("link", { name: "1737", exact: true })).toBeVisible();
  };
  await expect(help).toContainText("Nobody has been notified.");
  const mentions = region(page, "Mentions of death or self-harm");
  await expect(mentions).toContainText("The latest is from Mar 5, 2024.");
  await button(mentions, /^List them/).click();
  await expectFolded();

  await button(mentions, "Show the words").click();
  await expect(mentions.getByText(`${SLEEP} ${SUICIDAL}`)).toBeVisible();
  await expect(button(mentions, /^Why/)).toHaveCount(0);
  await page.emulateMedia({ media: "print" });
  await expect(mentions.getByText(`${SLEEP} ${SUICIDAL}`)).toBeHidden();
  await page.emulateMedia({ media: "screen" });
  await button(mentions, /^Dismiss.*Death or self-harm/).click();
  await expect(mentions).toContainText("You dismissed every flag here.");

  await go(page, "Posts");
  await page.getByRole("searchbox").fill("ending");
  await expect(page.getByText("1 post", { exact: true })).toBeVisible();
  await expectFolded();
  await go(page, "Over time");
  for (const name of ["Week by week", "Day by day", "Post by post"])
    await page.getByRole("slider", { name }).press("Home");
  await expect(button(page, "Show the words")).toHaveCount(3);
  await expectFolded();

  await go(page, "Sources");
  await expect(box(page)).toHaveValue("");
  await button(page, /^Remove/).click();
  await expect(page.getByRole("heading", { level: 1 })).toContainText("Look back");
  await help.getByRole("combobox", { name: "Country" }).selectOption({ label: "Philippines" });
  await expect(help.getByRole("link", { name: "0917-899-8727" })).toHaveAttribute("href", "tel:09178998727");
});

test("nothing is sent, stored or run, and Clear leaves nothing", async ({ page, context, baseURL }) => {
  const MARKUP = '<img src="zebrafish" onerror="document.title = 1"><b>zebrafish</b> is a nice word';
  const requests = [];
  context.on("request", (request) => requests.push(request));
  await page.goto("");
  for (const [name, value] of Object.entries({
    spellcheck: "false",
    autocomplete: "off",
    autocorrect: "off",
    writingsuggestions: "false",
    translate: "no",
  })) {
    await expect(box(page)).toHaveAttribute(name, value);
  }
  await box(page).fill(MARKUP);
  await expect(post(page, MARKUP)).toBeVisible();
  await read(page, [MARKUP, SLEEP]);
  await go(page, "Posts");
  await expect(page.getByText(MARKUP)).toHaveAttribute("translate", "no");
  await expect(page.locator("main img, main b, [style]")).toHaveCount(0);

  expect(requests.length).toBeGreaterThan(8);
  for (const request of requests) {
    expect(new URL(request.url()).origin).toBe(new URL(baseURL).origin);
    expect([request.method(), request.postData()]).toEqual(["GET", null]);
    expect(request.url() + JSON.stringify(request.headers())).not.toMatch(/zebrafish|awake/);
  }
  expect(page.url()).toBe(baseURL);
  expect(await context.storageState({ indexedDB: true })).toEqual({ cookies: [], origins: [] });
  expect(await page.evaluate(() => sessionStorage.length)).toBe(0);

  expect(page.workers()).not.toEqual([]);
  await button(page, "Clear").click();
  await expect(page.getByText("Everything was cleared.")).toBeVisible();
  await expect.poll(() => page.workers()).toEqual([]);
  await page.goBack();
  await expect(box(page)).toHaveValue("");
  expect(await page.content()).not.toContain("zebrafish");
});

test("a failed download, or Cancel, loses nothing", async ({ page, context }) => {
  const scored = await watchScoring(page);
  await context.route(/import\.wasm|\.safetensors/, (route) => route.abort());
  await page.goto("");
  await box(page).fill(`2024-03-05 - ${ORDINARY}\n2024-03-06 - ${SLEEP}`);
  await expect(page.getByRole("alert")).toContainText("Nothing you brought was lost");

  await context.unrouteAll();
  await context.route(/\.safetensors/, (route) => route.abort());
  await button(page, "Try again").click();
  await expect(page.getByText("Found 2 posts.")).toBeVisible();
  await button(page, "Read my posts").click();
  await expect(page.getByRole("alert")).toContainText("Part of Tala did not download.");

  await context.unrouteAll();
  await context.route(/\.safetensors/, () => {});
  await button(page, "Try again").click();
  await button(page, "Cancel").click();
  await expect(page.getByText("The results cover only 0 of 2 posts.")).toBeVisible();
  await expect.poll(() => page.workers()).toEqual([]);

  await context.unrouteAll({ behavior: "ignoreErrors" });
  await button(page, "Read the rest").click();
  await finished(page);
  expect(await scored()).toEqual([SLEEP, ORDINARY]);
});

test("after Cancel, findings over time wait for the rest", async ({ page }) => {
  const hold = await holdScoring(page);
  await page.goto("");
  await read(page, [`2024-03-05 - ${ORDINARY}`, `2024-03-06 - ${SLEEP}`]);
  await expect(button(page, "See it over time")).toBeVisible();
  await hold();
  await go(page, "Sources");
  await box(page).fill(`2023-01-05 - ${APPETITE}`);
  await button(page, "Read my posts").click();
  await expect(region(page, "In brief")).toContainText("follows when every post is read");
  await expect(page.getByText("Finding the posts…")).toBeHidden();
  await button(page, "Cancel").click();
  await expect(page.getByText("The results cover only 2 of 3 posts.")).toBeVisible();
  await expect(region(page, "In brief")).toContainText("follows when every post is read");
  await expect(page.getByRole("main")).not.toContainText(/See it over time|No mention was found|too few/);
  await go(page, "Over time");
  await expect(page.getByText("The charts appear when every post is read.")).toBeVisible();
  await expect(region(page, "The last 14 days")).toHaveCount(0);
});

test("text that is not yet scored stays off paper", async ({ page }) => {
  await page.goto("");
  await box(page).fill(SUICIDAL);
  await expect(post(page, SUICIDAL)).toBeVisible();
  const buffer = Buffer.from(`left,right\n${SUICIDAL},${SLEEP}\n${ORDINARY},${APPETITE}`);
  await page.getByLabel("Choose files").setInputFiles({ name: "mine.csv", mimeType: "text/csv", buffer });
  const shown = [box(page), post(page, SUICIDAL), button(page, "left: I want to…")];
  for (const text of shown) await expect(text).toBeVisible();
  await page.emulateMedia({ media: "print" });
  for (const text of shown) await expect(text).toBeHidden();
});

test("a year shows when things changed", async ({ page }) => {
  await page.clock.setFixedTime("2025-06-30T12:00:00+08:00");
  await page.goto("");
  await button(page, "A whole year").click();
  await finished(page);
  // The sample's hard months run from February 21 to April 21.
  await expect(region(page, "In brief")).toContainText(/From about (Feb|Mar) \d+, 2025 to Apr \d+, 2025/);
  await expect(page.getByText("Invented sample")).toBeVisible();

  await button(page, "See it over time").click();
  await expect(region(page, "The last 14 days")).toContainText("no clear difference");
  await page.getByLabel("Date", { exact: true }).fill("2025-02-21");
  await expect(region(page, "Before and after a date")).toContainText("From Feb 21, 2025 on: more mentions");
  await page.getByLabel("Date", { exact: true }).fill("2025-06-29");
  await expect(region(page, "Before and after a date")).toContainText("Not enough to say.");

  const weeks = region(page, "Week by week");
  await button(weeks, "Show as a table").click();
  await expect(weeks.getByRole("row", { name: "Week of Oct 7, 2024" })).toContainText("no posts counted");

  const hours = region(page, "Around the clock");
  const clock = hours.getByRole("slider");
  const { width } = await clock.boundingBox();
  await clock.click({ position: { x: width - 8, y: 80 } });
  await expect(clock).toHaveAttribute("aria-valuetext", /^11 PM – 12 AM: /);
  await clock.press("ArrowLeft");
  await expect(post(hours, /, 10:\d\d PM/)).toHaveCount(10);

  await go(page, "Sources");
  await read(page, [ORDINARY]);
  await expect(region(page, "In brief")).toContainText("in the post it counted");
});

test("the questionnaires need no posts", async ({ page }) => {
  await page.goto("");
  await go(page, "Questionnaires");
  const phq9 = region(page, "PHQ-9");
  const answer = (item, name) =>
    phq9
      .getByRole("group", { name: new RegExp(`^${item}\\. `) })
      .getByRole("radio", { name })
      .check();
  for (let item = 1; item <= 8; item++) await answer(item, "Several days");
  await button(phq9, "See my score").click();
  await expect(phq9).toContainText("PHQ-9 score: 8–11 out of 27");
  await answer(9, "More than half the days");
  await expect(phq9).toContainText("PHQ-9 score: 10 out of 27");
  await expect(phq9).toContainText("“moderate”");
  await answer(9, "Not at all");
  await button(phq9, /^PHQ-9/).click();
  await expect(
    region(page, "About your answer to question 9").getByRole("link", { name: "1553", exact: true }),
  ).toBeVisible();

  const cesD = region(page, "CES-D");
  await button(cesD, /^CES-D/).click();
  await expect(cesD.getByRole("group")).toHaveCount(20);
  for (const rarely of await cesD.getByRole("radio", { name: "Rarely" }).all()) await rarely.check();
  await expect(cesD).toContainText("CES-D score: 12 out of 60");

  await go(page, "About");
  await expect(region(page, "You can talk to someone now")).toBeVisible();
  await expect(page.getByRole("row", { name: "Filipino and Taglish" })).toContainText(/\d+%.*\d+%/);
  await expect(page.getByRole("row", { name: "Death or self-harm, at worst in testing" })).toContainText(/\d+%/);
  await expect(region(page, "How often it is wrong")).toContainText("barely measured on real Filipino posts");
  expect(page.workers()).toEqual([]);
});

test("the address sets the language, the country and the theme", async ({ page }) => {
  await page.goto("?lang=fil&country=IE&theme=dark");
  await page.getByRole("textbox", { name: "Mga post mo" }).fill(ORDINARY);
  await expect(page.locator("html")).toHaveAttribute("lang", "fil");
  await expect(page.locator("html")).toHaveCSS("color-scheme", "dark");
  const footer = page.getByRole("contentinfo");
  await expect(footer.getByRole("heading", { level: 2 })).toHaveAccessibleName("Kailangan mo ba ng kausap ngayon?");
  await expect(footer.getByRole("heading", { level: 3 }).first()).toHaveText("Ireland");
  await expect(footer.getByRole("heading", { name: "Pilipinas", exact: true })).toBeVisible();
  await button(page, "English").click();
  await expect(box(page)).toHaveValue(ORDINARY);
});
