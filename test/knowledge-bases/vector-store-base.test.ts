import { Document } from "@langchain/core/documents";
import { expect, test } from "vitest";
import { fromVectorStore } from "../../knowledge-bases/vector-store-base.js";
import { idsOf } from "./word-embedder.js";

const documents = [..."aabcde"].map((pageContent) => new Document({ pageContent }));
const store = { similaritySearch: async (_query: string, k: number) => documents.slice(0, k) };
const base = fromVectorStore("mine", store, ({ pageContent }) => ({ id: pageContent }));

test.each([
  [2, "", "ab"],
  [1, "abc", "d"],
  [9, "b", "acde"],
  [1, "abcde", ""],
  [0, "", ""],
])("the top %i without '%s' is '%s'", async (top, exclude, expected) => {
  expect(idsOf(await base.search("query", { top, exclude: new Set(exclude) })).join("")).toBe(expected);
});
