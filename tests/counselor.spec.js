// The counselor's flow. All posts are invented.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect } from "@playwright/test";
import { check, keyboard, overflow } from "./access.js";
import {
  agree,
  bring,
  dated,
  downloaded,
  enter,
  heading,
  openReport,
  PASSPHRASE,
  report,
  SECRET,
  save,
} from "./counselor.js";
import { SITE, watchPolicy } from "./host.js";
import {
  APPETITE,
  box,
  button,
  finished,
  go,
  ORDINARY,
  post,
  region,
  SLEEP,
  SUICIDAL,
  test,
  whileHeld,
} from "./page.js";

const MARKUP = `I can't sleep at night <img src=x onerror="document.title=1"><b>bold</b>`;

const pdfPages = async (page, format) =>
  (await page.pdf({ format })).toString("latin1").match(/\/Type \/Page\b/g).length;

test("the whole flow works by keyboard, and Next client leaves nothing", async ({ page, context }) => {
  const { reach, press } = keyboard(page);
  const type = async (target, text) => {
    await reach(target);
    await page.keyboard.insertText(text);
  };
  const tick = async (label) => {
    await reach(page.getByLabel(label));
    await page.keyboard.press("Space");
  };
  const blocked = watchPolicy(page);
  await page.goto("");
  await press(button(page, "For the counselor"));
  await expect(heading(page)).toBeFocused();
  await type(page.getByLabel("Client code"), "C-1042");
  await type(page.getByLabel("Your name"), "R. Dizon");
  await tick("The client is under 18");
  await type(page.getByLabel("The guardian’s relation"), "mother");
  await press(button(page, "Hand over to the client"));
  await expect(heading(page)).toBeFocused();
  await type(box(page), dated([SLEEP, APPETITE, ORDINARY, SECRET]));
  await expect(page.getByText("Found 4 posts.")).toBeVisible();
  await press(button(page, "Read my posts"));

  await press(button(page, "Show my posts"));
  await type(page.getByRole("searchbox"), "zebrafish");
  await expect(page.getByText("1 post", { exact: true })).toBeVisible();
  await press(button(page, "Remove this post"));
  await expect(button(page, "Put it back")).toBeFocused();
  await expect(region(page, "Your consent")).toContainText("3 shared, 1 removed");
  await tick("I am the client, and");
  await press(button(page, "Agree and show my counselor"));
  await expect(page.getByRole("alert")).toContainText("a parent or guardian has to agree too");
  await page.keyboard.press("Shift+Tab");
  await page.keyboard.press("Space");
  await press(button(page, "Agree and show my counselor"));
  await finished(page);

  await press(button(page, "Make the report"));
  await expect(report(page)).toContainText(
    /a minor, and by a guardian \(mother\).*Taken by R\. Dizon.*removed 1 post/s,
  );
  await expect(report(page).locator("mark").first()).toBeVisible();
  await press(button(page, "Show the posts that the report may quote"));
  await press(button(post(page, SLEEP), /^Confirm.*Trouble with sleep/));
  await expect(button(post(page, SLEEP), /^Undo/)).toBeFocused();
  await expect(report(page)).toContainText("Confirmed in review");
  await expect(report(page)).toContainText(APPETITE);
  while (await button(post(page, APPETITE), /^Dismiss/).count())
    await press(button(post(page, APPETITE), /^Dismiss/).first());
  await expect(report(page)).toContainText("Flags were corrected on 1 post.");
  await expect(report(page)).not.toContainText(APPETITE);
  await tick("Add the appendix");
  await expect(report(page)).toContainText("Appendix");

  await page.locator("iframe").evaluate((frame) => {
    frame.contentWindow.print = () => frame.setAttribute("data-printed", "yes");
  });
  await press(button(page, "Print or save as PDF"));
  await expect(page.locator("iframe")).toHaveAttribute("data-printed", "yes");
  await page.locator("iframe").evaluate((frame) => frame.removeAttribute("data-printed"));
  await page.keyboard.press("Control+p");
  await expect(page.locator("iframe")).toHaveAttribute("data-printed", "yes");
  await type(page.getByLabel("New passphrase"), PASSPHRASE);
  await type(page.getByLabel("Type it again"), PASSPHRASE);
  await Promise.all([page.waitForEvent("download"), press(button(page, "Save the review"))]);
  expect(blocked).toEqual([]);

  expect(page.workers()).not.toEqual([]);
  await press(button(page.getByRole("main"), "Next client"));
  await expect(page.getByText("Everything was cleared.")).toBeVisible();
  await expect(page.getByLabel("Client code")).toHaveValue("");
  await expect(page.getByLabel("The client is under 18")).not.toBeChecked();
  await expect.poll(() => page.workers()).toEqual([]);
  await page.goBack();
  await expect(region(page, "Your consent")).toContainText("0 shared, 0 removed");
  expect(await page.content()).not.toMatch(/awake|C-1042|Dizon|<iframe/);
  expect(await context.storageState({ indexedDB: true })).toEqual({ cookies: [], origins: [] });
});

