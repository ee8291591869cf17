// Starts tala.html, which carries each file in a data block: scripts as they are, and the rest as gzip in Base64. It
// follows wasm-bindgen's glue for the page. The policy allows no connection, so `fetch` reads those blocks.
{
  /** @param {string} file */
  const block = (file) => document.querySelector(`script[data-file="${file}"]`)?.textContent ?? "";

  /**
   * Workers are given its source, so it uses nothing from outside itself.
   * @param {string} packed
   * @param {string} type
   */
  const unpack = (packed, type) => {
    const text = atob(packed);
    const bytes = new Uint8Array(text.length);
    for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index);
    const body = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
    return new Response(body, { headers: { "Content-Type": type } });
  };

  window.fetch = async (file) => {
    const packed = block(String(file));
    const type = String(file).endsWith(".wasm") ? "application/wasm" : "application/octet-stream";
    return packed ? unpack(packed, type) : new Response(null, { status: 404 });
  };

  /** @type {Record<string, string>} */
  const workers = {};
  window.talaUrl = (file) => {
    if (!file.endsWith(".js")) return file;
    if (!workers[file]) {
      const module = block(file.replace(/js$/, "wasm"));
      const fetchModule = `self.fetch = async () => (${unpack})("${module}", "application/wasm");\n`;
      workers[file] = URL.createObjectURL(new Blob([fetchModule, block(file)], { type: "text/javascript" }));
    }
    return workers[file];
  };

  __wbg_init({ module_or_path: "page.wasm" });
}
