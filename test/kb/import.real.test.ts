import { readdirSync, readFileSync } from "node:fs";
import { expect, it } from "vitest";
import type { Pair } from "../../knowledge-bases/entries.js";
import { loadConfig } from "../../src/config/load.js";
import { Components } from "../../src/config/setup/components.js";
import { splitOptions } from "../../src/config/setup/options.js";
import { fingerprintOf, leaksOf } from "../../src/eval/leak-guard.js";
import { loadCatalogue } from "../../src/inputs/knowledge/catalogue.js";
import { importKnowledge } from "../../src/kb/import.js";
import { dataPath } from "../support/files.js";

const C = "sei-cert/content/4.sei-cert-c-coding-standard";

it.each([
  [`${C}/03.rules`, 122],
  [`${C}/08.recommendations`, 183],
  ["sei-cert/content/5.sei-cert-cpp-coding-standard", 83],
  ["pairvul/knowledge", 1657],
])("imports %s whole", async (path, size) => {
  expect(await importKnowledge([dataPath(path)])).toMatchObject({ read: size, size, leftOut: [] });
});

it("imports the older knowledge, SVEN's C and C++ pairs, and the CWE catalogue", async () => {
  expect(await importKnowledge([dataPath("pairvul/knowledge-2024-gpt35")])).toMatchObject({ read: 587 });
  expect(await importKnowledge([dataPath("sven")])).toMatchObject({ read: 423 });
  expect(await importKnowledge([dataPath("cwe")])).toMatchObject({ size: 969 + 420 });
  const catalogue = await loadCatalogue();
  expect(catalogue.get("CWE-416")?.parents).toEqual(["CWE-825"]);
  expect(catalogue.get("CWE-787")?.categories).toContain("CWE-1218");
  expect(catalogue.get("CWE-264")?.type).toBe("category");
});

type Row = Record<"cve_id" | "code_before_change" | "code_after_change", string>;

const rowsIn = (part: string): Row[] =>
  readdirSync(dataPath("pairvul", part)).flatMap((file) =>
    JSON.parse(readFileSync(dataPath("pairvul", part, file), "utf8")),
  );
const halvesOf = (row: Row): string[] => [row.code_before_change, row.code_after_change];
const squeezed = (code: string): string => code.replace(/\s/g, "");

it("gives no PairVul test function a training pair of its own CVE or code", async () => {
  expect(await importKnowledge([dataPath("pairvul/train")])).toMatchObject({ name: "train", read: 2317 });
  const { sources, supplied } = await splitOptions({ knowledge: { pairs: "train" }, retrieval: { mode: "lexical" } });
  const { pairs } = new Components(await loadConfig(sources), supplied, { notify: () => {} }).knowledge;
  // From the published files, so that a CVE which the import lost would still count.
  const filed = new Set(rowsIn("train").map((row) => row.cve_id + halvesOf(row).map(squeezed).join()));
  const leaks = (row: Row, { vulnerable, fixed }: Pair): boolean => {
    const halves = [vulnerable, fixed].map(squeezed);
    return filed.has(row.cve_id + halves.join()) || halvesOf(row).some((code) => halves.includes(squeezed(code)));
  };
  const counts = { functions: 0, guarded: 0, unguarded: 0 };
  for (const row of rowsIn("test")) {
    const known = { truth: { cve: row.cve_id }, fingerprints: halvesOf(row).map((code) => fingerprintOf(code)) };
    const exclude = new Set(await leaksOf(known, pairs));
    for (const code of halvesOf(row)) {
      counts.functions++;
      if ((await pairs.search(code, { top: 10, exclude })).some((pair) => leaks(row, pair))) counts.guarded++;
      if (exclude.size === 0) continue;
      if ((await pairs.search(code, { top: 10 })).some((pair) => leaks(row, pair))) counts.unguarded++;
    }
  }
  expect(counts).toMatchObject({ functions: 1172, guarded: 0 });
  expect(counts.unguarded).toBeGreaterThan(0);
});
