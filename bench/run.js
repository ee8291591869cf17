// Times Tala and transformers.js in turns, in one Chromium. `cargo xtask bench` runs it; docs/performance.md has the options.
import { cpus } from "node:os";
import { basename, join } from "node:path";
import { parseArgs } from "node:util";
import { gzipSync } from "node:zlib";
import { chromium } from "@playwright/test";
import { fetchPeerModel, posts } from "./inputs.js";

const { values: options } = parseArgs({
  options: {
    backend: { type: "string", default: "cpu" },
    sizes: { type: "string", default: "1,100,10000" },
    rounds: { type: "string", default: "3" },
    loads: { type: "string", default: "9" },
    texts: { type: "string", multiple: true, default: ["data/written-en.jsonl", "data/written-fil.jsonl"] },
    only: { type: "string" },
    model: { type: "string" },
  },
});
const backend = options.backend === "webgpu" ? "webgpu" : "cpu";
/** A run that takes longer than this many milliseconds is timed once, and one that would take ten times as long, never. */
const LONG = 30_000;
/** The post of the first result. It leaves no doubt, so Tala answers without its second look. */
const PLAIN_POST = "The bakery on the corner has a new mango cake.";

/** @typedef {{label: string, name: "tala" | "peer", workers?: number, plain?: boolean}} Entry */
/** @type {Entry[]} */
const ENTRIES = [
  { label: "peer", name: "peer" },
  { label: "tala", name: "tala", workers: 1 },
  { label: "tala-plain", name: "tala", workers: 1, plain: true },
  { label: "tala-all-cores", name: "tala" },
];

const sizes = options.sizes.split(",").map(Number);
const take = posts(options.texts);
/** Posts to warm up or tune with: no more than the largest size, so that a tiny run is quick on any device. */
const some = (/** @type {number} */ count) => take(Math.min(count, Math.max(...sizes)));
/** @type {(values: number[]) => number} */
const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

const gpuFlags = ["--enable-gpu", "--enable-unsafe-webgpu", "--ignore-gpu-blocklist", "--enable-features=Vulkan"];
const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM,
  args: backend === "cpu" ? [] : gpuFlags,
});

/** Loads a contender, and finds its download and its best batch size. @param {Entry} entry */
async function enter({ label, name, workers, plain }) {
  const context = await browser.newContext({ baseURL: process.env.TALA_ROOT_URL });
  const page = await context.newPage();
  if (plain) await page.addInitScript("WebAssembly.validate = () => false");
  const { model } = options;
  if (model && name === "tala") {
    await context.route(/engine-.*\.(json|txt|safetensors)$/, (route) =>
      route.fulfill({ path: join(model, basename(route.request().url())) }),
    );
  }
  /** @type {Set<string>} */
  const fetched = new Set();
  context.on(
    "response",
    (response) => response.ok() && response.url().startsWith("http") && fetched.add(response.url()),
  );
  /** @type {(name: string, ...parameters: unknown[]) => Promise<number>} */
  const call = (name, ...parameters) =>
    page.evaluate(async ({ module, name, parameters }) => (await import(module))[name](...parameters), {
      module: "/bench/contenders.js",
      name,
      parameters,
    });

  const start = async (texts = [PLAIN_POST], batch = 1) => {
    await page.goto("bench/");
    await page.waitForTimeout(300);
    return call("start", name, { backend, workers }, texts, batch);
  };
  /** Gzipped megabytes so far. */
  const downloaded = async () => {
    let bytes = 0;
    for (const url of fetched) bytes += gzipSync(await (await fetch(url)).arrayBuffer()).length;
    return bytes / 1e6;
  };
  await start();
  const first = await downloaded();
  await call("time", some(300), 8);
  const download = { first, all: await downloaded() };

  let [batch, rate] = [0, 0];
  const trial = some(backend === "cpu" ? 256 : 2048);
  for (const size of name === "peer" ? (backend === "cpu" ? [1, 4, 8, 16, 32] : [32, 128, 256, 512]) : [0]) {
    const tried = trial.length / (await call("time", trial, size));
    if (tried > rate) [batch, rate] = [size, tried];
  }
  return { label, call, batch, rate, download, start, starts: /** @type {number[]} */ ([]) };
}

const wanted = ENTRIES.slice(0, backend === "cpu" ? undefined : 2).filter(
  ({ label }) => options.only?.split(",").includes(label) ?? true,
);
if (wanted.some(({ name }) => name === "peer")) await fetchPeerModel(backend);
const contenders = [];
for (const entry of wanted) contenders.push(await enter(entry));
for (let round = 0; round < Number(options.loads); round++) {
  for (const { start, starts } of contenders) starts.push(await start());
}
/** From nothing loaded to the results of a hundred posts, some of which need the second look. @type {number[][]} */
const hundreds = contenders.map(() => []);
for (let round = 0; round < Number(options.rounds); round++) {
  const texts = some(100);
  for (const [index, { start, batch }] of contenders.entries()) hundreds[index].push(await start(texts, batch));
}
for (const { call, batch } of contenders) await call("time", some(300), batch);

console.log(`${cpus()[0].model}, ${cpus().length} cores, Chromium ${browser.version()}, ${backend}`);
console.log(`The first result is for "${PLAIN_POST}"`);
for (const [index, { label, batch, download, starts }] of contenders.entries()) {
  const best = batch ? `, best in batches of ${batch}` : "";
  console.log(
    `${label}: first result after ${download.first.toFixed(2)} MB gzipped and ${median(starts).toFixed(0)} ms;`,
    `the first ${Math.min(100, Math.max(...sizes))} posts in ${median(hundreds[index]).toFixed(0)} ms; ${download.all.toFixed(2)} MB in all${best}`,
  );
}
for (const size of sizes) {
  /** @type {number[][]} */
  const times = contenders.map(() => []);
  for (let round = 0; round < Number(options.rounds) * (size <= 100 ? 7 : 1); round++) {
    const texts = take(size);
    for (const [index, { call, batch, rate }] of contenders.entries()) {
      if (size / rate < (round ? LONG : 10 * LONG)) times[index].push(await call("time", texts, batch));
    }
  }
  const rates = times.map((all) => (1000 * size) / median(all));
  const cells = contenders.map(({ label }, index) =>
    times[index].length
      ? `${label} ${rates[index].toFixed(0)} (${(rates[index] / rates[0]).toFixed(2)}x)`
      : `${label} too slow`,
  );
  console.log(`${size} posts, posts a second: ${cells.join(", ")}`);
}
await browser.close();
