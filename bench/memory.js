// Watches the memory of Chromium's processes, on Linux.
import { readFileSync } from "node:fs";

/** Milliseconds between samples. */
const EVERY = 25;

/**
 * In megabytes, or 0 for a process that has ended.
 * @type {(id: number, field: "VmHWM" | "RssAnon") => number}
 */
function read(id, field) {
  try {
    return (Number(readFileSync(`/proc/${id}/status`, "utf8").match(`${field}:\\s*(\\d+)`)?.[1] ?? 0) * 1024) / 1e6;
  } catch {
    return 0;
  }
}

/**
 * Returns a function that describes the peaks so far. "The tab" is the largest renderer, which has the page and its
 * workers. Private memory leaves out the browser's code and whatever else the system shares or can read back from disk.
 * @param {import("puppeteer-core").Browser} browser
 */
export async function watchMemory(browser) {
  const session = await browser.target().createCDPSession();
  const { processInfo } = await session.send("SystemInfo.getProcessInfo");
  /** @type {(field: "VmHWM" | "RssAnon") => number} */
  const tab = (field) => Math.max(...processInfo.map(({ id, type }) => (type === "renderer" ? read(id, field) : 0)));
  const whole = () => processInfo.reduce((sum, { id }) => sum + read(id, "RssAnon"), 0);
  let peaks = [0, 0, 0];
  // The kernel's own peak is sampled too, because Chromium resets it now and then.
  const sample = () => {
    peaks = [tab("VmHWM"), tab("RssAnon"), whole()].map((now, index) => Math.max(now, peaks[index]));
  };
  setInterval(sample, EVERY).unref();
  return () => {
    sample();
    const [resident, own, all, now] = [...peaks, tab("RssAnon")].map(Math.round);
    return `the tab's peak ${resident} MB resident and ${own} private (${now} now), the whole browser's ${all} private`;
  };
}
