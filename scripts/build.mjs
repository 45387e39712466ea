// Compiles the package into dist/, and puts data files, grammars, config schema and report page beside the code.
// With --quick, which the tests use, it keeps what is there and checks no types.
import { execFileSync } from "node:child_process";
import { chmodSync, cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { bundlePage, PAGE_FOLDER } from "./bundle-page.mjs";

process.chdir(fileURLToPath(new URL("..", import.meta.url)));
const require = createRequire(import.meta.url);
// In a clone, every `npx vulmoot` runs this as `prepare`, and must not empty dist/ under another run.
const quick = process.argv.includes("--quick") || process.env.npm_command === "exec";

const files = JSON.parse(readFileSync("tsconfig.json", "utf8"))
  .include.flatMap((folder) => readdirSync(folder, { recursive: true, withFileTypes: true }))
  .filter((entry) => entry.isFile())
  .map((entry) => join(entry.parentPath, entry.name))
  .filter((path) => !path.startsWith(join(PAGE_FOLDER)));

if (quick) {
  const entryPoints = files.filter((path) => path.endsWith(".ts") && !path.endsWith(".d.ts"));
  await build({ entryPoints, outdir: "dist", outbase: ".", target: "es2023" });
} else {
  rmSync("dist", { recursive: true, force: true });
  execFileSync(process.execPath, [require.resolve("typescript/bin/tsc")], { stdio: "inherit" });
}

for (const path of files) if (!path.endsWith(".ts")) cpSync(path, join("dist", path));
for (const name of ["tree-sitter-c", "tree-sitter-cpp"]) {
  const folder = dirname(require.resolve(`${name}/package.json`));
  cpSync(join(folder, `${name}.wasm`), `dist/src/inputs/source/grammars/${name}.wasm`);
  cpSync(join(folder, "LICENSE"), `dist/src/inputs/source/grammars/${name}.LICENSE`);
}
await bundlePage();
chmodSync("dist/src/cli/bin.js", 0o755);

const { configJsonSchema } = await import("../dist/src/config/schema.js");
writeFileSync("dist/config.schema.json", `${JSON.stringify(configJsonSchema(), null, 2)}\n`);
