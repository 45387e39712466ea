import { expect, test } from "vitest";
import { dataPath } from "../../support/files.js";
import { readAll } from "./support.js";

test.each([
  ["primevul/primevul_test_paired.jsonl", "primevul", 435, 407, 0],
  ["pairvul/test", "pairvul", 586, 586, 0],
  ["pairvul/train", "pairvul", 2317, 2317, 0],
  ["sven", "sven", 423, 423, 380],
])("%s", async (path, format, pairs, withCwe, otherLanguages) => {
  const { samples, leftOut } = await readAll(dataPath(path));
  expect(samples).toHaveLength(pairs);
  expect(new Set(samples.map(({ id }) => id)).size).toBe(pairs);
  const shapes = samples.map((sample) => `${sample.format} ${sample.functions.map(({ vulnerable }) => vulnerable)}`);
  expect(new Set(shapes)).toEqual(new Set([`${format} true,false`]));
  expect(samples.filter(({ truth }) => truth.cwe.length > 0)).toHaveLength(withCwe);
  expect(leftOut).toHaveLength(otherLanguages);
});

test.each([
  ["primevul/shuffled_386_rows.jsonl", /line 1: .* both benign.* shuffled.* can't be paired by position/],
  ["pairvul", /test data beside knowledge and training data.*pairvul.test\.$/],
  ["pairvul/knowledge", /Vul-RAG knowledge, not a dataset/],
  ["pairvul/knowledge-2024-gpt35", /Vul-RAG knowledge, not a dataset/],
  ["reposvul", /left out: 4 without lists of functions; 2 not C or C\+\+/],
])("refuses %s", async (path, message) => {
  await expect(readAll(dataPath(path))).rejects.toThrow(message);
});
