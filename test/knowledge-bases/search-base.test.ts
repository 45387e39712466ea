import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { CallError, InputError } from "../../core/errors.js";
import { splitText } from "../../knowledge-bases/embed-whole.js";
import type { Embedder } from "../../knowledge-bases/knowledge-base.js";
import { createPairBase } from "../../knowledge-bases/pair-base.js";
import { createRuleBase } from "../../knowledge-bases/rule-base.js";
import type { RetrievalSettings } from "../../knowledge-bases/search-base.js";
import { idsOf, pairsOf, wordEmbedder } from "./word-embedder.js";

const modes = ["lexical", "dense", "hybrid"] as const;

function baseOf(texts: string[], mode: RetrievalSettings["mode"], embedder: Embedder = wordEmbedder()) {
  return createPairBase("mine", async () => pairsOf(texts), { mode, embedder });
}

test.each(modes)("%s finds the nearest vulnerable half, and breaks ties by order", async (mode) => {
  const base = baseOf(["lock wait", "free node", "copy len", "free node"], mode);
  expect(idsOf(await base.search("free node next", { top: 2 }))).toEqual(["p1", "p3"]);
  expect(idsOf(await base.search(" ", { top: 2 }))).toEqual(["p0", "p1"]);
});

test.each(modes)("%s leaves out exclusions and still fills the top", async (mode) => {
  const text = fc.array(fc.constantFrom("a", "b", "c", "d", "e"), { minLength: 1 }).map((words) => words.join(" "));
  await fc.assert(
    fc.asyncProperty(fc.array(text), text, fc.nat(12), fc.array(fc.nat(9)), async (texts, query, top, left) => {
      const base = baseOf(texts, mode);
      const exclude = new Set(left.map((index) => `p${index}`));
      const rest = idsOf(await base.search(query, { top: Infinity })).filter((id) => !exclude.has(id));
      const found = idsOf(await base.search(query, { top, exclude }));
      expect(new Set(found).size).toBe(Math.min(top, texts.filter((_, i) => !left.includes(i)).length));
      expect(rest).toEqual(expect.arrayContaining(found));
      // Fusion works on ranks, which an exclusion shifts.
      if (mode !== "hybrid") expect(found).toEqual(rest.slice(0, top));
    }),
    { numRuns: 40 },
  );
});

test("hybrid puts first what both searches rank well", async () => {
  const vectors: Record<string, number[]> = { "x y": [1, 0], "x y y": [-1, 0], x: [1, 1], z: [1, 0], w: [0, 1] };
  const embed: Embedder["embed"] = async (texts) => texts.map((text) => Float32Array.from(vectors[text] ?? []));
  const firsts = modes.map(async (mode) => {
    const base = baseOf(["x y y", "x", "z", "w"], mode, { ...wordEmbedder("table"), embed });
    return idsOf(await base.search("x y", { top: 1 }));
  });
  expect(await Promise.all(firsts)).toEqual([["p0"], ["p2"], ["p1"]]);
});

test("rules are embedded by description, and matched lexically by what they look like too", async () => {
  const rules = [
    { id: "A", title: "One", cwe: [], description: "leak" },
    { id: "B", title: "Two", cwe: [], description: "overflow", looksLike: "strcpy" },
  ];
  const embedder = wordEmbedder();
  await createRuleBase("r", async () => rules, { mode: "dense", embedder }).search("x", { top: 1 });
  expect(embedder.seen).toEqual({ document: ["leak", "overflow"], query: ["x"] });
  const lexical = createRuleBase("r", async () => rules, { mode: "lexical" });
  expect(idsOf(await lexical.search("strcpy(a, b)", { top: 1 }))).toEqual(["B"]);
});

test("nothing is loaded until it is needed, and then once", async () => {
  const load = vi.fn(async () => pairsOf(["once"]));
  const embedder = wordEmbedder();
  const base = createPairBase("mine", load, { mode: "hybrid", embedder });
  expect(load).not.toHaveBeenCalled();
  await base.identity();
  expect(embedder.seen.document).toEqual([]);
  await Promise.all([base.search("a", { top: 1 }), base.search("b", { top: 1 })]);
  expect(load).toHaveBeenCalledOnce();
  expect(embedder.seen.document).toEqual(["once"]);
});

test("identity follows the entries, the mode and an embedder that is in use", async () => {
  const bases = [baseOf(["b"], "dense"), baseOf(["a"], "dense", wordEmbedder("other"))];
  const identities = await Promise.all([...bases, ...modes.map((m) => baseOf(["a"], m))].map((b) => b.identity()));
  expect(new Set(identities.map((identity) => JSON.stringify(identity))).size).toBe(5);
  expect(await baseOf(["a"], "lexical", wordEmbedder("other")).identity()).toEqual(identities[2]);
});

test("a repeated id and a missing embedder are input errors", async () => {
  const load = async () => [...pairsOf(["a"]), ...pairsOf(["b"])];
  await expect(createPairBase("mine", load, { mode: "lexical" }).search("a", { top: 1 })).rejects.toEqual(
    new InputError('Knowledge base mine: two entries have the id "p0".'),
  );
  expect(() => createPairBase("mine", load, { mode: "hybrid" })).toThrow(/hybrid retrieval needs an embedding model/);
});

test("a failed embedder fails the search, and the next search goes on where it stopped", async () => {
  const inner = wordEmbedder();
  let calls = 0;
  const embed: Embedder["embed"] = (texts, purpose) =>
    ++calls === 2 ? Promise.reject(new CallError("failed", "down")) : inner.embed(texts, purpose);
  const texts = Array.from({ length: 70 }, (_, i) => `word${i}`);
  const base = baseOf(texts, "hybrid", { ...inner, embed });
  await expect(base.search("word69", { top: 1 })).rejects.toThrow("down");
  expect(idsOf(await base.search("word69", { top: 1 }))).toEqual(["p69"]);
  expect(inner.seen.document).toEqual(texts);
});

test.each([
  [[[1, 0]], /1 vectors for 2 texts/],
  [[[1, 0], [1]], /1 dimensions, not 2/],
  [[[1], [Number.NaN]], /non-number/],
])("bad vectors %j are refused", async (vectors, message) => {
  const embed = async () => vectors.map((vector) => Float32Array.from(vector));
  await expect(baseOf(["a", "b"], "dense", { ...wordEmbedder("bad"), embed }).search("a", { top: 1 })).rejects.toThrow(
    message,
  );
});

test("the end of a long entry and of a long query counts", async () => {
  const embedder = wordEmbedder("short", 20);
  const start = "same start of text\n";
  const base = baseOf([`${start}lock wait wake`, `${start}free node twice`], "dense", embedder);
  expect(idsOf(await base.search(`${start}free node twice`, { top: 1 }))).toEqual(["p1"]);
  expect(embedder.seen.query).toEqual([start, "free node twice"]);
});

test("pieces fit the limit, lose nothing and split no character", () => {
  const text = fc.string({ unit: fc.constantFrom("a", "\n", "😀"), size: "medium" });
  fc.assert(
    fc.property(text, fc.integer({ min: 2, max: 12 }), (whole, limit) => {
      const pieces = splitText(whole, limit);
      expect(pieces.join("")).toBe(whole);
      expect(pieces.filter((piece) => piece.length > limit || /\p{Cs}/u.test(piece))).toEqual([]);
    }),
  );
});
