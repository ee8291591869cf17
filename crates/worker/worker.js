// Follows wasm-bindgen's glue in every worker's script. Its other side is `crates/pool/src/worker.rs`.

/* global wasm_bindgen */

/** @type {Promise<unknown> | undefined} */
let ready;

/** @param {MessageEvent<{id: number, module: string, export: string, argument: unknown}>} event */
self.onmessage = async ({ data: { id, module, export: name, argument } }) => {
  ready ??= wasm_bindgen({ module_or_path: module });
  if (!name) return ready.catch(() => {});
  try {
    await ready;
    postMessage({ id, value: await wasm_bindgen[name](argument), refused: false });
  } catch (error) {
    // After a trap the module's memory cannot be trusted, so the worker is to be replaced.
    if (error instanceof WebAssembly.RuntimeError) throw error;
    postMessage({ id, value: error instanceof Error ? error.message : String(error), refused: true });
  }
};

// A panic inside a future surfaces here, and the main thread hears only of errors.
self.onunhandledrejection = (event) => reportError(event.reason);
