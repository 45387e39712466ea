import fc from "fast-check";
import { expect, it } from "vitest";
import { jsonObjectsIn } from "../../../agents/reading/json-objects.js";

it.each([
  ['One {"a": {"b": "}"}} and\n```json\n{"c": 2}\n```', [{ a: { b: "}" } }, { c: 2 }]],
  ['[{"a": 1}, {"a": 2}]', [{ a: 1 }, { a: 2 }]],
  ["{a: 'b', c: True, // it's so\n d: [1,],}", [{ a: "b", c: true, d: [1] }]],
  ["{“a”: “b”}", [{ a: "b" }]],
  ['{"a": "ends in \'\\0\', says "hi" twice"}', [{ a: "ends in '\\0', says \"hi\" twice" }]],
  ['void f() { if (x) { g("{"); {"a": 1}', [{ a: 1 }]],
  ['{"a": 1} {"b": {"c": 2}', [{ a: 1 }]],
  ["int a[] = {1, 2};", []],
])("finds the objects of %j", (text, expected) => expect(jsonObjectsIn(text)).toEqual(expected));

const objects = fc.dictionary(fc.string(), fc.jsonValue(), { minKeys: 1 });

it("reads any valid object as JSON.parse does", () => {
  fc.assert(
    fc.property(objects, fc.constantFrom(0, 2), (object, indent) => {
      const json = JSON.stringify(object, null, indent);
      expect(jsonObjectsIn(`So: ${json} it is.`)).toEqual([JSON.parse(json)]);
    }),
    { numRuns: 1000 },
  );
});

it("never completes an object that breaks off", () => {
  fc.assert(
    fc.property(objects, fc.nat(), (object, cut) => {
      const json = JSON.stringify({ first: 1, object });
      expect(jsonObjectsIn(json.slice(0, cut % json.length))).toEqual([]);
    }),
  );
});
