// Fails if a folder imports one that stands above it. Type imports and dynamic imports count.
// node scripts/check-layers.mjs [ROOT]
import { readdirSync, readFileSync } from "node:fs";
import { join, posix } from "node:path";
import { fileURLToPath } from "node:url";

/** From the top down. Every source file must lie in one of these. */
const LAYERS = [
  "src/index.ts",
  "src/cli/",
  "src/report/",
  "src/run-kinds.ts",
  "src/kb/",
  "src/eval/",
  "src/scan/",
  "src/run/",
  "src/config/",
  "src/inputs/",
  "src/models/",
  "src/io/",
  "graphs/",
  "agents/",
  "knowledge-bases/",
  "core/",
];

/** The relative path in `from "..."`, `import "..."` or `import("...")`. */
const IMPORT = /\b(?:from|import)\s*\(?\s*["'`](\.\.?\/[^"'`]+)/g;

const root = process.argv[2] ?? fileURLToPath(new URL("../", import.meta.url));
const layerOf = (path) => LAYERS.findIndex((layer) => path.replace(/\.js$/, ".ts").startsWith(layer));

function faultsIn(file) {
  const layer = layerOf(file);
  if (layer < 0) return [`${file}: lies in no layer. Move it, or list its folder in scripts/check-layers.mjs.`];
  const text = readFileSync(join(root, file), "utf8");
  return [...text.matchAll(IMPORT)].flatMap(({ 1: name, index }) => {
    const target = posix.join(posix.dirname(file), name);
    if (layerOf(target) >= layer) return [];
    const line = text.slice(0, index).split("\n").length;
    return `${file}:${line}: imports ${target}, which is not below ${LAYERS[layer]}`;
  });
}

const faults = [...new Set(LAYERS.map((layer) => layer.split("/")[0]))]
  .flatMap((top) => readdirSync(join(root, top), { recursive: true }).map((name) => `${top}/${name}`))
  .map((file) => file.replaceAll("\\", "/"))
  .filter((file) => /\.tsx?$/.test(file))
  .flatMap(faultsIn);
for (const fault of faults) console.error(fault);
process.exitCode = faults.length > 0 ? 1 : 0;
