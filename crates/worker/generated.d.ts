// What wasm-bindgen and xtask generate for these scripts.

declare const __FILES__: Record<string, URL>;

declare const wasm_bindgen: ((options: { module_or_path: string | Promise<Response> }) => Promise<unknown>) &
  Record<string, (argument: unknown) => unknown>;

declare module "*/client.js" {
  type Screener = import("./tala.d.ts").Screener;

  export default function init(options: { module_or_path: string }): Promise<unknown>;
  export class Client {
    static start(locate: (file: string) => string, options: import("./tala.d.ts").Options): Promise<Client>;
    backend(): Screener["backend"];
    classify: Screener["classify"];
    close(): void;
  }
}
