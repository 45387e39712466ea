import fc from "fast-check";
import { expect, test } from "vitest";
import { Bm25Index } from "../../knowledge-bases/bm25.js";
import { bestPositions, byScore, fuseRanks } from "../../knowledge-bases/ranking.js";
import { tokenizeCode } from "../../knowledge-bases/tokenize.js";

// Lengths 3, 2 and 4, so the mean is 3. "free" is in one document: ln(8/3). "buf" is in two: ln(1.6).
const documents = ["free buf free", "buf len", "lock wait wake unlock"];

test("scores match a worked example", () => {
  const [first, second, third] = new Bm25Index(documents).scores("free buf absent");
  expect(first).toBeCloseTo(1.818644, 5); // 0.980829 * 4.4 / 3.2 + 0.470004 * 2.2 / 2.2
  expect(second).toBeCloseTo(0.544215, 5); // 0.470004 * 2.2 / 1.9
  expect(third).toBe(0);
});

test("k1, b and the tokenizer are parameters, and a repeated query term counts each time", () => {
  const index = new Bm25Index(["A,B,A", "B,a", "c"], { k1: 2, b: 0, tokenize: (text) => text.split(",") });
  expect([...index.scores("A,A")]).toEqual([expect.closeTo(2.942488, 5), 0, 0]); // 2 * 0.980829 * 6 / 4
});

test("search gives only documents that share a term", () => {
  expect(new Bm25Index(documents).search("buf", 3, () => true)).toEqual([1, 0]);
  expect(new Bm25Index(["", "+"]).search("buf", 3, () => true)).toEqual([]);
});

test("identifiers give themselves and their parts", () => {
  expect(tokenizeCode("skb_put(p->dataLen, HTTPHeader, u32, INT32_MAX, __user); größe").join(" ")).toBe(
    "skb_put skb put p datalen data len httpheader http header u32 int32_max int32 max __user user größe",
  );
});

test("fusion adds reciprocal ranks", () => {
  const rankings = [
    [7, 8, 9],
    [5, 6, 9],
  ];
  expect(fuseRanks(rankings, 0)).toEqual([5, 7, 9, 6, 8]); // 1, 1, 2/3, 1/2, 1/2
  expect(fuseRanks(rankings, 60)).toEqual([9, 5, 7, 6, 8]); // 2/63, 1/61, 1/61, 1/62, 1/62
});

test("selecting the best equals sorting everything", () => {
  fc.assert(
    fc.property(fc.array(fc.integer({ min: -3, max: 3 })), fc.nat(12), (scores, top) => {
      const allowed = (position: number): boolean => position % 3 > 0;
      const sorted = byScore(scores.entries()).filter(allowed);
      expect(bestPositions(Float64Array.from(scores), top, allowed)).toEqual(sorted.slice(0, top));
    }),
  );
});
