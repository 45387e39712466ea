import { join } from "node:path";
import { expect, test } from "vitest";
import { InputError } from "../../../core/errors.js";
import { ruleSchema } from "../../../knowledge-bases/entries.js";
import { readEntries } from "../../../src/io/files/entries.js";
import { folderWith } from "../../support/files.js";

const json = '{"id": "R1", "title": "Größe", "cwe": 787, "description": "Overflow"}';
const yaml = "- id: R1\n  title: Größe\n  cwe: [cwe-787]\n  description: Overflow\n";

function read(name: string, content: string | Uint8Array) {
  return readEntries(join(folderWith({ [name]: content }), name), ruleSchema);
}

test.each([
  ["a.yaml", yaml],
  ["windows.yml", `\ufeff${yaml.replaceAll("\n", "\r\n")}`],
  ["utf16.yaml", Buffer.from(`\ufeff${yaml}`, "utf16le")],
  ["ansi.yaml", Buffer.from(yaml, "latin1")],
  ["array.jsonl", `[\n${json}\n]`],
  ["nulls.jsonl", json.replace("}", ', "source": null}')],
  ["lines.json", json],
  ["a.JSON", `\ufeff[${json}]`],
  ["a.jsonl", `\n${json}\r\n\n`],
])("reads %s", async (name, content) => {
  expect(await read(name, content)).toEqual([{ id: "R1", title: "Größe", cwe: ["CWE-787"], description: "Overflow" }]);
});

test.each([
  ["a.yaml", "# nothing\n", /a\.yaml: it holds no entries/],
  ["a.json", "", /no entries/],
  ["a.yaml", json, /must hold a list/],
  ["a.json", "[\nx\n]", /not valid JSON/],
  ["a.yaml", "- id: [\n- b", /not valid YAML.*line 2/],
  ["a.yaml", `\`\`\`yaml\n${yaml}\`\`\`\n`, /Line 1 is a code fence/],
  ["a.yaml", yaml.replace("title: ", "title:\u00a0"), /Line 2 has a no-break space/],
  ["a.yaml", yaml.replace("  cwe", "\tcwe"), /Line 3 is indented with a tab/],
  ["a.csv", "id,vulnerable,fixed\n1,a: b,c: d", /Import a table of pairs with "vulmoot kb import"/],
  ["a.yaml", Buffer.from([0, 1, 2]), /binary file/],
  ["a.jsonl", `${json}\n\n{"id"`, /line 3: not valid JSON/],
  [
    "a.yaml",
    `${yaml}- { id: R2, titel: x, description: y }`,
    /entry 2 \(R2\): titel: unknown key. Did you mean "title"/,
  ],
  ["a.yaml", yaml.replace("cwe-787", "high"), /cwe.*: "high" is no CWE id/],
])("names the fault in one line: %s %#", async (name, content, message) => {
  const error: unknown = await read(name, content).catch((thrown: unknown) => thrown);
  expect(error).toBeInstanceOf(InputError);
  expect(String(error)).toMatch(message);
  expect(String(error)).not.toContain("\n");
});

test("names a missing file and a folder", async () => {
  await expect(readEntries(join(folderWith(), "a.yaml"), ruleSchema)).rejects.toThrow("a.yaml: no such file");
  await expect(readEntries(folderWith(), ruleSchema)).rejects.toThrow("is a folder");
});
