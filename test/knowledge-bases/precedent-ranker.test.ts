import fc from "fast-check";
import { expect, test } from "vitest";
import type { Pair } from "../../knowledge-bases/entries.js";
import { changedLines, precedentRanker } from "../../knowledge-bases/precedent-ranker.js";
import { loadStarterPairs } from "../../knowledge-bases/starter.js";

function pair(vulnerable: string, cwe?: string, fixed = vulnerable): Pair {
  return { id: "unused", cwe: cwe ? [cwe] : [], vulnerable, fixed };
}

function rank(pairs: readonly Pair[], query: string, excluded: readonly number[] = []): Promise<number[]> {
  return precedentRanker(pairs)(query, pairs.length, (position) => !excluded.includes(position));
}

test("changed lines are those added or removed, whatever the indentation and line ends", () => {
  const vulnerable = "lock(a);\r\nuse(a);\r\nold(a);\r\nunlock(a);";
  const fixed = "lock(a);\nif (a) {\n  use(a);\n  unlock(a);\n}\nunlock(a);\n";
  expect(changedLines({ vulnerable, fixed })).toEqual(["old(a);", "unlock(a);", "if (a) {"]);
});

test("of two fixes to one function, the one that touched what the query holds comes first", async () => {
  const pairs = [pair("alpha;\nbeta;", undefined, "beta;"), pair("alpha;\nbeta;", undefined, "alpha;")];
  expect(await rank(pairs, "alpha")).toEqual([0, 1]);
  expect(await rank(pairs, "beta")).toEqual([1, 0]);
});

test("code that does the same under other names matches, and unrelated code doesn't", async () => {
  expect(await rank([pair("mutex_lock(m);", "CWE-362"), pair("kfree(p);", "CWE-416")], "g_free(node);")).toEqual([1]);
});

test("a repeated name doesn't drown out the rest of the query", async () => {
  expect(await rank([pair("dev x y"), pair("one two three")], "dev dev dev dev dev one two three")).toEqual([1, 0]);
});

const tied = [pair("alpha beta", "CWE-20"), pair("alpha beta", "CWE-416"), pair("other", "CWE-20")];

test("of equal matches, the one whose CWE matches better as a whole comes first", async () => {
  expect(await rank([...tied, pair("alpha gamma", "CWE-416")], "alpha beta")).toEqual([1, 0, 3]);
});

test("the CWE of an excluded pair has no effect", async () => {
  const code = fc.array(fc.constantFrom("a", "b", "free(c);", "d[e]"), { minLength: 1 }).map((all) => all.join(" "));
  const pairs = fc.array(fc.tuple(code, fc.constantFrom("CWE-20", "CWE-416", undefined)), { minLength: 2 });
  await fc.assert(
    fc.asyncProperty(pairs, code, async (drawn, query) => {
      const others = drawn.map(([text, cwe]) => pair(text, cwe));
      const found = await rank([pair(query, "CWE-20"), ...others], query, [0]);
      expect(found).not.toContain(0);
      expect(await rank([pair(query, "CWE-416"), ...others], query, [0])).toEqual(found);
    }),
  );
});

test("nothing is found when everything is excluded", async () => {
  expect(await rank(tied, "alpha", [0, 1, 2])).toEqual([]);
});

test("in a small base, each half of a pair finds that pair", async () => {
  const pairs = await loadStarterPairs();
  const ranker = precedentRanker(pairs);
  for (const [position, { vulnerable, fixed }] of pairs.entries()) {
    for (const code of [vulnerable, fixed]) expect(await ranker(code, 1, () => true)).toEqual([position]);
  }
});
