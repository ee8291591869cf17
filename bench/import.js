// Times the page's import of an archive in Chromium, on Linux. docs/formats.md has the command.
// With --score it goes on to score every post and open each view. With --report it does so for a counselor, to the report.
// With --phone the page sees a phone's screen, cores and memory. Puppeteer drives it, because Playwright has the tab keep a
// copy of every download, which would be counted.
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import puppeteer, { KnownDevices } from "puppeteer-core";
import { watchMemory } from "./memory.js";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { score: { type: "boolean" }, report: { type: "boolean" }, phone: { type: "boolean" } },
});
const [url, ...archives] = positionals;
if (archives.length === 0) throw new Error("give the page's URL and at least one archive");

/** A cheap phone has many cores and little memory. */
const { viewport, userAgent } = KnownDevices["Moto G4"];
const PHONE = { userAgent: { value: userAgent }, hardwareConcurrency: { value: 8 }, deviceMemory: { value: 4 } };
const HOUR = 3_600_000;

for (const archive of archives) {
  const browser = await puppeteer.launch({
    executablePath: process.env.CHROMIUM,
    // Chromium's sandbox does not start for root.
    args: process.getuid?.() === 0 ? ["--no-sandbox"] : [],
    networkEnabled: false,
    protocolTimeout: HOUR,
  });
  const [page] = await browser.pages();
  if (values.phone) {
    await page.setViewport(viewport);
    await page.evaluateOnNewDocument((phone) => void Object.defineProperties(navigator, phone), PHONE);
  }
  /** @type {(selector: string, isThere: boolean) => Promise<unknown>} */
  const until = (selector, isThere) =>
    page.waitForFunction(
      (selector, isThere) => Boolean(document.querySelector(selector)) === isThere,
      { polling: 100, timeout: HOUR },
      selector,
      isThere,
    );
  /** @type {(label: string) => Promise<void>} */
  const press = (label) =>
    page.$$eval("button", (buttons, label) => buttons.find((button) => button.textContent === label)?.click(), label);

  await page.goto(url);
  const memory = await watchMemory(browser);
  await until("input[multiple]", true);
  console.log(`the page: ${memory()}`);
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

  if (values.report) {
    await press("For the counselor");
    await page.locator("input[type=text]").fill("C-1");
    await press("Hand over to the client");
    await until("input[multiple]", true);
  }
  const began = performance.now();
  const seconds = () => `${((performance.now() - began) / 1000).toFixed(1)} s`;
  await (await page.$("input[multiple]"))?.uploadFile(archive);
  await until(".receipt", true);
  const receipt = await page.$eval(".lede", (lede) => lede.textContent);
  console.log(`${archive}: ${receipt} ${seconds()}, ${await longestTask()}, ${memory()}`);

  if (values.score || values.report) {
    await page.click(".stack > .actions > .primary");
    await until("progress", false);
    console.log(`  scored: ${seconds()}, ${await longestTask()}`);
    if (values.report) {
      await page.click("input[type=checkbox]");
      await press("Agree and show my counselor");
      await sleep(1000);
      await until("progress", false);
      console.log(`  consent: ${seconds()}, ${await longestTask()}`);
      await press("Report");
      await until(".preview iframe", true);
      console.log(`  report: ${seconds()}, ${await longestTask()}`);
    }
    for (const view of ["Over time", "Posts", "Summary"]) {
      await press(view);
      await sleep(1000);
      console.log(`  ${view}: ${await page.$$eval("*", (all) => all.length)} elements, ${await longestTask()}`);
    }
    console.log(`  in the end: ${memory()}`);
  }
  await browser.close();
}
