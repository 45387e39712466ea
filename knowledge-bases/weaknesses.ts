import { readFileSync } from "node:fs";
import { parse } from "yaml";
import { z } from "zod";
import { normalizeCwe } from "../core/cwe.js";

const cweId = z.string().regex(/^CWE-[1-9]\d*$/);
const weaknessSchema = z.strictObject({
  id: cweId,
  name: z.string(),
  summary: z.string(),
  /** ChildOf in view 1000. A parent need not be in the table itself. */
  parents: z.array(cweId),
  /** For a category, which has no place in that view: the weaknesses that it usually stands for. */
  members: z.array(cweId).default([]),
});

/** An entry of MITRE's CWE, with a model-written summary. */
export type Weakness = z.infer<typeof weaknessSchema>;

let table: ReadonlyMap<string, Weakness> | undefined;

/** The weaknesses that are common in C and C++, by id. The file is read once, at first use. */
export function weaknesses(): ReadonlyMap<string, Weakness> {
  if (!table) {
    const text = readFileSync(new URL("./data/weaknesses.yaml", import.meta.url), "utf8");
    const entries = weaknessSchema.array().parse(parse(text));
    table = new Map(entries.map((entry) => [entry.id, entry]));
  }
  return table;
}

/** A weakness's name and summary in one line, or `undefined` for an id that the table lacks. */
export function describeCwe(id: string): string | undefined {
  const weakness = weaknesses().get(normalizeCwe(id) ?? "");
  return weakness && `${weakness.name}. ${weakness.summary}`;
}
