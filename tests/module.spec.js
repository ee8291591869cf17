// dist/tala.js: the same answers as the command line, on each back end and through each kind of failure.
import { readFileSync } from "node:fs";
import { expect, test } from "@playwright/test";
import { beforeWorkerScript, chromium, classifyNatively, openBlank } from "./support.js";

test.use({ launchOptions: chromium({ gpu: true }) });

const BEHAVIOUR = readFileSync(new URL("../data/behaviour.jsonl", import.meta.url), "utf8")
  .trim()
  .split("\n")
  .map((line) => JSON.parse(line).text);
const FEW = [
  "I can't sleep again, third night in a row",
  "Ang sakit ng ulo ko kanina pa",
  "The ferry was on time and lunch was great",
  "😭😭",
  "",
  ...BEHAVIOUR.filter((_, index) => index % 16 === 0),
];

async function classify(page, options, texts) {
  await openBlank(page);
  return page.evaluate(
    async ([options, texts]) => {
      const screener = await (await import("/tala.js")).createScreener(options);
      const started = screener.backend;
      return { started, results: await screener.classify(texts), ended: screener.backend };
    },
    [options, texts],
  );
}

/** The texts with a score that is further than `tolerance` from the command line's. */
function farFromNative(results, texts, tolerance) {
  expect(results).toHaveLength(texts.length);
  const scores = ({ score, groups }) => [score ?? -1, ...Object.values(groups ?? {})];
  const isClose = (native, index) =>
    scores(native).every((score, at) => Math.abs(score - scores(results[index])[at]) <= tolerance);
  return classifyNatively(texts).flatMap((native, index) => (isClose(native, index) ? [] : [texts[index]]));
}

function expectCloseToNative(results, texts, tolerance) {
  expect(farFromNative(results, texts, tolerance)).toEqual([]);
}

/** The CPU's rounding moves about 4 posts in 100 by over 0.03. */
function expectCloseAcrossBackEnds(results, texts) {
  expect(new Set(farFromNative(results, texts, 0.03)).size).toBeLessThanOrEqual(1);
  expectCloseToNative(results, texts, 0.07);
}

function watchModules(page) {
  const modules = new Set();
  page.context().on("request", (request) => modules.add(request.url().match(/([\w-]+)\.wasm$/)?.[1]));
  return modules;
}

test("the CPU gives the command line's answers, over several workers", async ({ page }) => {
  const { results, ended } = await classify(page, { backend: "cpu", workers: 2 }, BEHAVIOUR);
  expect(ended).toBe("cpu");
  expect(page.workers()).toHaveLength(2);
  expectCloseToNative(results, BEHAVIOUR, 0.0002);
  const words = ({ score, groups, ...rest }) => rest;
  expect(results.map(words)).toEqual(classifyNatively(BEHAVIOUR).map(words));
});

test("a browser without relaxed SIMD gets the plain module, and the same answers", async ({ page }) => {
  await page.addInitScript(() => {
    WebAssembly.validate = () => false;
  });
  const modules = watchModules(page);
  expectCloseToNative((await classify(page, {}, FEW)).results, FEW, 0.0002);
  expect([modules.has("cpu"), modules.has("cpu-relaxed")]).toEqual([true, false]);
});

test("WebGPU gives the command line's answers, within the default limits and features", async ({ page }) => {
  const askForNothing = `const request = GPUAdapter.prototype.requestDevice;
    GPUAdapter.prototype.requestDevice = function () { return request.call(this) }`;
  await beforeWorkerScript(page, "**/webgpu.js", askForNothing);
  const { results, ended } = await classify(page, { backend: "webgpu" }, FEW);
  expect(ended).toBe("webgpu");
  expectCloseAcrossBackEnds(results, FEW);
  expect(results.slice(0, 4).map((result) => result.symptoms)).toEqual([["sleep"], ["pain"], [], []]);
});

// Posts without words are work for the queue, and none for the network.
const LARGE = [...FEW, ...Array.from({ length: 400 }, () => "😭 ".repeat(150))];

test("auto takes a software adapter for no GPU, and never fetches its module", async ({ page }) => {
  const modules = watchModules(page);
  expect((await classify(page, { workers: 1 }, LARGE)).ended).toBe("cpu");
  expect(modules.has("webgpu")).toBe(false);
});

