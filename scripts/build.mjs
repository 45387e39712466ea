// Compiles the package into dist/, and puts data files, grammars, config schema and report page beside the code.
// With --quick, which the tests use, it keeps what is there and checks no types.
import { execFileSync } from "node:child_process";
import { chmodSync, cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { bundlePage, PAGE_FOLDER } from "./bundle-page.mjs";

process.chdir(fileURLToPath(new URL("..", import.meta.url)));
const require = createRequire(import.meta.url);
// In a clone, every `npx vulmoot` runs this as `prepare`, and must not empty dist/ under another run.
const quick = process.argv.includes("--quick") || process.env.npm_command === "exec";

if (!quick) rmSync("dist", { recursive: true, force: true });
const flags = quick ? ["--noCheck", "--incremental", "--tsBuildInfoFile", "dist/.tsbuildinfo"] : [];
execFileSync(process.execPath, [require.resolve("typescript/bin/tsc"), ...flags], { stdio: "inherit" });

for (const folder of JSON.parse(readFileSync("tsconfig.json", "utf8")).include) {
  for (const entry of readdirSync(folder, { recursive: true, withFileTypes: true })) {
    const path = join(entry.parentPath, entry.name);
    const isData = entry.isFile() && !path.endsWith(".ts") && !path.startsWith(join(PAGE_FOLDER));
    if (isData) cpSync(path, join("dist", path));
  }
}
for (const name of ["tree-sitter-c", "tree-sitter-cpp"]) {
  const folder = dirname(require.resolve(`${name}/package.json`));
  cpSync(join(folder, `${name}.wasm`), `dist/src/source/grammars/${name}.wasm`);
  cpSync(join(folder, "LICENSE"), `dist/src/source/grammars/${name}.LICENSE`);
}
await bundlePage();
chmodSync("dist/src/cli/bin.js", 0o755);

const { configJsonSchema } = await import("../dist/src/config/schema.js");
writeFileSync("dist/config.schema.json", `${JSON.stringify(configJsonSchema(), null, 2)}\n`);
