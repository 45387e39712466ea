// Bundles the report's script and styles into dist/, with the licence of each library that went into them.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";

export const PAGE_FOLDER = "src/report/page";

function licenceOf(folder) {
  const { name, version } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  const file = readdirSync(folder).find((entry) => /^licen[cs]e/i.test(entry));
  if (!file) throw new Error(`${name} is bundled into the report, but has no licence file.`);
  return `${name} ${version}\n\n${readFileSync(join(folder, file), "utf8").trim()}\n`;
}

export async function bundlePage() {
  const { metafile } = await build({
    entryPoints: { page: `${PAGE_FOLDER}/main.tsx` },
    outdir: `dist/${PAGE_FOLDER}`,
    bundle: true,
    minify: true,
    format: "iife",
    target: ["chrome123", "firefox120", "safari17.5"],
    legalComments: "none",
    metafile: true,
  });
  const folders = Object.values(metafile.outputs)
    .flatMap(({ inputs }) => Object.entries(inputs))
    .filter(([, { bytesInOutput }]) => bytesInOutput > 0)
    .flatMap(([path]) => path.match(/^.*node_modules\/(@[^/]+\/)?[^/]+/)?.[0] ?? []);
  writeFileSync(`dist/${PAGE_FOLDER}/LICENSES.txt`, [...new Set(folders)].sort().map(licenceOf).join("\n\n"));
}