test("Next client also ends a worker that is still at work", async ({ page, context }) => {
  await enter(page);
  await bring(page, [SLEEP]);
  await agree(page);
  await expect.poll(() => page.workers()).toEqual([]);
  await context.route(/review\.wasm/, () => {});
  await Promise.all([page.waitForEvent("worker"), go(page, "Report")]);
  await button(page.getByRole("banner"), "Next client").click();
  await expect.poll(() => page.workers()).toEqual([]);
});

test("a mention brings prompts, and its words stay out of every file until asked for", async ({ page }) => {
  await enter(page);
  await bring(page, [SUICIDAL, "=1+1 is how I feel, I can't sleep", ORDINARY]);
  await agree(page);
  await expect(region(page, "Ask about now")).toContainText(/Ask directly.*protocol.*safety plan.*alone.*1553/s);
  await openReport(page);
  await expect(report(page)).toContainText("Ask directly about now.");
  const files = [];
  for (const label of ["Download the report", "Download CSV", "Download JSON"])
    files.push(await downloaded(page, label));
  expect(files.map(({ name }) => name.replace(/\d{4}-\d\d-\d\d/, "DATE"))).toEqual(
    ["html", "csv", "json"].map((ending) => `review-DATE.${ending}`),
  );
  for (const { buffer } of files) expect(buffer.toString()).not.toContain("want to die");
  expect(files[1].buffer.toString()).toContain("'=1+1");
  expect(JSON.parse(files[2].buffer)).toMatchObject({ offer_help: true, posts: { length: 3 } });

  await page.getByRole("combobox", { name: "Quotes" }).selectOption("Include death or self-harm");
  await expect(report(page)).toContainText("want to die");
  expect((await downloaded(page, "Download CSV")).buffer.toString()).toContain("want to die");
  await page.getByRole("combobox", { name: "Quotes" }).selectOption("No quotes at all");
  await expect(report(page)).toContainText("Quotes were left out on request.");
});

test("words marked on one post stay out of both exports, which can be asked for at once", async ({ page, context }) => {
  await enter(page);
  await bring(page, [SLEEP, SLEEP]);
  await agree(page);
  await button(page, "Add a flag").first().click();
  await page.getByRole("combobox", { name: "This post mentions" }).selectOption("suicidal");
  await button(page, "Add").click();
  await openReport(page);
  await expect(report(page)).not.toContainText("awake");

  const downloads = [];
  page.on("download", (download) => downloads.push(download));
  await whileHeld(context, /review\.wasm/, async () => {
    for (const label of ["Download CSV", "Download JSON"]) await button(page, label).click();
  });
  await expect.poll(() => downloads.length).toBe(2);
  for (const download of downloads) expect(readFileSync(await download.path(), "utf8")).not.toContain("awake");
});

test("item 9 brings prompts, and a report needs no posts", async ({ page }) => {
  await enter(page);
  await page.getByLabel("Client code").fill("C-7");
  await button(page, "Hand over to the client").click();
  await button(page, "Go on without posts").click();
  await agree(page);
  await go(page, "Questionnaires");
  await page.getByRole("group", { name: /^9\./ }).getByLabel("Several days").check();
  await expect(region(page, "Ask about now")).toContainText("safety plan");
  await openReport(page);
  await expect(report(page)).toContainText("PHQ-9 item 9 was answered above zero.");
});

test("markup stays text, and the report of a year prints on one page", async ({ page, context }) => {
  await enter(page);
  await bring(page, [MARKUP], "<i>C-1</i>");
  await agree(page);
  await openReport(page);
  await expect(report(page)).toContainText(MARKUP);
  await expect(report(page)).toContainText("<i>C-1</i>");
  await expect(report(page).locator("img, i, q b")).toHaveCount(0);

  await button(page.getByRole("banner"), "Next client").click();
  await page.getByLabel("Client code").fill("C-2");
  await button(page, "Hand over to the client").click();
  await button(page, "A whole year").click();
  await expect(button(page, "Show my posts")).toBeVisible();
  await agree(page);
  await openReport(page);
  await expect(report(page)).toContainText(/SAMPLE C-2.*raised from/s);
  expect(await pdfPages(page, "A4")).toBe(1);
  const printed = await context.newPage();
  await printed.setContent((await downloaded(page, "Download the report")).buffer.toString());
  expect([await pdfPages(printed, "A4"), await pdfPages(printed, "Letter")]).toEqual([1, 1]);
});

