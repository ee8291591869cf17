// Runs in the page. Both contenders go from text to numbers.

/** @typedef {{backend: "cpu" | "webgpu", workers?: number}} Setting */
/** @typedef {(texts: string[], batch: number) => Promise<unknown>} Run */

/** @type {(setting: Setting) => Promise<Run>} */
async function tala(setting) {
  const module = "/dist/tala.js";
  const screener = await (await import(module)).createScreener(setting);
  return async (texts) => {
    await screener.classify(texts);
    if (screener.backend !== setting.backend) throw new Error(`Tala ran on ${screener.backend}`);
  };
}

/** @type {(setting: Setting) => Promise<Run>} */
async function peer({ backend }) {
  const module = "/bench/node_modules/@huggingface/transformers/dist/transformers.min.js";
  const { env, pipeline } = await import(module);
  Object.assign(env, {
    allowLocalModels: true,
    allowRemoteModels: false,
    localModelPath: "/bench/models/",
    useBrowserCache: false,
  });
  const runtime = `/bench/node_modules/onnxruntime-web/dist/ort-wasm-simd-threaded${backend === "cpu" ? "" : ".asyncify"}`;
  Object.assign(env.backends.onnx.wasm, {
    numThreads: 1,
    wasmPaths: { mjs: `${runtime}.mjs`, wasm: `${runtime}.wasm` },
  });
  const options = backend === "cpu" ? { device: "wasm", dtype: "q8" } : { device: "webgpu", dtype: "fp32" };
  const extract = await pipeline("feature-extraction", "Xenova/all-MiniLM-L6-v2", options);
  return async (texts, batch) => {
    const sorted = texts.toSorted((a, b) => a.length - b.length);
    for (let start = 0; start < sorted.length; start += batch) {
      await extract(sorted.slice(start, start + batch), { pooling: "mean" });
    }
  };
}

/** @type {Run} */
let run;

/**
 * Milliseconds from nothing loaded to the results of `texts`.
 * @type {(name: "tala" | "peer", setting: Setting, texts: string[], batch: number) => Promise<number>}
 */
export async function start(name, setting, texts, batch) {
  const began = performance.now();
  run = await { tala, peer }[name](setting);
  await run(texts, batch);
  return performance.now() - began;
}

/** @type {(texts: string[], batch: number) => Promise<number>} */
export async function time(texts, batch) {
  const began = performance.now();
  await run(texts, batch);
  return performance.now() - began;
}
