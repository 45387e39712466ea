import { expect, test } from "vitest";
import { PAPER, RELEASED, type Variant } from "../../agents/vul-rag/detect.js";
import { Bm25Index } from "../../knowledge-bases/bm25.js";
import type { Pair } from "../../knowledge-bases/entries.js";
import { createPairBase } from "../../knowledge-bases/pair-base.js";
import { createLessonBase } from "../../knowledge-bases/vul-rag.js";
import { loadLemmas, lowerCaseWords } from "../../knowledge-bases/vul-rag-words.js";

const RANKINGS = { code: "abc", purpose: "acb", behaviour: "bcde" };

/** Pairs that a search for "hit" ranks as in RANKINGS: texts of one length, with fewer hits further down. */
function pairs(more: Record<string, Partial<Pair>> = {}): Pair[] {
  return [..."abcde"].map((id) => {
    const [vulnerable = "", purpose = "", behaviour = ""] = Object.values(RANKINGS).map((order) => {
      const hits = order.includes(id) ? 5 - order.indexOf(id) : 0;
      return "hit ".repeat(hits) + "pad ".repeat(5 - hits);
    });
    const lesson = { purpose, behaviour, cause: { trigger: "t", abstract: "a", detail: "d" }, fix: "f" };
    return { id, cwe: ["CWE-416"], vulnerable, fixed: "fixed", lesson, ...more[id] };
  });
}

async function ranked({ search }: Variant, entries: Pair[], exclude = "", cwe?: string): Promise<string> {
  const base = createLessonBase(
    createPairBase("pairs", async () => entries, { mode: "lexical" }),
    search,
  );
  const query = { code: "hit", purpose: "hit", behaviour: "hit", ...(cwe && { cwe }) };
  return (await base.search(query, { top: 10, exclude: new Set(exclude) })).map(({ id }) => id).join("");
}

// The mean length is 3. "free" weighs ln(1 + 1.5/2.5) = 0.470004, and "lock" ln(1 + 2.5/1.5) = 0.980829.
test.each([
  ["the paper's", PAPER, [0.470004 * (4.4 / 2.9), 0.470004 * (2.2 / 2.5) + 0.980829 * (6.6 / 4.5), 0]],
  ["the released", RELEASED, [0.470004 * (5 / 3.125), 0.470004 * (2.5 / 2.875) + 0.980829 * (7.5 / 4.875), 0]],
])("BM25 with %s settings gives the worked scores", (_, { search: { k1, b } }, worked) => {
  const documents = ["free free", "free lock lock lock", "copy copy copy"];
  const scores = new Bm25Index(documents, { k1, b, tokenize: lowerCaseWords }).scores("Free lock");
  expect([...scores]).toEqual(worked.map((score) => expect.closeTo(score, 4)));
});

test("the paper's fusion adds 1/rank", async () => {
  // a 1 + 1; b 1/2 + 1/3 + 1; c 1/3 + 1/2 + 1/2; d 1/3; e 1/4
  expect(await ranked(PAPER, pairs())).toBe("abcde");
});

test("the released fusion adds ranks, with a list's length for the absent", async () => {
  // b 1 + 2 + 0; a 0 + 0 + 4; c 2 + 1 + 1; d 3 + 3 + 2; e 3 + 3 + 3
  expect(await ranked(RELEASED, pairs())).toBe("bacde");
});

test("only the released search keeps one item for a CVE", async () => {
  const twins = pairs({ a: { cve: "CVE-2020-1" }, b: { cve: "CVE-2020-1" } });
  expect([await ranked(RELEASED, twins), await ranked(PAPER, twins)]).toEqual(["acde", "abcde"]);
});

test("excluded pairs, other weaknesses and pairs without a lesson take no rank", async () => {
  expect(await ranked(PAPER, pairs({ c: { lesson: undefined } }), "a")).toBe("bde");
  expect(await ranked(RELEASED, pairs({ d: { cwe: ["CWE-20"] } }), "", "CWE-20")).toBe("d");
});

test("the paper's words are lemmas without stop words", async () => {
  const words = (await loadLemmas())("The buffers were Copied by skb_put in a constructor");
  expect(words).toEqual(["buffer", "copy", "skb_put", "constructor"]);
});
