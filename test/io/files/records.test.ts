import { join } from "node:path";
import { stringify } from "csv-stringify/sync";
import fc from "fast-check";
import { expect, test } from "vitest";
import { InputError } from "../../../core/errors.js";
import { fieldOf, hasField, labelOf } from "../../../src/io/files/fields.js";
import { type PlacedRecord, recordsIn } from "../../../src/io/files/records.js";
import { folderWith } from "../../support/files.js";

const columns = ["id", "code", "label"];

async function read(content: string | Uint8Array, name = "a.txt"): Promise<PlacedRecord[]> {
  const path = join(folderWith({ [name]: content }), name);
  const records: PlacedRecord[] = [];
  for await (const { value, place } of recordsIn(path, { columns })) {
    records.push({ value, place: place.slice(path.length + 2) });
  }
  return records;
}

const rows = [
  { id: "größe", code: 'f(a, "};");\n\ng();' },
  { id: "2", code: "h()" },
];
const csv = stringify(rows, { header: true });
const jsonl = rows.map((row) => JSON.stringify(row)).join("\n");

test.each([
  ["CSV", csv, [2, 5]],
  ["CRLF and a mark", `\ufeff${csv.replaceAll("\n", "\r\n")}`, [2, 5]],
  ["CR", csv.replaceAll("\n", "\r"), [2, 5]],
  ["Windows-1252", Buffer.from(csv, "latin1"), [2, 5]],
  ["UTF-16 tabs", Buffer.from(`\ufeff${stringify(rows, { header: true, delimiter: "\t" })}`, "utf16le"), [2, 5]],
  ["a declared separator", `sep=^\n${stringify(rows, { header: true, delimiter: "^" })}`, [3, 6]],
  ["a title", `\n[Draft] 5" disks, code\n;\n${stringify(rows, { header: true, delimiter: ";" })};\n\n`, [5, 8]],
  ["a padded header", csv.replace("id,code", " ID , Code ,,\n,,"), [3, 6]],
  ["a repeated header", csv.replace("2,", "id,code\n2,"), [2, 6]],
  ["a table in a code fence", `\`\`\`csv\n${csv}\`\`\`\n`, [3, 6]],
  ["JSON Lines", `\n${jsonl}\n\n`, [2, 3]],
  ["an indented list", JSON.stringify(rows, null, 2), [2, 6]],
  ["indented objects", rows.map((row) => JSON.stringify(row, null, 2)).join("\n"), [1, 5]],
  ["a list on one line", JSON.stringify(rows), ["1, record 1", "1, record 2"]],
])("reads %s, with each record's line", async (_, content, lines) => {
  const records = await read(content);
  expect(records.map(({ value }) => ({ id: fieldOf(value, "id"), code: fieldOf(value, "code") }))).toEqual(rows);
  expect(records.map(({ place }) => place)).toEqual(lines.map((line) => `line ${line}`));
});

test.each([
  ["// ours", "line 1: not valid JSON: it allows no comments"],
  ["```json", "line 1: not valid JSON: remove the code fence"],
])("names %s above JSON", async (line, message) => {
  await expect(read(`${line}\n${jsonl}`, "a.jsonl")).rejects.toThrow(message);
});

test("code that looks like a header is not taken for one", async () => {
  expect(await read('code,label\n"f(\nid, code, label)",1')).toMatchObject([{ value: { label: "1" } }]);
});

test.each([
  ["id,code\n1,f(a, b)", /line 2: the row has 3 cells and the header 2/],
  ['id,code\n1,a\n2,"f(\n\n', /line 3: a quote .* never closed/],
  ['id,code\n1,"f("x")"', /line 2: a quote is out of place/],
  ["id,code,Code\n1,a,b", /line 1: two columns are named "Code"/],
  ["a,b\n1,2", /neither JSON nor a table .* id, code, label/],
  [`${jsonl}\n{"id": 1\n${jsonl}`, /line 3: not valid JSON/],
  ['[\n{"id": 1},\n{"id": x}]', /line 3: not valid JSON/],
  ['[\n{"id": 1},\n', /cut off/],
  [Buffer.from([0, 1, 2]), /binary/],
  [
    Buffer.concat([Buffer.from(`id,code\n${"é,b\n".repeat(20_000)}`), Buffer.from("é,b", "latin1")]),
    /another encoding/,
  ],
])("names the fault in one line: %#", async (content, message) => {
  const error: unknown = await read(content).catch((thrown: unknown) => thrown);
  expect(error).toBeInstanceOf(InputError);
  expect(String(error)).toMatch(message);
  expect(String(error)).not.toContain("\n");
});

test.each(["utf8", "latin1", "utf16le"] as const)(
  "no character or line end breaks between chunks: %s",
  async (encoding) => {
    const [chunk, mark] = encoding === "utf16le" ? [32_767, "\ufeff"] : [65_536, ""];
    for (let length = chunk - 15; length < chunk - 8; length++) {
      const code = `${"x".repeat(length)}é`;
      expect(await read(Buffer.from(`${mark}id,code\r\n1,${code}\r\n2,é`, encoding))).toEqual([
        { value: { id: "1", code }, place: "line 2" },
        { value: { id: "2", code: "é" }, place: "line 3" },
      ]);
    }
  },
);

test("any rows come back as they were written", async () => {
  const code = fc.string({ unit: fc.constantFrom(...'a é€"\\,;\t\n{}[]') });
  const table = fc.array(fc.record({ id: fc.nat().map(String), code }), { minLength: 1 });
  const property = fc.asyncProperty(table, fc.constantFrom(",", ";", "\t"), async (written, delimiter) => {
    const lines = written.map((row) => JSON.stringify(row)).join("\r\n");
    const lists = [JSON.stringify(written), JSON.stringify(written, null, 1)];
    for (const text of [stringify(written, { header: true, delimiter }), lines, ...lists]) {
      expect((await read(text)).map(({ value }) => value)).toEqual(written);
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 50 });
});

test("fields are found whatever their case, and blank ones are passed over", () => {
  const record = { " CVE ID": "x", label: " ", Target: 0 };
  expect([fieldOf(record, "cve_id"), fieldOf(record, "label", "target")]).toEqual(["x", 0]);
  expect([hasField(record, "Label"), hasField(record, "constructor"), hasField(3, "a")]).toEqual([true, false, false]);
});

test("labels", () => {
  for (const value of [1, true, "1.0", "1,0", " TRUE", "Yes", "Vulnerable"]) expect(labelOf(value)).toBe(true);
  for (const value of [0, false, "0.0", "False", "no", "BENIGN", "not vulnerable"]) expect(labelOf(value)).toBe(false);
  for (const value of [-1, 2, 0.5, "", "10", "unknown", null, [1]]) expect(labelOf(value)).toBeUndefined();
});