test("auto starts on the CPU, and adds a real GPU only for a large job", async ({ page }) => {
  await page.addInitScript(() => {
    navigator.gpu.requestAdapter = async () => ({ info: { isFallbackAdapter: false } });
  });
  const modules = watchModules(page);
  expect((await classify(page, { workers: 1 }, FEW)).ended).toBe("cpu");
  expect(modules.has("webgpu")).toBe(false);
  const { started, results } = await classify(page, { workers: 1 }, LARGE);
  expect(started).toBe("cpu");
  expectCloseAcrossBackEnds(results, LARGE);
  await expect.poll(() => modules.has("webgpu")).toBe(true);
});

/** Runs `sabotage` in the worker as its second batch of texts arrives. */
const midway = (sabotage) =>
  `let batches = 0; addEventListener("message", ({ data }) => { if (data.export === "classify" && ++batches === 2) { ${sabotage} } })`;
const KEEP_DEVICE = `const request = GPUAdapter.prototype.requestDevice;
  GPUAdapter.prototype.requestDevice = async function (options) { return self.device = await request.call(this, options) };`;

for (const [failure, code, started] of [
  ["computes nothing", "GPUComputePassEncoder.prototype.dispatchWorkgroups = () => {}", "cpu"],
  ["answers wrongly midway", midway("GPUComputePassEncoder.prototype.dispatchWorkgroups = () => {}"), "webgpu"],
  ["is lost midway", KEEP_DEVICE + midway("self.device.destroy()"), "webgpu"],
]) {
  test(`the CPU finishes the work of a GPU that ${failure}`, async ({ page }) => {
    await beforeWorkerScript(page, "**/webgpu.js", code);
    const texts = FEW.slice(0, 5).map((text) => text.padEnd(600));
    const outcome = await classify(page, { backend: "webgpu" }, texts);
    expect([outcome.started, outcome.ended]).toEqual([started, "cpu"]);
    expectCloseAcrossBackEnds(outcome.results, texts);
  });
}

test("a CPU worker that crashes is replaced, and nothing is lost", async ({ page }) => {
  const crash = `${midway("throw new Error('crash')")}`;
  let scripts = 0;
  await page.context().route("**/cpu*.js", async (route) => {
    const response = await route.fetch();
    await route.fulfill({ response, body: `${++scripts === 1 ? crash : ""};\n${await response.text()}` });
  });
  expectCloseToNative((await classify(page, { workers: 1 }, BEHAVIOUR)).results, BEHAVIOUR, 0.0002);
  expect(scripts).toBe(2);
});

test("a second worker that cannot start costs nothing but time", async ({ page }) => {
  let modules = 0;
  await page.context().route("**/cpu*.wasm", (route) => (++modules === 1 ? route.continue() : route.abort()));
  expectCloseToNative((await classify(page, { workers: 2 }, BEHAVIOUR)).results, BEHAVIOUR, 0.0002);
  expect(modules).toBeGreaterThan(1);
});

test("a half-downloaded or missing model is named", async ({ page }) => {
  await page.route("**/symptoms.safetensors", (route) => route.fulfill({ body: "half" }));
  await expect(classify(page, {}, FEW)).rejects.toThrow(/symptoms.safetensors is damaged or incomplete/);
  await page.route("**/vocab.txt", (route) => route.fulfill({ status: 404 }));
  await expect(classify(page, {}, FEW)).rejects.toThrow(/could not download vocab.txt: the server answered 404/);
});

test("calls may overlap, misuse is named, and close ends the workers", async ({ page }) => {
  await openBlank(page);
  const outcome = await page.evaluate(async () => {
    const { createScreener } = await import("/tala.js");
    const message = (promise) => promise.then(JSON.stringify, (error) => error.message);
    const screener = await createScreener();
    const both = await Promise.all([screener.classify(["my head hurts so much"]), screener.classify(["good morning"])]);
    const misuse = [screener.classify([]), screener.classify("text"), screener.classify(["a", 1])];
    const messages = await Promise.all([...misuse, createScreener({ backend: "tpu" })].map(message));
    const unfinished = message(screener.classify(Array(5000).fill("one more post")));
    screener.close();
    return [both.map(([result]) => result.status), ...messages, await unfinished];
  });
  expect(outcome).toEqual([
    ["symptom", "none"],
    "[]",
    "classify takes an array of strings",
    "item 1 is not a string",
    expect.stringContaining("`backend` is"),
    "the screener is closed",
  ]);
  await expect.poll(() => page.workers().length).toBe(0);
});
