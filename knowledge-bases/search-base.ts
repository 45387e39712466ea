import { InputError } from "../core/errors.js";
import { indexesFolder } from "../core/folders.js";
import { digest, type JsonObject } from "../core/json.js";
import type { Notify } from "../core/notices.js";
import { type DenseSettings, denseRanker, embeddingIdentity } from "./dense.js";
import { storedIndex } from "./index-file.js";
import type { Embedder, KnowledgeBase } from "./knowledge-base.js";
import { lazy } from "./lazy.js";
import { type Filter, fuseRanks, type Ranker } from "./ranking.js";
import { builtInAmong } from "./starter.js";

/** How a knowledge base is searched. */
export interface RetrievalSettings {
  /** `lexical` needs no model, `dense` is cosine similarity of embeddings, and `hybrid` fuses their ranks. */
  readonly mode: "lexical" | "dense" | "hybrid";
  /** Needed by `dense` and `hybrid`. */
  readonly embedder?: Embedder;
  /** Where indexes are stored. The default is `indexes` in the cache folder. */
  readonly indexFolder?: string;
  readonly notify?: Notify;
}

/** How one kind of entry is searched. */
export interface SearchMethod<Entry> {
  /** Part of a base's identity, and of its stored index's key: raise it when the same entries and settings would be ranked otherwise. */
  readonly version: number;
  /** Builds the ranker that needs no model. There is at least one entry. `stored` keeps what `build` gives between runs. */
  lexical(entries: readonly Entry[], stored: <Index>(build: () => Index) => Promise<Index>): Promise<Ranker>;
  /** The text of an entry that is embedded. */
  dense(entry: Entry): string;
}

/** A smaller base is indexed in about a tenth of a second, which is not worth a file. */
export const LEAST_STORED_ENTRIES = 200;
const FUSION_CONSTANT = 60;
/** How far down each ranking the fusion looks. */
const FUSION_DEPTH = 50;

function hybridRanker(rankers: readonly Ranker[]): Ranker {
  return async (query, top, allowed) => {
    const rankings = await Promise.all(rankers.map((rank) => rank(query, Math.max(top, FUSION_DEPTH), allowed)));
    return fuseRanks(rankings, FUSION_CONSTANT).slice(0, top);
  };
}

function denseSettings(name: string, settings: RetrievalSettings): DenseSettings | undefined {
  const { mode, embedder, indexFolder = indexesFolder(), notify } = settings;
  if (mode === "lexical") return undefined;
  if (mode !== "dense" && mode !== "hybrid") {
    throw new InputError(`Knowledge base ${name}: the retrieval mode is lexical, dense or hybrid, not "${mode}".`);
  }
  if (!embedder) throw new InputError(`Knowledge base ${name}: ${mode} retrieval needs an embedding model.`);
  return { embedder, indexFolder, notify };
}

function checkIds(name: string, entries: readonly { readonly id: string }[]): void {
  const seen = new Set<string>();
  for (const { id } of entries) {
    if (seen.has(id)) throw new InputError(`Knowledge base ${name}: two entries have the id ${JSON.stringify(id)}.`);
    seen.add(id);
  }
}

/** A knowledge base of the entries that `load` gives at first use. */
export function createSearchBase<Entry extends { readonly id: string }>(
  name: string,
  load: () => Promise<readonly Entry[]>,
  settings: RetrievalSettings,
  method: SearchMethod<Entry>,
): KnowledgeBase<Entry> {
  const dense = denseSettings(name, settings);
  const entries = lazy(async (): Promise<readonly Entry[]> => {
    const loaded = await load();
    checkIds(name, loaded);
    return loaded;
  });
  const positions = lazy(async () => new Map((await entries()).map(({ id }, position) => [id, position])));
  const entriesDigest = lazy(async () => digest(await entries()));
  const stored = async <Index>(build: () => Index): Promise<Index> => {
    if ((await entries()).length < LEAST_STORED_ENTRIES) return build();
    const { indexFolder = indexesFolder(), notify } = settings;
    return storedIndex(indexFolder, [method.version, await entriesDigest()], build, notify);
  };
  const ranker = lazy(async (): Promise<Ranker> => {
    const all = await entries();
    if (!dense) return method.lexical(all, stored);
    const byCosine = denseRanker(name, all.map(method.dense), dense);
    return settings.mode === "dense" ? byCosine : hybridRanker([await method.lexical(all, stored), byCosine]);
  });
  const identity = lazy(
    async (): Promise<JsonObject> => ({
      entries: await entriesDigest(),
      mode: settings.mode,
      ranking: method.version,
      ...(dense && { embedder: await embeddingIdentity(dense.embedder) }),
    }),
  );

  return {
    name,
    identity,
    entries,
    builtInIds: lazy(async () => builtInAmong(await entries())),
    async search(query, { top, exclude }): Promise<Entry[]> {
      const all = await entries();
      const wanted = Math.min(Math.floor(top), all.length);
      if (!(wanted > 0)) return [];
      const [positionOf, barred] = [await positions(), new Uint8Array(all.length)];
      for (const id of exclude ?? []) if (positionOf.has(id)) barred[positionOf.get(id) as number] = 1;
      const allowed: Filter = (position) => barred[position] === 0;
      const found = new Set(await (await ranker())(query, wanted, allowed));
      // Entries that don't match at all tie for last place.
      for (let position = 0; found.size < wanted && position < all.length; position++) {
        if (allowed(position)) found.add(position);
      }
      return [...found].map((position) => all[position] as Entry);
    },
  };
}
