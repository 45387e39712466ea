import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { parse } from "yaml";
import type { z } from "zod";
import { type Pair, pairSchema, type Rule, ruleSchema } from "./entries.js";
import { lazy } from "./lazy.js";

function bundled(name: string): string {
  return fileURLToPath(new URL(`./data/${name}`, import.meta.url));
}

async function entriesIn<Entry>(path: string, schema: z.ZodType<Entry>): Promise<Entry[]> {
  return schema.array().parse(parse(await readFile(path, "utf8"), { merge: true }));
}

/** The 122 rules of the SEI CERT C Coding Standard, in model-written words. */
export function loadStarterRules(): Promise<Rule[]> {
  return entriesIn(bundled("cert-c.yaml"), ruleSchema);
}

/** The model-written vulnerable and fixed pairs that come with the package. */
export async function loadStarterPairs(): Promise<Pair[]> {
  const folder = bundled("pairs");
  const names = (await readdir(folder)).filter((name) => name.endsWith(".yaml")).sort();
  return (await Promise.all(names.map((name) => entriesIn(join(folder, name), pairSchema)))).flat();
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
