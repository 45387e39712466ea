import { expect, it, vi } from "vitest";
import { fingerprintOf, indexLeaks, leaksOf } from "../../src/eval/leak-guard.js";

const hash = "0a1b2c3d4e5f60718293a4b5c6d7e8f901234567";
const [before, after] = ["int f(int i) { return t[i]; }", "int f(int i) { return t[i & 7]; }"];
const known = {
  truth: { cve: "CVE-2020-1234", commit: hash },
  fingerprints: [before, after].map((code) => fingerprintOf(code)),
};
const leaks = (fields: object, of: Parameters<typeof leaksOf>[0] = known): boolean =>
  indexLeaks([{ id: "entry", ...fields }])(of).length > 0;

it.each([
  { cve: " cve-2020-1234 " },
  { cve: "CVE-2019-0001, CVE-2020-1234" },
  { cve: ["CVE-2020-1234"] },
  { id: "CVE-2020-1234" },
  { description: "The flaw behind CVE-2020-1234." },
  { commit: hash.toUpperCase() },
  { commit: hash.slice(0, 7) },
  { commit: `https://example.org/o/r/commit/${hash}#diff-1` },
  { commit: `example.org/o/r/commit/${hash.slice(0, 12)}.patch` },
  { commit: `https://example.org/r.git/commit/?id=${hash}` },
  { commit: `https://example.org/?p=r.git;a=commit;h=${hash};hp=1` },
  { vulnerable: "int f(int i)\r\n{\r\n\t/* look up */ return t[ i ]; // done\r\n}\r\n" },
  { vulnerable: after },
  { fixed: before },
])("excludes %j", (fields) => expect(leaks(fields)).toBe(true));

it.each([
  { cve: "CVE-2020-12345" },
  { commit: `${hash.slice(0, 10)}ffff` },
  { commit: hash.slice(0, 4) },
  { vulnerable: before.replace("t[i]", "u[i]") },
  { title: "A rule, which has none of the fields" },
])("keeps %j", (fields) => expect(leaks(fields)).toBe(false));

it("takes no placeholder for a CVE or a commit", () => {
  const truth = { cve: "None", commit: "unknown" };
  expect(leaks(truth, { truth, fingerprints: [] })).toBe(false);
});

it("matches a dataset's abbreviated hash with an entry's whole one", () => {
  expect(leaks({ commit: hash }, { truth: { commit: hash.slice(0, 8) }, fingerprints: [] })).toBe(true);
});

it("doesn't take a string's slashes for a comment", () => {
  expect(fingerprintOf('f("http://a");')).not.toBe(fingerprintOf('f("http://b");'));
});

it("indexes a base once, and says when it can't", async () => {
  const entries = vi.fn(async () => [{ id: "b", cve: known.truth.cve, fixed: after }, { id: "c" }]);
  const base = { name: "listed", entries };
  expect(await Promise.all([leaksOf(known, base), leaksOf(known, base)])).toEqual([["b"], ["b"]]);
  expect(entries).toHaveBeenCalledOnce();
  expect(await leaksOf(known, { name: "store" })).toBeUndefined();
});
