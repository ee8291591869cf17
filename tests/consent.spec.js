import { expect } from "@playwright/test";
import { agree, bring, dated, downloaded, enter, heading, openReport, report, SECRET } from "./counselor.js";
import {
  APPETITE,
  box,
  button,
  choose,
  file,
  finished,
  go,
  holdScoring,
  ORDINARY,
  post,
  region,
  SLEEP,
  SUICIDAL,
  test,
} from "./page.js";

const item9 = (page, answer) => page.getByRole("group", { name: /^9\./ }).getByLabel(answer).check();

test("no finding shows before consent, and removed posts are gone after it", async ({ page }) => {
  await enter(page);
  await button(page, "Hand over to the client").click();
  await expect(page.getByRole("alert")).toHaveText("Give a client code first.");
  await bring(page, [SLEEP, SUICIDAL, SECRET, SECRET, ORDINARY]);
  await expect(page.getByRole("navigation")).not.toContainText(/Summary|Over time|Report/);
  await expect(page.getByRole("main")).not.toContainText(/awake|zebrafish|Trouble with sleep|Ask about now/);
  await expect(region(page, "You can talk to someone now")).toContainText("1553");
  await go(page, "Client");
  await expect(page.getByRole("main")).not.toContainText(/1553|self-harm/);
  await go(page, "Consent");

  await button(page, "Show my posts").click();
  await expect(page.getByRole("main")).not.toContainText(/want to die|Trouble with sleep/);
  await button(post(page, "This post may mention death"), "Remove this post").click();
  await expect(region(page, "Your consent")).toContainText(/your counselor will not know of them.*1553/s);
  await page.getByRole("searchbox").fill("zebrafish");
  await expect(page.getByText("2 posts", { exact: true })).toBeVisible();
  await button(page, "Remove all of these").click();
  await button(page, "Agree and show my counselor").click();
  await expect(page.getByRole("alert")).toHaveText("Tick the box if you agree.");
  await agree(page);

  await expect(region(page, "In brief")).toContainText("1 of 2 posts");
  await expect(page.getByRole("main")).not.toContainText(/Ask about now|may mention/);
  await expect(region(page, "You can talk to someone now")).toContainText(/Every client sees this.*1553/s);
  await page.goBack();
  await expect(region(page, "Consent")).toContainText("nothing can be added now");
  await page.evaluate((text) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([text], "more.txt"));
    dispatchEvent(new DragEvent("drop", { dataTransfer }));
  }, SECRET);
  await openReport(page);
  await page.getByRole("combobox", { name: "Quotes" }).selectOption("Include death or self-harm");
  await expect(report(page)).toContainText("The client first removed 3 posts.");
  for (const label of ["Download the report", "Download CSV", "Download JSON"]) {
    const text = (await downloaded(page, label)).buffer.toString();
    expect(text).toContain("awake");
    expect(text).not.toMatch(/zebrafish|want to die/);
  }
});

test("before consent, item 9 brings the client help and tells the counselor nothing", async ({ page }) => {
  await enter(page);
  await go(page, "Questionnaires");
  await item9(page, "Several days");
  await expect(region(page, "About your answer to question 9")).toContainText("1553");
  await expect(region(page, "Ask about now")).toHaveCount(0);
  for (const view of ["Your posts", "Consent", "About"]) {
    await go(page, view);
    await expect(region(page, "You can talk to someone now")).toContainText("1553");
    await expect(page.getByRole("main")).not.toContainText(/Ask about now|You answered/);
  }
  await go(page, "Client");
  await expect(page.getByRole("main")).not.toContainText("1553");
});

test("no report is made from only some of the posts", async ({ page }) => {
  const hold = await holdScoring(page);
  await enter(page);
  await bring(page, [SLEEP]);
  await hold();
  await go(page, "Sources");
  await box(page).fill(ORDINARY);
  await button(page, "Read my posts").click();
  await expect(region(page, "Your consent")).toContainText("2 shared");
  await expect(page.getByText("Finding the posts…")).toBeHidden();
  await button(page, "Cancel").click();
  await expect(page.getByText("The results cover only 1 of 2 posts.")).toBeVisible();
  await page.getByLabel("I am the client, and").check();
  await button(page, "Agree and show my counselor").click();
  await expect(page.getByRole("alert")).toHaveText("Tala has to finish reading the posts first.");
  await expect(page.getByRole("navigation")).not.toContainText("Report");
});

