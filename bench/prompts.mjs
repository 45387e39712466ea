// Measures the opening prompts of a scan with the default agents: node bench/prompts.mjs FOLDER [PACKAGE]
// It reviews every tenth file, with context from the whole tree. PACKAGE is another built copy of vulmoot to measure.
import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";

const [folder, built = fileURLToPath(new URL("..", import.meta.url))] = process.argv.slice(2);
if (!folder) {
  console.error("Usage: node bench/prompts.mjs FOLDER [PACKAGE]");
  process.exit(2);
}
const load = (path) => import(pathToFileURL(resolve(built, path)).href);
const { exports } = (await import("node:module")).createRequire(import.meta.url)(resolve(built, "package.json"));
const [{ scan }, { ScriptedModel }] = [await load(exports["."].default), await load(exports["./testing"].default)];

const names = readdirSync(folder, { recursive: true }).filter((name) => /\.(?:c|cc|cpp)$/.test(name));
const files = names.sort().flatMap((name, index) => (index % 10 === 0 ? [join(folder, name)] : []));
const [model, out] = [new ScriptedModel(() => "benign"), mkdtempSync(join(tmpdir(), "vulmoot-bench-"))];
const { results } = await scan(files, { model, cache: false, out, notify() {} }).finally(() =>
  rmSync(out, { recursive: true }),
);
const prompts = model.calls.map(({ messages }) => messages.map(({ content }) => content).join(""));
const sizes = prompts.map(({ length }) => length).sort((a, b) => a - b);
const withDefinitions = prompts.filter((text) => text.includes("Macros, types and globals that")).length;
const characters = { median: sizes[sizes.length >> 1], p90: sizes[Math.floor(sizes.length * 0.9)] };
console.log(JSON.stringify({ functions: results.length, prompts: sizes.length, withDefinitions, characters }));
