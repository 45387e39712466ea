import fc from "fast-check";
import { expect, test } from "vitest";
import { blankComments } from "../../../src/inputs/source/comments.js";

test.each([
  ["a /* b\nc */ d // e", "a     \n     d     "],
  ["// a\\\nb\nc", "    \\\n \nc"],
  ["/\\\n* a *\\\n/b", " \\\n     \\\n b"],
  ["c = '\"'; // a", "c = '\"';     "],
  ["n = 1'000; // a'", "n = 1'000;      "],
  ["#error don't\n// a", "#error don't\n    "],
  ["#define A 1 /* a */ + 2", "#define A 1         + 2"],
  ["a /*/ b", "a      "],
])("blanks %j", (code, blanked) => {
  expect(blankComments(code)).toBe(blanked);
});

test.each(['"http://a /* b */"', '"a\\" // b"', '"a\\\n// b"', 'u8R"x(")" // a\n/* b */)x"', "#include <a//b.h>"])(
  "leaves %j",
  (code) => {
    expect(blankComments(code)).toBe(code);
  },
);

test("changes nothing but to a space, and never a line break", () => {
  const unit = fc.constantFrom("/", "*", "\n", "\\", '"', "'", "a", "#", 'R"(', ')"');
  fc.assert(
    fc.property(fc.string({ unit, maxLength: 40 }), (code) => {
      const blanked = blankComments(code);
      expect(blanked).toHaveLength(code.length);
      expect([...code].every((was, at) => blanked[at] === was || (blanked[at] === " " && was !== "\n"))).toBe(true);
    }),
  );
});
