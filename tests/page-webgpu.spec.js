import { expect } from "@playwright/test";
import { APPETITE, expectRightFlags, ORDINARY, read, SLEEP, test } from "./page.js";
import { chromium } from "./support.js";

test.use({ launchOptions: chromium({ gpu: true }) });

test("pasted text gets the right flags on WebGPU", async ({ page }) => {
  await page.goto("?backend=webgpu");
  await read(page, [SLEEP, APPETITE, ORDINARY]);
  await expect(page.getByText("by its graphics chip (WebGPU)")).toBeVisible();
  await expectRightFlags(page);
});
