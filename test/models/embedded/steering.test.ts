import fc from "fast-check";
import { expect, test } from "vitest";
import { grammarFor } from "../../../src/models/embedded/grammar.js";
import { Steering } from "../../../src/models/embedded/steering.js";

test("out of tokens, it closes a string inside one and an array outside, whatever the escapes", () => {
  fc.assert(
    fc.property(fc.string({ unit: fc.constantFrom('"', "\\", "]", "a", "\n") }), (text) => {
      const steering = new Steering(0);
      for (const character of `[${JSON.stringify(text).slice(0, -1)}`) steering.push(character);
      expect(steering.closer()).toBe('"');
      steering.push('"');
      expect(steering.closer()).toBe("]");
    }),
  );
});

test("a looping string is closed, and a long varied one is not", () => {
  const closerAfter = (period: number): string | undefined => {
    const steering = new Steering(1000);
    steering.push('"');
    for (let index = 0; index < 200; index++) steering.push(` word${index % period}`);
    return steering.closer();
  };
  expect([1, 7, 100, 190].map(closerAfter)).toEqual(['"', '"', '"', undefined]);
});

test("the reserve for closing covers the longest forced ending", () => {
  const properties = {
    a: { enum: ["no", "certainly"] },
    b: { type: "array", minItems: 2, items: { type: "integer" } },
  };
  const longest = '{"a": "certainly", "b": [-999999999, -999999999]}';
  expect(grammarFor({ type: "object", properties }).closingBytes).toBeGreaterThanOrEqual(longest.length);
});

test("a schema that can't be enforced is refused", () => {
  expect(() => grammarFor({ $ref: "#" })).toThrow(/can't enforce/);
});
