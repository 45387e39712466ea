import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { type Pair, pairSchema, type Rule, ruleSchema } from "./entries.js";
import { readEntryFile } from "./entry-file.js";

function bundled(name: string): string {
  return fileURLToPath(new URL(`./data/${name}`, import.meta.url));
}

/** The 122 rules of the SEI CERT C Coding Standard, in model-written words. */
export function loadStarterRules(): Promise<Rule[]> {
  return readEntryFile(bundled("cert-c.yaml"), ruleSchema);
}

/** The model-written vulnerable and fixed pairs that come with the package. */
export async function loadStarterPairs(): Promise<Pair[]> {
  const folder = bundled("pairs");
  const names = (await readdir(folder)).filter((name) => name.endsWith(".yaml")).sort();
  return (await Promise.all(names.map((name) => readEntryFile(join(folder, name), pairSchema)))).flat();
}
