// Times the page's import of an archive in Chromium, on Linux. docs/formats.md has the command.
// With --score it goes on to score every post and open each view, and reports the longest task of the main thread.
import { readFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { chromium } from "@playwright/test";

const { values, positionals } = parseArgs({ allowPositionals: true, options: { score: { type: "boolean" } } });
const [url, ...archives] = positionals;
if (archives.length === 0) throw new Error("give the page's URL and at least one archive");

/**
 * The peak resident memory, in megabytes, of the largest renderer: the one with the page and its workers.
 * @type {(browser: import("@playwright/test").Browser) => Promise<number>}
 */
async function peakMemory(browser) {
  const { processInfo } = await (await browser.newBrowserCDPSession()).send("SystemInfo.getProcessInfo");
  const peaks = processInfo
    .filter(({ type }) => type === "renderer")
    .map(({ id }) => Number(readFileSync(`/proc/${id}/status`, "utf8").match(/VmHWM:\s*(\d+)/)?.[1]));
  return Math.round((Math.max(...peaks) * 1024) / 1e6);
}

for (const archive of archives) {
  const browser = await chromium.launch({ executablePath: process.env.CHROMIUM });
  const page = await browser.newPage();
  page.setDefaultTimeout(3_600_000);
  await page.goto(url);
  await page.getByLabel("Choose files").waitFor({ state: "attached" });
  const tasks = await page.evaluateHandle(() => {
    /** @type {number[]} */
    const lengths = [];
    const observer = new PerformanceObserver((list) => lengths.push(...list.getEntries().map((task) => task.duration)));
    observer.observe({ type: "longtask" });
    return lengths;
  });
  /** The browser reports only tasks of 50 ms or more. */
  const longestTask = async () => {
    const longest = await tasks.evaluate((lengths) => Math.max(0, ...lengths.splice(0)));
    return `longest task ${longest || "under 50"} ms`;
  };

  const began = performance.now();
  await page.getByLabel("Choose files").setInputFiles(archive);
  const receipt = await page.getByText(/posts are loaded/).textContent();
  const seconds = ((performance.now() - began) / 1000).toFixed(1);
  console.log(`${archive}: ${receipt} ${seconds} s, ${await peakMemory(browser)} MB, ${await longestTask()}`);

  if (values.score) {
    await page.getByRole("button", { name: "See the summary" }).click();
    await page.locator("progress").waitFor({ state: "detached" });
    console.log(`  scoring: ${await peakMemory(browser)} MB, ${await longestTask()}`);
    for (const name of ["Over time", "Posts", "Summary"]) {
      await page.getByRole("navigation").getByRole("button", { name }).click();
      await page.waitForTimeout(1000);
      console.log(`  ${name}: ${await page.locator("*").count()} elements, ${await longestTask()}`);
    }
  }
  await browser.close();
}
