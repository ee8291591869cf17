import { expect, test } from "@playwright/test";
import { APPETITE, box, button, finished, SLEEP, SUICIDAL, whileHeld } from "./page.js";

const NUMBERS = {
  Philippines: ["1553", "09178998727", "09190571553", "911"],
  Australia: ["131114", "000"],
  Canada: ["988", "911"],
  India: ["14416", "18008914416", "112"],
  Ireland: ["116123", "1800247247", "112", "999"],
  "New Zealand": ["1737", "111"],
  "United Kingdom": ["116123", "999"],
  "United States": ["988", "911"],
};

async function expectHelp(page) {
  const footer = page.getByRole("contentinfo");
  await expect(footer).toContainText(/as of \w+ \d{4}/);
  for (const [country, numbers] of Object.entries(NUMBERS)) {
    const links = await footer.getByRole("listitem").filter({ hasText: country }).getByRole("link").all();
    const targets = await Promise.all(links.map((link) => link.getAttribute("href")));
    expect(targets.filter((target) => target.startsWith("tel:"))).toEqual(numbers.map((number) => `tel:${number}`));
  }
  await page.getByRole("link", { name: "Get help" }).click();
  await expect(footer.getByRole("link", { name: "1553", exact: true })).toBeInViewport();
}

test.describe("with JavaScript off", () => {
  test.use({ javaScriptEnabled: false });

  test("the crisis lines work", async ({ page }) => {
    await page.goto("");
    await expect(page.getByText("Loading…")).toBeHidden();
    await expectHelp(page);
  });
});

test("when the wasm does not load, the page says so and the crisis lines work", async ({ page }) => {
  await page.route("**/*.wasm", (route) => route.abort());
  await page.goto("");
  await expect(page.getByRole("alert")).toContainText("Tala could not run in this browser.");
  await expectHelp(page);
});

test("results that arrive do not take someone away from the crisis lines", async ({ page, context }) => {
  await page.setViewportSize({ width: 360, height: 640 });
  await whileHeld(context, /text\.results/, async () => {
    await page.goto("");
    await box(page).fill([SLEEP, APPETITE, SUICIDAL].join("\n"));
    await button(page, "Read my posts").click();
    await page.getByRole("link", { name: "Get help" }).click();
  });
  await finished(page);
  await expect(page.getByRole("contentinfo")).toBeFocused();
  await expect(page.getByRole("contentinfo").getByRole("link", { name: "1553", exact: true })).toBeInViewport();
});
