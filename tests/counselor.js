// What the counselor's tests share. All posts are invented.
import { readFileSync } from "node:fs";
import { expect } from "@playwright/test";
import { box, button, go } from "./page.js";

export const PASSPHRASE = "mango ferry lantern";
export const SECRET = "My zebrafish diary says my head hurts so much today.";

export const heading = (page) => page.getByRole("heading", { level: 1 });
export const report = (page) => page.getByTitle("Preview of the report").contentFrame().locator("body");
export const dated = (posts) => posts.map((text, day) => `2024-03-${10 + day} - ${text}`).join("\n");

export async function enter(page, url = "") {
  await page.goto(url);
  await button(page, "For the counselor").click();
  await expect(heading(page)).toHaveText("For the counselor");
  await expect(heading(page)).toBeFocused();
}

/** From the client's code to the consent step. */
export async function bring(page, posts, code = "C-1042") {
  await page.getByLabel("Client code").fill(code);
  await button(page, "Hand over to the client").click();
  await expect(heading(page)).toBeFocused();
  await box(page).fill(dated(posts));
  await button(page, "Read my posts").click();
  await expect(button(page, "Show my posts")).toBeVisible();
}

export async function agree(page) {
  await page.getByLabel("I am the client, and").check();
  await button(page, "Agree and show my counselor").click();
  await expect(heading(page)).not.toHaveText("You decide what is shared");
}

export async function openReport(page) {
  await go(page, "Report");
  await expect(report(page)).toContainText("Review of posts");
}

export async function downloaded(page, label) {
  const [download] = await Promise.all([page.waitForEvent("download"), button(page, label).click()]);
  const buffer = readFileSync(await download.path());
  return { name: download.suggestedFilename(), mimeType: "application/octet-stream", buffer };
}

export async function save(page, passphrase = PASSPHRASE) {
  await page.getByLabel("New passphrase").fill(passphrase);
  await page.getByLabel("Type it again").fill(passphrase);
  return downloaded(page, "Save the review");
}
