import { expect, test } from "vitest";
import { sarifOf } from "../../../src/scan/findings/sarif.js";
import { sarifErrors } from "../../support/sarif-schema.js";
import { judged, MIXED, scanned } from "../../support/scanned.js";

test.each([
  ["every standing", MIXED],
  ["nothing", scanned([])],
  ["odd paths", scanned(["-", "/tmp/a b.c", "a\\b\n.c", "\ud800.c", "日本.c"].map((path) => judged("f", { path })))],
  ["odd CWEs", scanned(["CWE-99999", "DoS"].map((id) => judged("f", { cwe: [id] })))],
])("the SARIF of %s fits the schema", (_, scan) => {
  expect(sarifErrors(sarifOf(scan))).toBeNull();
});

test("the schema refuses a line 0", () => {
  expect(sarifErrors(sarifOf(scanned([judged("f", { startLine: 0, lines: [] })])))).not.toBeNull();
});