test("what the page held before is a client's only if the counselor says so", async ({ page }) => {
  for (const [choice, kept] of [
    ["They are this client’s", true],
    ["Clear them, and start with a new client", false],
  ]) {
    await page.goto("");
    await go(page, "Questionnaires");
    await item9(page, "Several days");
    await go(page, "Your posts");
    await button(page, "For the counselor").click();
    await expect(region(page, "Whose are these?")).toBeVisible();
    await expect(page.getByLabel("Client code")).toHaveCount(0);
    await button(page, choice).click();
    await expect(heading(page)).toBeFocused();
    await bring(page, [ORDINARY]);
    await agree(page);
    await expect(region(page, "Ask about now")).toHaveCount(Number(kept));
  }
});

test("an answer that was taken back before consent is not told", async ({ page }) => {
  await enter(page);
  await bring(page, [ORDINARY]);
  await go(page, "Questionnaires");
  await item9(page, "Several days");
  await item9(page, "Not at all");
  await go(page, "Consent");
  await agree(page);
  await finished(page);
  await expect(region(page, "Ask about now")).toHaveCount(0);
});

test("another source does not bring a removed post back, and the appendix hides its date", async ({ page }) => {
  await enter(page);
  await bring(page, [ORDINARY, SECRET]);
  await button(page, "Show my posts").click();
  await button(post(page, SECRET), "Remove this post").click();
  await go(page, "Sources");
  const copy = `time,text\n2024-03-11 21:00,"${SECRET.replace(" ", "\n")}"`;
  await choose(page, file("more.csv", copy));
  await expect(page.getByText("1 more was in two sources")).toBeVisible();
  await go(page, "Consent");
  await expect(button(page, "Show my posts")).toBeVisible();
  await expect(region(page, "Your consent")).toContainText("1 shared, 1 removed");
  await agree(page);
  await openReport(page);
  await page.getByLabel("Add the appendix").check();
  await expect(report(page)).toContainText("Appendix");
  await expect(report(page)).not.toContainText(/zebrafish|Mar\s11/);
});

test("consent waits for an open question and for text that was not read", async ({ page }) => {
  const refusal = async (words) => {
    await go(page, "Consent");
    await page.getByLabel("I am the client, and").check();
    await button(page, "Agree and show my counselor").click();
    await expect(page.getByRole("alert")).toContainText(words);
    await go(page, "Sources");
  };
  await enter(page);
  await bring(page, [ORDINARY]);
  await go(page, "Sources");
  await box(page).fill(SLEEP);
  await choose(page, file("diary.txt", `03/04/2024 - ${SUICIDAL}`));
  const skip = button(page, "Leave this out");
  await expect(skip).toBeVisible();
  await refusal("waiting for your answer");
  await skip.click();
  await expect(skip).toBeHidden();
  await refusal("text that was not read");
});

test("a source that is brought again keeps the client's removals and dates", async ({ page }) => {
  const posts = [APPETITE, ORDINARY, SECRET];
  await enter(page);
  await bring(page, posts);
  await button(page, "Show my posts").click();
  await button(post(page, SECRET), "Remove this post").click();
  await go(page, "Sources");
  await page.getByLabel("From", { exact: true }).fill("2024-03-11");
  await button(page, "Use only these dates").click();
  await button(page, /^Remove/).click();
  await expect(button(page, "Go on without posts")).toBeVisible();
  await expect(heading(page)).toHaveText("Bring the posts you want to share");
  await box(page).fill(dated(posts));
  await button(page, "Read my posts").click();
  await expect(region(page, "Your consent")).toContainText(/1 shared, 1 removed.*are not shared: 1\..*1553/s);
});
