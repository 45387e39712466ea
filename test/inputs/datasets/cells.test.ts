import { expect, it } from "vitest";
import { indexLeaks } from "../../../src/eval/leak-guard.js";
import { truthOf } from "../../../src/inputs/datasets/cells.js";

it.each([["cve-2099-0001; CVE-2099-0002"], [["CVE-2099-0001", "CVE-2099-0002"]]])(
  "guards a function against each of the CVEs %j",
  (cve) => {
    const entries = [1, 2, 3].map((n) => ({ id: `e${n}`, cve: `CVE-2098-0001, CVE-2099-000${n}` }));
    expect(indexLeaks(entries)({ truth: truthOf({ cve }), fingerprints: [] })).toEqual(["e1", "e2"]);
  },
);

it.each([["None"], [[]], [null]])("finds no CVE in %j", (cve) => expect(truthOf({ cve }).cve).toBeUndefined());
