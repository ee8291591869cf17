// What the tests of access share: axe, the page's width, and the keyboard.
import AxeBuilder from "@axe-core/playwright";
import { expect } from "@playwright/test";

export const overflow = (page) => page.evaluate(() => document.documentElement.scrollWidth - innerWidth);

export async function check(page) {
  for (const colorScheme of ["light", "dark"]) {
    await page.emulateMedia({ colorScheme });
    await expect(page.locator("html")).toHaveCSS("color-scheme", colorScheme);
    await page.evaluate(() => scrollTo(0, 0));
    // axe cannot run in the report's frame, which allows no script.
    const axe = new AxeBuilder({ page }).setLegacyMode().exclude("iframe");
    // Only colors differ between the themes.
    if (colorScheme === "dark") axe.withRules(["color-contrast", "link-in-text-block"]);
    else axe.withTags(["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]);
    const { violations } = await axe.analyze();
    expect(violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`))).toEqual([]);
  }
  expect(await overflow(page)).toBe(0);
}

/** `reach` presses Tab, or `key`, until a target has the focus. `press` then presses Enter. */
export function keyboard(page) {
  const reach = async (target, key = "Tab") => {
    await expect(target).toBeAttached();
    for (let presses = 0; presses < 80; presses++) {
      if (await target.evaluate((element) => element === document.activeElement)) return;
      await page.keyboard.press(key);
    }
    throw new Error(`the keyboard does not reach ${target}`);
  };
  const press = async (target, key) => {
    await reach(target, key);
    await page.keyboard.press("Enter");
  };
  return { reach, press };
}
