// The benchmark's posts, and the peer's model.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";

/**
 * Hands out posts in a fixed, scattered order, and never the same text twice: once `files` run out, a post gets a number.
 * @type {(files: string[]) => (count: number) => string[]}
 */
export function posts(files) {
  const lines = files.flatMap((file) => readFileSync(file, "utf8").trim().split("\n"));
  const texts = [...new Set(lines.map((line) => String(JSON.parse(line).text)))];
  const STRIDE = 1_000_003;
  let taken = 0;
  return (count) =>
    Array.from({ length: count }, () => {
      const round = Math.floor(taken / texts.length);
      return texts[(taken++ * STRIDE) % texts.length] + (round ? ` ${round}` : "");
    });
}

/** @type {(backend: string) => Promise<void>} */
export async function fetchPeerModel(backend) {
  const name = "Xenova/all-MiniLM-L6-v2";
  const weights = backend === "cpu" ? "onnx/model_quantized.onnx" : "onnx/model.onnx";
  for (const file of ["config.json", "tokenizer.json", "tokenizer_config.json", weights]) {
    const path = `bench/models/${name}/${file}`;
    if (existsSync(path)) continue;
    const response = await fetch(`${process.env.HF_ENDPOINT ?? "https://huggingface.co"}/${name}/resolve/main/${file}`);
    if (!response.ok) throw new Error(`could not fetch ${file} of ${name}: ${response.status}`);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, Buffer.from(await response.arrayBuffer()));
  }
}
