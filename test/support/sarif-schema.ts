import { readFileSync } from "node:fs";
import draft04 from "ajv-draft-04";
import { dataPath } from "./files.js";

const reference = /^(?:[\w.~:/!$&'()*+,;=@-]|%[\dA-F]{2})+$/;
const formats = { uri: URL.canParse, "uri-reference": reference, "date-time": true } as const;
const schema = JSON.parse(readFileSync(dataPath("sarif", "sarif-schema-2.1.0.json"), "utf8"));
const validate = new draft04.default({ strict: false, unicodeRegExp: false, formats }).compile(schema);

/** Where a log's JSON departs from the schema of SARIF 2.1.0, or `null` if it doesn't. */
export function sarifErrors(log: unknown): unknown {
  validate(JSON.parse(JSON.stringify(log)));
  return validate.errors;
}
