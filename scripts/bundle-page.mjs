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

async function bundle(licenceFile, options) {
  const { metafile } = await build({
    outdir: `dist/${PAGE_FOLDER}`,
    bundle: true,
    minify: true,
    legalComments: "none",
    metafile: true,
    ...options,
  });
  const folders = Object.values(metafile.outputs)
    .flatMap(({ inputs }) => Object.entries(inputs))
    .filter(([, { bytesInOutput }]) => bytesInOutput > 0)
    .flatMap(([path]) => path.match(/^.*node_modules\/(@[^/]+\/)?[^/]+/)?.[0] ?? []);
  writeFileSync(`dist/${PAGE_FOLDER}/${licenceFile}`, [...new Set(folders)].sort().map(licenceOf).join("\n\n"));
}

export async function bundlePage() {
  await Promise.all([
    bundle("LICENSES.txt", {
      entryPoints: { page: `${PAGE_FOLDER}/main.tsx` },
      format: "iife",
      target: ["chrome123", "firefox120", "safari17.5"],
    }),
    // The same drawing code for Node. Its DOM is injected, so the user's process gets no global.
    bundle("drawing.LICENSES.txt", {
      entryPoints: { drawing: `${PAGE_FOLDER}/figures/drawing.ts` },
      inject: [`${PAGE_FOLDER}/figures/dom.ts`],
      external: ["canvas"],
      format: "esm",
      target: "node20",
    }),
  ]);
}
