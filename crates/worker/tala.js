// Tala as a JavaScript module. `cargo xtask dist` fills in the engine's folder, whose name changes with its contents,
// and the URL of each file in it.

import init, { Client } from "./__ENGINE__/client.js";

const files = __FILES__;

/** @type {Promise<unknown> | undefined} */
let ready;

/** @type {typeof import("./tala.d.ts").createScreener} */
export async function createScreener({ backend = "auto", workers, engine } = {}) {
  const folder = engine && new URL(String(engine).replace(/\/?$/, "/"), location.href);
  const locate = (/** @type {string} */ file) => (folder ? new URL(file, folder) : files[file]).href;
  ready ??= init({ module_or_path: locate("client.wasm") }).catch((error) => {
    ready = undefined;
    throw error;
  });
  await ready;
  const client = await Client.start(locate, { backend, workers });
  return {
    get backend() {
      return client.backend();
    },
    async classify(texts) {
      if (!Array.isArray(texts)) throw new TypeError("classify takes an array of strings");
      return client.classify([...texts]);
    },
    close: () => client.close(),
  };
}
