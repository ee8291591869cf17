// Tala on someone else's site: in a frame, and as the npm package.
import { execFileSync, execSync } from "node:child_process";
import { mkdirSync, readdirSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { SITE, screen, test, watchPolicy } from "./host.js";
import { button, SLEEP, SUICIDAL } from "./page.js";

test.use({ serviceWorkers: "allow" });

test("a frame on another site takes its options, and tells the page around it nothing", async ({ page, host }) => {
  const folder = test.info().outputPath();
  writeFileSync(
    join(folder, "index.html"),
    `<!doctype html><script>heard = []; for (const kind of ["message", "input", "keydown"]) addEventListener(kind, () => heard.push(kind), true)</script>
    <iframe src="${host.url}?lang=fil&country=nz&theme=dark" title="Tala" width="900" height="700"></iframe>`,
  );
  host.folders["/demo/"] = folder;
  const blocked = watchPolicy(page);
  await page.goto(`${host.origin.replace("127.0.0.1", "localhost")}/demo/`);

  const frame = page.getByTitle("Tala").contentFrame();
  await expect(frame.locator("html")).toHaveAttribute("lang", "fil");
  await expect(frame.locator("html")).toHaveAttribute("data-theme", "dark");
  await expect(frame.getByRole("contentinfo").getByRole("listitem").first()).toContainText("New Zealand");
  await button(frame, "English").click();
  const fetched = host.requests.filter((path) => /engine-|service-worker/.test(path));
  expect(fetched).toEqual([expect.stringContaining("text.fil.txt")]);

  await screen(frame);
  await expect(frame.getByText("This is not a diagnosis.")).toBeVisible();
  expect(await page.evaluate(() => [heard, document.querySelector("iframe").contentDocument])).toEqual([[], null]);
  expect(blocked).toEqual([]);
});

test("the example frame shows Tala", async ({ page, host }) => {
  await page.goto(`${host.url}example/frame.html`);
  await expect(button(page.getByTitle("Tala").contentFrame(), "Read my posts")).toBeVisible();
});

test("the npm package holds only the module, and its example works", async ({ page, host }) => {
  const folder = test.info().outputPath();
  // npm gives a list up to version 11, and then an object.
  const [{ filename, files }] = Object.values(JSON.parse(execSync(`npm pack --json "${SITE}"`, { cwd: folder })));
  execFileSync("tar", ["-xzf", filename], { cwd: folder });
  const paths = files.map(({ path }) => path);
  expect(paths).toEqual(expect.arrayContaining(["tala.d.ts", "LICENSE-MIT", "LICENSE-APACHE"]));
  expect(paths.filter((path) => /index\.html|tala\.html|tala-web|import|service-worker/.test(path))).toEqual([]);

  host.folders = { "/demo/": join(folder, "package") };
  const blocked = watchPolicy(page);
  await page.goto(`${host.origin}/demo/example/module.html`);
  await expect(page.getByRole("link", { name: "1553", exact: true })).toBeVisible();
  await button(page, "Read").click();
  const results = page.getByRole("list", { name: "Results" }).getByRole("listitem");
  await expect(results).toHaveText([/sleep/, /appetite/, "No mention found"]);
  await page.getByRole("textbox").fill(SUICIDAL);
  await button(page, "Read").click();
  await expect(page.getByRole("status")).toContainText("Nobody has been notified.");
  expect(blocked).toEqual([]);

  const engine = readdirSync(join(folder, "package")).find((name) => name.startsWith("engine-"));
  mkdirSync(join(folder, "package/assets"));
  renameSync(join(folder, "package", engine), join(folder, "package/assets/moved"));
  const moved = await page.evaluate(async (text) => {
    const screener = await (await import("/demo/tala.js")).createScreener({ engine: "../assets/moved" });
    return screener.classify([text]);
  }, SLEEP);
  expect(moved[0].symptoms).toContain("sleep");
});
