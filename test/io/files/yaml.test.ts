import fc from "fast-check";
import { expect, test } from "vitest";
import { parse, stringify } from "yaml";
import { parseYaml } from "../../../src/io/files/structured.js";

test("reads what the library reads, with a value that stands in several places", () => {
  const property = fc.property(fc.jsonValue({ maxDepth: 4 }), (value) => {
    const text = stringify({ first: value, again: [value, { value }] });
    expect(parseYaml(text, "f")).toEqual(parse(text));
  });
  fc.assert(property, { seed: 1 });
});

test("an anchor serves any number of entries, and merges", () => {
  const entries = parseYaml(`- &all { licence: MIT, id: 0 }\n${"- { <<: *all, id: 1 }\n".repeat(500)}`, "f");
  expect(entries).toEqual([{ licence: "MIT", id: 0 }, ...Array(500).fill({ licence: "MIT", id: 1 })]);
});

test("nesting is allowed up to its limit", () => {
  const nested = (depth: number): string => `${"[".repeat(depth)}1${"]".repeat(depth)}`;
  expect(parseYaml(nested(100), "f")).toEqual(JSON.parse(nested(100)));
  expect(() => parseYaml(nested(101), "f")).toThrow("f: it is nested deeper than the limit of 100.");
});

test.each([
  ["a: &a [*a]", "the alias *a stands inside itself at line 1, column 8"],
  ["a: 1\nb: *c", "the alias *c has no anchor before it at line 2, column 4"],
  ["a:\n  b: 1\n  b: 2", "keys must be unique at line 3, column 3"],
  ["a: 1\n---\nb: 2", "more than one document"],
  ["a: 1\n]\nb: 2", "at line 2"],
  ["]\nb: 2", "at line 1"],
  ["\n".repeat(2_000_001), "the limit of 2 million YAML tokens"],
])("names the fault of text %#", (text, message) => {
  expect(() => parseYaml(text, "f")).toThrow(message);
});
