// Tala as a JavaScript module. `cargo xtask dist` fills in the engine's folder, whose name changes with its contents.

import init, { Client } from "./__ENGINE__/client.js";

/** @type {Promise<unknown> | undefined} */
let ready;

/** @type {typeof import("./tala.d.ts").createScreener} */
export async function createScreener({ backend = "auto", workers } = {}) {
  ready ??= init().catch((error) => {
    ready = undefined;
    throw error;
  });
  await ready;
  const client = await Client.start(new URL("./__ENGINE__/", import.meta.url).href, { backend, workers });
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
