// What wasm-bindgen generates beside these scripts.

declare const wasm_bindgen: ((options: { module_or_path: string }) => Promise<unknown>) &
  Record<string, (argument: unknown) => unknown>;

declare module "*/client.js" {
  type Screener = import("./tala.d.ts").Screener;

  export default function init(): Promise<unknown>;
  export class Client {
    static start(folder: string, options: import("./tala.d.ts").Options): Promise<Client>;
    backend(): Screener["backend"];
    classify: Screener["classify"];
    close(): void;
  }
}
