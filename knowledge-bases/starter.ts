import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { parse } from "yaml";
import { type Pair, pairSchema, type Rule, ruleSchema } from "./entries.js";
import { lazy } from "./lazy.js";

function bundled(name: string): string {
  return fileURLToPath(new URL(`./data/${name}`, import.meta.url));
}

async function listIn(path: string): Promise<unknown[]> {
  return parse(await readFile(path, "utf8"), { merge: true });
}

// Parsing takes longer than a small run, so a process does it once. The schemas give each caller a copy.
const ruleList = lazy(() => listIn(bundled("cert-c.yaml")));
const pairList = lazy(async () => {
  const folder = bundled("pairs");
  const names = (await readdir(folder)).filter((name) => name.endsWith(".yaml")).sort();
  return (await Promise.all(names.map((name) => listIn(join(folder, name))))).flat();
});

/** The 122 rules of the SEI CERT C Coding Standard, in model-written words. */
export async function loadStarterRules(): Promise<Rule[]> {
  return ruleSchema.array().parse(await ruleList());
}

/** The model-written vulnerable and fixed pairs that come with the package. */
export async function loadStarterPairs(): Promise<Pair[]> {
  return pairSchema.array().parse(await pairList());
}

type Entry = { readonly id: string } & Partial<Pick<Pair, "vulnerable" | "description">>;

const keyOf = ({ id, vulnerable, description }: Entry): string => `${id}\n${vulnerable ?? description}`;
const builtInKeys = lazy(
  async () => new Set([...(await loadStarterRules()), ...(await loadStarterPairs())].map(keyOf)),
);

/** The ids of the built-in rules and pairs among `entries`, however they got there. They are all about C. */
export async function builtInAmong(entries: readonly Entry[]): Promise<string[]> {
  const keys = await builtInKeys();
  return entries.filter((entry) => keys.has(keyOf(entry))).map(({ id }) => id);
}
