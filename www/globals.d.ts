interface Window {
  /** The URL of one of the engine's files, for `src/browser.rs`. */
  talaUrl(file: string): string;
}

/** The default export of wasm-bindgen's glue for the page. */
declare function __wbg_init(options: { module_or_path: string }): Promise<unknown>;
