import type { z } from "zod";
import { InputError } from "../../core/errors.js";
import { type Pair, pairSchema, type Rule, ruleSchema } from "../../knowledge-bases/entries.js";
import { loadStarterPairs, loadStarterRules } from "../../knowledge-bases/starter.js";
import { isPath } from "../config/places.js";
import { readEntries } from "../files/entries.js";
import { suggestion } from "../files/validate.js";

interface Kind<Entry> {
  readonly schema: z.ZodType<Entry>;
  readonly builtIn: string;
  readonly loadBuiltIn: () => Promise<Entry[]>;
}

async function loadSources<Entry>(
  kind: Kind<Entry>,
  sources: string | readonly string[],
  place: string,
): Promise<Entry[]> {
  const load = (source: string): Promise<Entry[]> => {
    if (isPath(source)) return readEntries(source, kind.schema);
    if (source === kind.builtIn) return kind.loadBuiltIn();
    throw new InputError(`${place}: no knowledge base is named "${source}". ${suggestion(source, [kind.builtIn])}`);
  };
  return (await Promise.all([sources].flat().map(load))).flat();
}

export function loadRules(sources: string | readonly string[], place: string): Promise<Rule[]> {
  return loadSources({ schema: ruleSchema, builtIn: "cert", loadBuiltIn: loadStarterRules }, sources, place);
}

export function loadPairs(sources: string | readonly string[], place: string): Promise<Pair[]> {
  return loadSources({ schema: pairSchema, builtIn: "starter", loadBuiltIn: loadStarterPairs }, sources, place);
}
