import { execFileSync } from "node:child_process";

/** Launch options. With `gpu`, headless Chromium has a software WebGPU adapter; without, it has none. */
export function chromium({ gpu = false } = {}) {
  const quiet = ["--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync"];
  return { executablePath: process.env.CHROMIUM, args: gpu ? [...quiet, "--enable-unsafe-webgpu"] : quiet };
}

/** What `tala classify` says of each text. */
export function classifyNatively(texts) {
  const input = texts.map((text) => JSON.stringify({ text })).join("\n");
  const output = execFileSync(process.env.TALA_CLI, ["classify", "-"], { input, encoding: "utf8", maxBuffer: 1e8 });
  return output.trim().split("\n").map(JSON.parse);
}

/** An empty page on the site's origin. */
export async function openBlank(page) {
  await page.route("**/blank", (route) => route.fulfill({ contentType: "text/html", body: "<!doctype html>" }));
  await page.goto("blank");
}

/** Runs `code` at the start of every worker script whose name matches `pattern`. */
export async function beforeWorkerScript(page, pattern, code) {
  await page.context().route(pattern, async (route) => {
    const response = await route.fetch();
    await route.fulfill({ response, body: `${code};\n${await response.text()}` });
  });
}
