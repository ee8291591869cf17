// The workers' `pattern` export: the command line's score on each back end, and a typed reason where there is none.
import { execFileSync } from "node:child_process";
import { existsSync, readdirSync } from "node:fs";
import { expect, test } from "@playwright/test";
import { chromium, openBlank } from "./support.js";

test.use({ launchOptions: chromium({ gpu: true }) });
test.skip(!existsSync(new URL("../models/pattern.safetensors", import.meta.url)), "the pattern's weights are optional");

const POSTS = [
  ["2024-03-01", "I cried in the stairwell again and I feel so alone"],
  ["2024-03-01", "Noodles for lunch"],
  ["2024-03-04", "My therapist moved our session"],
  ["2024-03-09", "Could not sleep at all, and everything feels pointless"],
  ["2024-03-10", "The ferry was on time"],
  ["2024-04-02", "Pagod na pagod na ako sa lahat ng ito"],
  ["2024-04-03", "I hate myself for cancelling on everyone"],
];

/** Loads the model into a worker, and asks for the pattern with `keep` of the weights' bytes. */
async function pattern(page, module, posts, keep = Infinity) {
  await openBlank(page);
  const engine = readdirSync(process.env.TALA_SITE).find((name) => name.startsWith("engine-"));
  const json = JSON.stringify(posts.map(([date, text]) => ({ text, time: { date } })));
  return page.evaluate(
    async ([engine, module, json, keep]) => {
      const worker = new Worker(`/${engine}/${module}.js`);
      const call = (name, argument) =>
        new Promise((resolve, reject) => {
          worker.onmessage = ({ data }) => (data.refused ? reject(new Error(data.value)) : resolve(data.value));
          worker.onerror = (error) => reject(new Error(error.message));
          worker.postMessage({ id: 1, module: `/${engine}/${module}.wasm`, export: name, argument });
        });
      const file = async (name) => (await fetch(`/${engine}/${name}`)).arrayBuffer();
      const weights = await file("symptoms.safetensors");
      await call("make_room", weights.byteLength);
      await call("receive", weights);
      await call("load", await Promise.all(["manifest.json", "vocab.txt", "words.txt"].map(file)));
      return JSON.parse(await call("pattern", [(await file("pattern.safetensors")).slice(0, keep), json]));
    },
    [engine, module, json, keep],
  );
}

for (const [module, tolerance] of [
  ["cpu", 1e-4],
  ["cpu-relaxed", 1e-4],
  ["webgpu", 0.02],
]) {
  test(`the ${module} worker gives the command line's pattern`, async ({ page }) => {
    const input = JSON.stringify({ id: "a", posts: POSTS.map(([time, text]) => ({ time, text })) });
    const native = JSON.parse(execFileSync(process.env.TALA_CLI, ["screen", "--people", "-"], { input }));
    const { scored } = await pattern(page, module, POSTS);
    expect(Math.abs(scored.score - native.pattern_score)).toBeLessThan(tolerance);
    expect(scored).toMatchObject({ posts: 6, days: 5, filipino_posts: 1 });
    expect(scored.weighed_most.length).toBeGreaterThan(0);
    expect(scored.weighed_most).not.toContain(2);
  });
}

test("too few posts and damaged weights each give their reason", async ({ page }) => {
  expect(await pattern(page, "cpu", POSTS.slice(0, 5))).toEqual({ withheld: "too_few_posts" });
  expect(await pattern(page, "cpu", POSTS, 20_000)).toEqual({ withheld: "damaged_weights" });
});
