import type { Notify } from "../../core/notices.js";
import { loadStarterPairs, loadStarterRules } from "../../knowledge-bases/starter.js";
import { type BaseInfo, BUILT_IN, listBases } from "../inputs/knowledge/store.js";

/** A built-in base has no path. */
export type ListedKnowledge = Omit<BaseInfo, "path"> & { readonly path: string | null };

/** Every base that a config can name: the built-in ones, then the stored ones. */
export async function listKnowledge(notify?: Notify): Promise<ListedKnowledge[]> {
  const builtIn = { sources: ["built in, model-written"], licences: ["MIT"], path: null };
  return [
    { name: BUILT_IN.rules, kind: "rules", size: (await loadStarterRules()).length, ...builtIn },
    { name: BUILT_IN.pairs, kind: "pairs", size: (await loadStarterPairs()).length, ...builtIn },
    ...(await listBases(notify)),
  ];
}
