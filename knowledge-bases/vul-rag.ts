import { InputError } from "../core/errors.js";
import { digest } from "../core/json.js";
import { Bm25Index } from "./bm25.js";
import type { Lesson, Pair } from "./entries.js";
import type { KnowledgeBase, Searchable } from "./knowledge-base.js";
import { lazy } from "./lazy.js";
import { byScore, fuseRanks } from "./ranking.js";
import { loadLemmas, lowerCaseWords } from "./vul-rag-words.js";

/** A pair's lesson without its code, which no prompt shows. The paper calls it a knowledge item. */
export interface LessonItem extends Pick<Pair, "id" | "cwe"> {
  readonly lesson: Lesson;
}

export type LessonQuery = {
  readonly code: string;
  readonly purpose: string;
  readonly behaviour: string;
  /** Only the lessons of this weakness are searched, and only they count in the weight of a term. */
  readonly cwe?: string;
};

export type LessonSearch = {
  readonly k1: number;
  readonly b: number;
  readonly words: "lemmas" | "lower-case";
  /** How many entries each field's search gives. */
  readonly candidates: number;
  readonly onePerCve: boolean;
  readonly fusion: "reciprocal-ranks" | "rank-sum";
};

type Taught = Pair & { readonly lesson: Lesson };

const FIELDS = ["code", "purpose", "behaviour"] as const;
/** Part of the identity: raise it when the same entries and settings would be ranked otherwise. */
const RANKING_VERSION = 1;

/** Lowest sum of ranks first. Ranks are from 0, so a list's length puts an absent member just behind its last. */
function fuseRankSums(rankings: readonly (readonly number[])[]): number[] {
  const sumOf = (member: number): number =>
    rankings.reduce((sum, list) => sum + (list.includes(member) ? list.indexOf(member) : list.length), 0);
  return byScore([...new Set(rankings.flat())].map((member) => [member, -sumOf(member)]));
}

/** Lets a CVE's first pair, in the order of the fields, stand for all of its pairs in every list. */
function mergeCves(rankings: readonly (readonly number[])[], pairs: readonly Pair[]): number[][] {
  const firsts = new Map<string, number>();
  const standIn = (position: number): number => {
    const cve = pairs[position]?.cve?.toUpperCase();
    if (cve === undefined) return position;
    if (!firsts.has(cve)) firsts.set(cve, position);
    return firsts.get(cve) as number;
  };
  return rankings.map((list) => [...new Set(list.map(standIn))]);
}

/** The pairs that have a lesson. A base without any is of no use to Vul-RAG, and is refused. */
export async function taughtPairs(base: KnowledgeBase<Pair>, place = "knowledge.pairs"): Promise<Taught[]> {
  if (!base.entries) throw new InputError(`${place}: Vul-RAG needs a pair base that can list its entries.`);
  const taught = (await base.entries()).filter((pair): pair is Taught => pair.lesson !== undefined);
  if (taught.length > 0) return taught;
  throw new InputError(
    `${place}: no pair has a lesson, which Vul-RAG needs. Write them with "vulmoot kb distill", or get PairVul's with "vulmoot kb fetch".`,
  );
}

/** Vul-RAG's search of a pair base. It keeps that base's name and entries, so the same exclusions apply to it. */
export function createLessonBase(
  base: KnowledgeBase<Pair>,
  settings: LessonSearch,
): Searchable<LessonItem, LessonQuery> {
  const { k1, b, words, candidates, onePerCve, fusion } = settings;
  const taught = lazy(() => taughtPairs(base));
  const shelves = new Map<string | undefined, Promise<{ pairs: Taught[]; indexes: Bm25Index[] }>>();

  async function shelve(cwe: string | undefined): Promise<{ pairs: Taught[]; indexes: Bm25Index[] }> {
    const pairs = (await taught()).filter((pair) => cwe === undefined || pair.cwe.includes(cwe));
    const tokenize = words === "lemmas" ? await loadLemmas() : lowerCaseWords;
    const texts = FIELDS.map((field) => pairs.map((pair) => (field === "code" ? pair.vulnerable : pair.lesson[field])));
    return { pairs, indexes: texts.map((documents) => new Bm25Index(documents, { k1, b, tokenize })) };
  }

  return {
    name: base.name,
    entries: base.entries?.bind(base),
    builtInIds: base.builtInIds?.bind(base),
    identity: lazy(async () => ({ entries: digest(await taught()), ranking: RANKING_VERSION, ...settings })),
    async search(query, { top, exclude }): Promise<LessonItem[]> {
      const shelf = shelves.get(query.cwe) ?? shelve(query.cwe);
      shelves.set(query.cwe, shelf);
      const { pairs, indexes } = await shelf;
      const allowed = (position: number): boolean => !exclude?.has((pairs[position] as Taught).id);
      const found = FIELDS.map((field, n) => (indexes[n] as Bm25Index).search(query[field], candidates, allowed));
      // When nothing shares a word with the query, all tie.
      const lists = found.flat().length > 0 ? found : [[...pairs.keys()].filter(allowed).slice(0, candidates)];
      const rankings = onePerCve ? mergeCves(lists, pairs) : lists;
      const fused = fusion === "rank-sum" ? fuseRankSums(rankings) : fuseRanks(rankings, 0);
      return fused.slice(0, top).map((position) => {
        const { id, cwe, lesson } = pairs[position] as Taught;
        return { id, cwe, lesson };
      });
    },
  };
}
