import fc from "fast-check";
import { expect, it } from "vitest";
import { areNearCopies, indexNearCopies } from "../../../src/inputs/source/near-copies.js";

it("finds by its index just what comparing with every piece of code finds", () => {
  const code = fc
    .array(fc.nat(5), { maxLength: 14 })
    .map((calls) => calls.map((n) => `f${n}(A${n}, B, ${n});`).join(""));
  let copies = 0;
  fc.assert(
    fc.property(fc.array(code), code, (codes, query) => {
      const expected = codes.flatMap((other, position) => (areNearCopies(query, other) ? [position] : []));
      copies += expected.length;
      expect(indexNearCopies(codes)(query).sort()).toEqual(expected.sort());
    }),
    { seed: 1 },
  );
  expect(copies).toBeGreaterThan(20);
});
