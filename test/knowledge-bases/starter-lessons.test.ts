import { expect, test } from "vitest";
import { loadStarterPairs } from "../../knowledge-bases/starter.js";

const pairs = await loadStarterPairs();

// C's keywords are not a function's own, and no sentence does without the prepositions that a few use as names.
const COMMON = new Set("if else for while do return continue case default sizeof unsigned long in to from".split(" "));

const wordsOf = (text: string): string[] => text.match(/\b[A-Za-z_]\w*/g) ?? [];

function identifiersOf(code: string): Set<string> {
  const withoutLiterals = code.replace(/"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'/g, " ");
  return new Set(wordsOf(withoutLiterals).filter((word) => !COMMON.has(word)));
}

test("each of the 50 starter pairs has a lesson of its own, and is marked as model-written", () => {
  expect(pairs.filter(({ lesson, source }) => lesson && source === "model-written")).toHaveLength(50);
  expect(new Set(pairs.map(({ lesson }) => lesson?.cause.abstract)).size).toBe(50);
});

test.each(pairs)("the cause and fix of $id name none of its identifiers", ({ vulnerable, fixed, lesson }) => {
  const own = identifiersOf(`${vulnerable}\n${fixed}`);
  const words = wordsOf([...Object.values(lesson?.cause ?? {}), lesson?.fix].join(" "));
  expect(own.size).toBeGreaterThan(0);
  expect(words.filter((word) => own.has(word))).toEqual([]);
});
