import { parse } from "csv-parse/sync";
import fc from "fast-check";
import { expect, it } from "vitest";
import type { Document } from "../../../src/io/tables/document.js";
import { escapeMarkdown } from "../../../src/io/tables/markdown.js";
import { render } from "../../../src/io/tables/render.js";

function documentWith(text: string): Document {
  const rows = [[text, 1200, { value: -0.05, low: -0.1, high: 0.025, signed: true }, { value: null }]];
  return [{ title: "T", columns: ["Run", "Calls", "Gain", "F1"], rows, notes: [text] }];
}

it("aligns text, and shows control characters rather than sending them", () => {
  expect(render(documentWith("a\x1b[2J"), "text").split("\n")).toEqual([
    "T",
    "Run         Calls                    Gain   F1",
    "a\\u001b[2J  1,200  -5.00% [-10.00, +2.50]  n/a",
    "a\\u001b[2J",
    "",
  ]);
});

it("writes CSV with numbers as numbers and formulas as text", () => {
  expect(parse(render(documentWith("=1+1"), "csv"))).toEqual([
    ["table", "row", "column", "value", "low", "high"],
    ["T", "'=1+1", "Calls", "1200", "", ""],
    ["T", "'=1+1", "Gain", "-0.05", "-0.1", "0.025"],
    ["T", "'=1+1", "F1", "", "", ""],
    ["T", "", "note", "'=1+1", "", ""],
  ]);
});

it.each([
  ["a|b\n# c", "a\\|b \\# c"],
  ["<b>[x](y) `z`", "&lt;b&gt;\\[x\\](y) \\`z\\`"],
  ["1. item", "1\\. item"],
  ["- https://example.com @name", "\\- https\\://example.com @&#8203;name"],
])("keeps %j as text in Markdown", (text, escaped) => {
  expect(escapeMarkdown(text)).toBe(escaped);
});

it("escapes LaTeX, and sets minus signs", () => {
  expect(render(documentWith("[a_b] & \\c{1}"), "latex")).toContain(
    "{[}a\\_b] \\& \\textbackslash{}c\\{1\\} & 1,200 & $-$5.00\\% [$-$10.00, +2.50] & n/a \\\\",
  );
});

it("keeps each format's shape whatever the text", () => {
  const marks = fc.string({ unit: fc.constantFrom(...'|&\\\n\r\t ,;"=+-@%{}a') });
  const unescaped = (text: string, mark: string): number => text.replace(/\\./g, "").split(mark).length;
  fc.assert(
    fc.property(marks, (text) => {
      const [clean, given] = [documentWith("a"), documentWith(text)];
      expect(unescaped(render(given, "markdown"), "|")).toBe(unescaped(render(clean, "markdown"), "|"));
      for (const mark of "&%\n")
        expect(unescaped(render(given, "latex"), mark)).toBe(unescaped(render(clean, "latex"), mark));
      const records = parse(render(given, "csv"));
      expect(records).toHaveLength(5);
      expect(records[1]?.[1]).not.toMatch(/^\s*[=+\-@]/);
    }),
    { seed: 1 },
  );
});
