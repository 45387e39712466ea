import { readFileSync } from "node:fs";
import draft04 from "ajv-draft-04";
import { expect, test } from "vitest";
import { sarifOf } from "../../../src/scan/findings/sarif.js";
import { dataPath } from "../../support/files.js";
import { judged, MIXED, scanned } from "../../support/scanned.js";

const reference = /^(?:[\w.~:/!$&'()*+,;=@-]|%[\dA-F]{2})+$/;
const formats = { uri: URL.canParse, "uri-reference": reference, "date-time": true } as const;
const schema = JSON.parse(readFileSync(dataPath("sarif", "sarif-schema-2.1.0.json"), "utf8"));
const validate = new draft04.default({ strict: false, unicodeRegExp: false, formats }).compile(schema);

test.each([
  ["every standing", MIXED],
  ["nothing", scanned([])],
  ["odd paths", scanned(["-", "/tmp/a b.c", "a\\b\n.c", "\ud800.c", "日本.c"].map((path) => judged("f", { path })))],
  ["odd CWEs", scanned(["CWE-99999", "DoS"].map((id) => judged("f", { cwe: [id] })))],
])("the SARIF of %s fits the schema", (_, scan) => {
  validate(JSON.parse(JSON.stringify(sarifOf(scan))));
  expect(validate.errors).toBeNull();
});

test("the schema refuses a line 0", () => {
  expect(validate(sarifOf(scanned([judged("f", { startLine: 0, lines: [] })])))).toBe(false);
});
