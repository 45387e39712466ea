import fc from "fast-check";
import { expect, test } from "vitest";
import { notRun } from "../../../src/run/log/run.js";
import { type AlertResult, type AlertStatus, alertStatuses } from "../../../src/scan/triage/result.js";
import { triagedSarif } from "../../../src/scan/triage/write-sarif.js";
import { alert, logOf, withoutAdditions } from "./support.js";

const judged = (index: number, status: AlertStatus): AlertResult => ({
  ...{ ...notRun("Why."), verdict: "benign", basis: "consensus", lines: [6] },
  ...{ index, status, tool: "lint", rule: "rule", level: "note", message: "", path: "a.c" },
});
const written = (logs: unknown[], alerts: AlertResult[]) =>
  JSON.parse(
    triagedSarif(
      logs.map((log) => ({ path: "in", text: JSON.stringify(log) })),
      alerts,
    ),
  );

test("with our additions taken away, the output equals the input, in its order", () => {
  const text = fc.oneof(fc.string({ unit: "binary" }), fc.constantFrom('"1.0"', "\\", "##[error]", "\u202e", "$1"));
  const bag = fc.dictionary(
    fc.constantFrom("x", "__proto__", "7", "tags"),
    fc.oneof(text, fc.jsonValue({ maxDepth: 2 })),
  );
  const result = fc.record(
    {
      properties: fc.option(bag),
      message: fc.record({ text }),
      suppressions: fc.option(fc.array(fc.constant({ kind: "inSource" }), { maxLength: 2 })),
      extra: bag,
    },
    { requiredKeys: ["message"] },
  );
  const run = fc.record(
    { results: fc.array(result, { maxLength: 4 }), tool: fc.constant({ driver: { name: "lint" } }), properties: bag },
    { requiredKeys: ["tool"] },
  );
  const log = fc.record({ runs: fc.array(run, { maxLength: 3 }), version: fc.constant("2.1.0"), properties: bag });
  fc.assert(
    fc.property(log, fc.infiniteStream(fc.constantFrom(...alertStatuses)), (made, statuses) => {
      const input = JSON.parse(JSON.stringify(made));
      const alerts = made.runs.flatMap(({ results = [] }) => results).map((_, at) => judged(at, statuses.next().value));
      const output = written([input], alerts);
      const results = output.runs.flatMap(({ results = [] }) => results);
      for (const { index, status } of alerts) {
        expect(results[index].properties.vulmoot.explanation).toBe("Why.");
        expect(results[index].suppressions?.at(-1)?.kind === "external").toBe(status === "dismissed");
      }
      expect(JSON.stringify(withoutAdditions(output, input))).toBe(JSON.stringify(input));
    }),
  );
});

test("numbers come back digit for digit", () => {
  const text = '{"version": "2.1.0", "runs": [], "properties": {"n": [18446744073709551615, 1.0, 1e999, -0, "1.0"]}}';
  expect(triagedSarif([{ path: "in", text }], []).replace(/\s/g, "")).toBe(text.replace(/\s/g, ""));
});

test("several files become one log", () => {
  const [one, two] = [logOf([alert("one")]), logOf([alert("two")])];
  const output = written(
    [
      { ...one, properties: { a: 1 } },
      { ...two, $schema: "s", properties: { a: 2, b: 2 } },
    ],
    [judged(1, "dismissed")],
  );
  expect(output).toMatchObject({ $schema: "s", properties: { a: 1, b: 2 }, runs: [one.runs[0], two.runs[0]] });
  expect(output.runs[0]).toEqual(one.runs[0]);
  expect(output.runs[1].results[0].suppressions).toHaveLength(1);
});

test("a second triage takes back the first one's suppression, and no other", () => {
  const first = written(
    [logOf([alert("x", undefined, { suppressions: [{ kind: "inSource" }] })])],
    [judged(0, "dismissed")],
  );
  expect(written([first], [judged(0, "dismissed")])).toEqual(first);
  expect(written([first], [judged(0, "open")]).runs[0].results[0].suppressions).toEqual([{ kind: "inSource" }]);
});
