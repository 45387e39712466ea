import fc from "fast-check";
import { expect, test } from "vitest";
import { grammarFor } from "../../../src/models/embedded/grammar.js";
import { replyLimitsFor } from "../../../src/models/embedded/reply-limits.js";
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

test("only a tiny model's long string is ended: at a full stop, or later without one", () => {
  const lengthOf = (parameters: number, sentence: number): number => {
    const steering = new Steering(1000, replyLimitsFor(parameters));
    steering.push('"');
    let length = 0;
    while (length < 500 && !steering.closer()) steering.push(++length % sentence ? ` word${length}` : ".");
    expect(steering.notes.size).toBe(length < 500 ? 1 : 0);
    return length;
  };
  expect([lengthOf(360e6, 15), lengthOf(360e6, 1000), lengthOf(1.5e9, 15)]).toEqual([45, 80, 500]);
});

test("a tiny model's arrays are short, unless the schema sets their length", () => {
  const commas = (parameters: number, limit: object): string | undefined =>
    /\{0,(\d+)\}\)\?/.exec(
      grammarFor({ type: "array", items: { type: "integer" }, ...limit }, replyLimitsFor(parameters)).text,
    )?.[1];
  expect([commas(360e6, {}), commas(360e6, { maxItems: 9 }), commas(1.5e9, {})]).toEqual(["2", "8", "11"]);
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
