import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { findFunctions } from "../../../src/inputs/source/functions.js";
import { existingBaseline, readBaseline, writeBaseline } from "../../../src/scan/gate/baseline.js";
import { fingerprintOf } from "../../../src/scan/gate/fingerprint.js";
import { scanStatus } from "../../../src/scan/result.js";
import { folderWith } from "../../support/files.js";
import { judged, MIXED, scanned } from "../../support/scanned.js";

const fixture = new URL("./baseline-v1.txt", import.meta.url);

test("a fingerprint survives lines above, layout and comments, but no change of code or path", async () => {
  const of = async (text: string, path = "a.c"): Promise<string[]> =>
    (await findFunctions(text, path)).functions.map((fn) => fingerprintOf(path, fn));
  const text = 'int f(int a) { g("a b"); return a++ + a; }';
  const original = await of(text);
  expect(original).toHaveLength(1);
  expect(await of('int x;\n\nint f(int a)\n{ // Adds.\n  g( "a b" );\n  return a++ + a;\n}')).toEqual(original);
  expect(await of(text.replace("a b", "a  b"))).not.toEqual(original);
  expect(await of(text.replace("++ + ", " + ++"))).not.toEqual(original);
  expect(await of(text, "b.c")).not.toEqual(original);
});

test("version 1 is written byte for byte, in any order of results, and read back", async () => {
  for (const results of [MIXED.results, MIXED.results.toReversed()]) {
    const path = join(folderWith(), "new", "baseline.json");
    await writeBaseline(path, scanned([...results]));
    await expect(readFileSync(path, "utf8")).toMatchFileSnapshot(fixture.pathname);
    expect([...(await existingBaseline(path)).values()].map((entry) => entry.function)).toEqual([
      "bare",
      "fresh",
      "old",
    ]);
  }
});

test("only a verdict adds or removes an entry, and an incomplete scan says so", async () => {
  const path = join(folderWith(), "baseline.json");
  await writeBaseline(path, scanned(["fixed", "changed", "lost", "unseen"].map((name) => judged(name))));
  const notify = vi.fn();
  const results = [
    judged("fixed", { verdict: "benign" }),
    judged("changed", { fingerprint: "1".repeat(32) }),
    judged("lost", { verdict: "unknown", fingerprint: "2".repeat(32) }),
  ];
  await writeBaseline(path, scanned(results), notify);
  const expected = ["1".repeat(32), judged("lost").fingerprint, judged("unseen").fingerprint];
  expect([...(await existingBaseline(path)).keys()]).toEqual(expected);
  expect(notify.mock.calls.map(([{ message }]) => message).join()).toMatch(/1 added, 2 removed, 2 kept.*incomplete/);
});

test.each([
  ["", "it is empty"],
  ["{\n<<<<<<< HEAD", "Line 2 starts a merge conflict"],
  ["// ours\n{}", "Line 1 is a comment"],
  ["```json\n{}\n```", "Line 1 is a code fence"],
  ['{"version":2}', "newer vulmoot"],
  ['{"version":"1","findings":[]}', "version: expected number"],
  ['{"version":1,"findings":[{"path":"a","function":"f"}]}', "findings.0.fingerprint: is missing"],
])("%j is refused, and not overwritten", async (content, problem) => {
  expect(() => readBaseline(content, "b.json")).toThrow(new RegExp(`^b.json: .*${problem}`));
  const path = join(folderWith({ "b.json": content }), "b.json");
  await expect(writeBaseline(path, MIXED)).rejects.toThrow(problem);
  expect(readFileSync(path, "utf8")).toBe(content);
});

test("only a new finding fails, and a suppression doesn't excuse a missing verdict", () => {
  const suppression = { reason: "checked", line: 1 };
  const changes = [
    { inBaseline: false },
    { inBaseline: true },
    { suppression },
    { suppression, verdict: "unknown" as const },
  ];
  expect(changes.map((change) => scanStatus(scanned([judged("f", change)])))).toEqual([1, 0, 0, 3]);
});

test.each([{ diff: "main" }, { skipped: [{ path: "src/a.c", reason: "unreadable" }] }])(
  "with %j, an unseen overload keeps its entry",
  async (partial) => {
    const path = join(folderWith(), "baseline.json");
    await writeBaseline(path, scanned([judged("f")]));
    await writeBaseline(path, {
      ...scanned([judged("f", { verdict: "benign", fingerprint: "1".repeat(32) })]),
      ...partial,
    });
    expect([...(await existingBaseline(path)).keys()]).toEqual([judged("f").fingerprint]);
  },
);

const deadlock = { verdict: "benign", basis: "deadlock" } as const;

test.each([
  ["is contested", [judged("f", deadlock)]],
  ["has changed and is contested", [judged("f", { ...deadlock, fingerprint: "1".repeat(32) })]],
  ["is unknown beside a benign twin", [judged("f", { verdict: "unknown" }), judged("f", { verdict: "benign" })]],
])("a function that %s keeps its entry", async (_, results) => {
  const path = join(folderWith(), "baseline.json");
  await writeBaseline(path, scanned([judged("f")]));
  await writeBaseline(path, scanned(results));
  expect([...(await existingBaseline(path)).keys()]).toEqual([judged("f").fingerprint]);
});