test("a saved review opens only with its passphrase and its client's code", async ({ page }) => {
  await enter(page);
  await bring(page, [SLEEP, ORDINARY]);
  await agree(page);
  await button(page, /^Dismiss.*Trouble with sleep/).click();
  await openReport(page);
  const saving = region(page, "Save for the next visit");
  await expect(saving).toContainText("A lost passphrase cannot be recovered.");
  await page.getByLabel("New passphrase").fill("short");
  await button(page, "Save the review").click();
  await expect(saving).toContainText("The two passphrases differ.");
  await page.getByLabel("Type it again").fill("short");
  await button(page, "Save the review").click();
  await expect(saving).toContainText("The passphrase needs at least 10 characters.");
  const file = await save(page);
  expect(file.name).toMatch(/^review-[\d-]+\.age$/);
  expect(file.buffer.toString("latin1")).not.toMatch(/awake|C-1042/);

  await button(page.getByRole("banner"), "Next client").click();
  await bring(page, [SLEEP, ORDINARY, APPETITE], "C-9");
  await agree(page);
  await openReport(page);
  const before = await report(page).textContent();
  const open = async (file, passphrase, message) => {
    await page.getByLabel("Choose a saved review").setInputFiles(file);
    await page.getByLabel("Its passphrase").fill(passphrase);
    await button(page, "Open and compare").click();
    await expect(region(page, "Compare with an earlier visit")).toContainText(message);
  };
  await open(file, "mango ferry candle", "That is not the passphrase of this file.");
  await open({ ...file, buffer: file.buffer.subarray(0, -9) }, PASSPHRASE, "The file is damaged");
  await open({ ...file, buffer: Buffer.from("text\nhello") }, PASSPHRASE, "This is not a review that Tala saved.");
  await open(file, PASSPHRASE, "saved for client “C-1042”, not “C-9”. Nothing was changed.");
  await expect(report(page)).toHaveText(before);

  await go(page, "Client");
  await page.getByLabel("Client code").fill("c-1042");
  await openReport(page);
  await open(file, PASSPHRASE, "Posts that took their decisions from it: 1.");
  await expect(report(page)).toContainText("Since the visit of");
  await go(page, "Summary");
  await expect(button(page, /^Undo.*Trouble with sleep/)).toBeVisible();
});

test("tala.html makes the report from a file, in Filipino too", async ({ page }) => {
  const blocked = watchPolicy(page);
  await enter(page, pathToFileURL(join(SITE, "tala.html")).href);
  await bring(page, [SLEEP, ORDINARY]);
  await agree(page);
  await openReport(page);
  await expect(report(page).locator("header")).toHaveCSS("display", "flex");
  // Printing needs the frame to be of the page's own origin.
  expect(await page.locator("iframe").evaluate((frame) => typeof frame.contentWindow.print)).toBe("function");
  expect((await save(page)).buffer.toString("latin1")).toMatch(/^age-encryption/);
  await button(page, "Filipino").click();
  await expect(page.getByTitle("Silip sa ulat").contentFrame().locator("h1")).toHaveText("Pagsusuri ng mga post");
  expect(blocked).toEqual([]);
});

test("words that do not download leave the page as it was, and slow ones lose no press", async ({ page, context }) => {
  await context.route(/text\./, (route) => route.abort());
  await page.goto("?lang=fil");
  await button(page, "For the counselor").click();
  await expect(page.getByRole("alert")).toContainText("text.counselor-en.txt");
  await expect(box(page)).toBeVisible();
  await context.unrouteAll();
  await whileHeld(context, /text\./, async () => {
    for (const label of ["For the counselor", "Filipino"]) await button(page, label).click();
  });
  await expect(heading(page)).toHaveText("Para sa counselor");
  await expect(page.getByRole("alert")).toBeEmpty();
});

test.describe("on a small phone", () => {
  test.use({ viewport: { width: 360, height: 740 } });

  test("every step passes axe in light and dark, and fits in both languages", async ({ page }) => {
    test.slow();
    const checkBoth = async () => {
      await button(page, "Filipino").click();
      await expect(page.locator("html")).toHaveAttribute("lang", "fil");
      expect(await overflow(page)).toBe(0);
      await button(page, "English").click();
    };
    await enter(page);
    await page.getByLabel("The client is under 18").check();
    await check(page);
    await checkBoth();
    await bring(page, [SLEEP, SUICIDAL, ORDINARY]);
    await checkBoth();
    await button(page, "Show my posts").click();
    await button(post(page, ORDINARY), "Remove this post").click();
    await check(page);
    await page.getByLabel("I am the client’s parent").check();
    await agree(page);
    await finished(page);
    await check(page);
    await openReport(page);
    await button(page, "Show the posts that the report may quote").click();
    await check(page);
    expect(await report(page).evaluate((body) => body.scrollWidth - body.clientWidth)).toBe(0);
    await checkBoth();
    await go(page, "Client");
    await check(page);
  });
});

test("a review is still saved when the view changes meanwhile", async ({ page, context }) => {
  await enter(page);
  await bring(page, [SLEEP]);
  await agree(page);
  await openReport(page);
  let saved;
  await whileHeld(context, /review\.wasm/, async () => {
    const started = page.waitForEvent("worker");
    saved = save(page);
    await started;
    await go(page, "Summary");
  });
  expect((await saved).name).toMatch(/\.age$/);
});
