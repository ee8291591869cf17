// Follows wasm-bindgen's glue in every worker's script. Its other side is `crates/pool/src/worker.rs`.

/* global wasm_bindgen */

/** @type {Promise<unknown> | undefined} */
let ready;

/** The main thread asks for the same lock, and so learns of this worker's end, whatever the cause. */
async function holdLock() {
  const name = `tala-worker-${crypto.randomUUID()}`;
  await navigator.locks.request(name, () => new Promise(() => postMessage({ id: 0, value: name, refused: false })));
}

/** @param {MessageEvent<{id: number, module: string, export: string, argument: unknown}>} event */
self.onmessage = async ({ data: { id, module, export: name, argument } }) => {
  // A cache may hold a damaged module, and would give it again.
  const afresh = () => wasm_bindgen({ module_or_path: fetch(module, { cache: "reload" }) });
  ready ??= wasm_bindgen({ module_or_path: module }).catch(afresh);
  // There are no locks without HTTPS, or with storage denied.
  if (!name) return Promise.allSettled([ready, holdLock()]);
  try {
    await ready;
    const value = await wasm_bindgen[name](argument);
    postMessage({ id, value, refused: false }, { transfer: value instanceof ArrayBuffer ? [value] : [] });
  } catch (error) {
    // After a trap the module's memory cannot be trusted, so the worker is to be replaced.
    if (error instanceof WebAssembly.RuntimeError) throw error;
    postMessage({ id, value: error instanceof Error ? error.message : String(error), refused: true });
  }
};

// A panic inside a future surfaces here, and the main thread hears only of errors.
self.onunhandledrejection = (event) => reportError(event.reason);
