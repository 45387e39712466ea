import { join } from "node:path";
import { InputError } from "../core/errors.js";
import { cacheFolder } from "../core/folders.js";
import { digest, type JsonObject } from "../core/json.js";
import type { Notify } from "../core/notices.js";
import { Bm25Index } from "./bm25.js";
import { type DenseSettings, denseRanker, embeddingIdentity } from "./dense.js";
import type { Pair, Rule } from "./entries.js";
import type { Embedder, KnowledgeBase } from "./knowledge-base.js";
import { lazy } from "./lazy.js";
import { type Filter, fuseRanks, type Ranker } from "./ranking.js";

/** How a knowledge base is searched. */
export interface RetrievalSettings {
  /** `lexical` is BM25, `dense` is cosine similarity of embeddings, and `hybrid` fuses their ranks. */
  readonly mode: "lexical" | "dense" | "hybrid";
  /** Needed by `dense` and `hybrid`. */
  readonly embedder?: Embedder;
  /** Where dense indexes are stored. The default is `indexes` in the cache folder. */
  readonly indexFolder?: string;
  readonly notify?: Notify;
}

/** The text of an entry that each kind of search compares with the query. */
interface Fields<Entry> {
  lexical(entry: Entry): string;
  dense(entry: Entry): string;
}

/** Part of a base's identity: raise it when the same entries and settings would be ranked otherwise. */
const RANKING_VERSION = 1;
const FUSION_CONSTANT = 60;
/** How far down each ranking the fusion looks. */
const FUSION_DEPTH = 50;

function lexicalRanker(texts: readonly string[]): Ranker {
  const index = new Bm25Index(texts);
  return async (query, top, allowed) => index.search(query, top, allowed);
}

function hybridRanker(rankers: readonly Ranker[]): Ranker {
  return async (query, top, allowed) => {
    const rankings = await Promise.all(rankers.map((rank) => rank(query, Math.max(top, FUSION_DEPTH), allowed)));
    return fuseRanks(rankings, FUSION_CONSTANT).slice(0, top);
  };
}

function denseSettings(name: string, settings: RetrievalSettings): DenseSettings | undefined {
  const { mode, embedder, indexFolder = join(cacheFolder(), "indexes"), notify } = settings;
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

function createSearchBase<Entry extends { readonly id: string }>(
  name: string,
  load: () => Promise<readonly Entry[]>,
  settings: RetrievalSettings,
  fields: Fields<Entry>,
): KnowledgeBase<Entry> {
  const dense = denseSettings(name, settings);
  const entries = lazy(async (): Promise<readonly Entry[]> => {
    const loaded = await load();
    checkIds(name, loaded);
    return loaded;
  });
  const ranker = lazy(async (): Promise<Ranker> => {
    const all = await entries();
    if (!dense) return lexicalRanker(all.map(fields.lexical));
    const byCosine = denseRanker(name, all.map(fields.dense), dense);
    return settings.mode === "dense" ? byCosine : hybridRanker([lexicalRanker(all.map(fields.lexical)), byCosine]);
  });
  const identity = lazy(
    async (): Promise<JsonObject> => ({
      entries: digest(await entries()),
      mode: settings.mode,
      ranking: RANKING_VERSION,
      ...(dense && { embedder: await embeddingIdentity(dense.embedder) }),
    }),
  );

  return {
    name,
    identity,
    entries,
    async search(query, { top, exclude }): Promise<Entry[]> {
      const all = await entries();
      const wanted = Math.min(Math.floor(top), all.length);
      if (!(wanted > 0)) return [];
      const allowed: Filter = (position) => !exclude?.has((all[position] as Entry).id);
      const found = new Set(await (await ranker())(query, wanted, allowed));
      // Entries that don't match at all tie for last place.
      for (let position = 0; found.size < wanted && position < all.length; position++) {
        if (allowed(position)) found.add(position);
      }
      return [...found].map((position) => all[position] as Entry);
    },
  };
}

/**
 * A searchable base of the rules that `load` gives at first use. Dense search compares code with a rule's description.
 * Lexical search also reads its title and `looksLike`, which hold the words that code shares with it.
 */
export function createRuleBase(
  name: string,
  load: () => Promise<readonly Rule[]>,
  settings: RetrievalSettings,
): KnowledgeBase<Rule> {
  return createSearchBase(name, load, settings, {
    lexical: ({ title, description, looksLike = "" }) => `${title}\n${description}\n${looksLike}`,
    dense: ({ description }) => description,
  });
}

/** A searchable base of the pairs that `load` gives at first use. Code is compared with a pair's vulnerable half. */
export function createPairBase(
  name: string,
  load: () => Promise<readonly Pair[]>,
  settings: RetrievalSettings,
): KnowledgeBase<Pair> {
  const vulnerableHalf = ({ vulnerable }: Pair): string => vulnerable;
  return createSearchBase(name, load, settings, { lexical: vulnerableHalf, dense: vulnerableHalf });
}
