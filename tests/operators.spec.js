// Each tuned operator against plain burn, on random shapes, in the forms that only a browser can run.
import { expect, test } from "@playwright/test";
import { chromium, openBlank } from "./support.js";

test.use({ launchOptions: chromium({ gpu: true }) });

// Only the CPU rounds the inputs of its linear layers. Each GPU shape compiles new shaders, so it gets fewer.
for (const [module, shapes, rounded] of [
  ["cpu", 12, 0.025],
  ["cpu-relaxed", 12, 0.025],
  ["webgpu", 4, 5e-4],
]) {
  test(`the ${module} operators match the plain ones`, async ({ page }) => {
    await openBlank(page);
    const reply = await page.evaluate(
      ([module, shapes]) =>
        new Promise((resolve) => {
          const worker = new Worker(`check/${module}.js`);
          worker.onmessage = ({ data }) => resolve(data);
          worker.onerror = ({ message }) => resolve({ refused: true, value: message });
          worker.postMessage({ id: 1, module: `${module}.wasm`, export: "errors", argument: shapes });
        }),
      [module, shapes],
    );
    expect(reply.refused, reply.value).toBe(false);
    expect(reply.value).toHaveLength(8 * shapes);
    for (const [name, error] of reply.value) {
      expect(error, name).toBeLessThan(/linear|network/.test(name) ? rounded : 1e-4);
    }
  });
}
