import fc from "fast-check";
import { expect, test } from "vitest";
import { decodeText } from "../../../src/io/files/decode.js";

const text = "/* café */\nint f(void) {\n  return 0;\n}\n";
const encodings: Record<string, (value: string) => Buffer> = {
  "UTF-8": (value) => Buffer.from(value),
  "UTF-8 with a mark": (value) => Buffer.from(`\ufeff${value}`),
  "UTF-16 LE": (value) => Buffer.from(value, "utf16le"),
  "UTF-16 LE with a mark": (value) => Buffer.from(`\ufeff${value}`, "utf16le"),
  "UTF-16 BE": (value) => Buffer.from(value, "utf16le").swap16(),
  "UTF-16 BE with a mark": (value) => Buffer.from(`\ufeff${value}`, "utf16le").swap16(),
  "Latin-1": (value) => Buffer.from(value, "latin1"),
};

test.each(Object.entries(encodings))("reads %s with any line ending", (_, encode) => {
  for (const ending of ["\n", "\r\n", "\r"]) expect(decodeText(encode(text.replaceAll("\n", ending)))).toBe(text);
});

test("reads the punctuation of Windows-1252", () => {
  expect(decodeText(Uint8Array.of(0x93, 0x80, 0x35, 0x94, 0x9f))).toBe("“€5”Ÿ");
});

test("an empty file is empty text", () => {
  expect(decodeText(new Uint8Array())).toBe("");
});

test.each([
  ["an executable", Buffer.from("7f454c46020101000000000000000000", "hex")],
  ["zeros", Buffer.alloc(64)],
  ["control bytes", Buffer.from("8901020304fa0506", "hex")],
  ["a table of small numbers", Buffer.from(Uint16Array.of(1, 2, 3, 4, 5, 6).buffer)],
])("%s is binary", (_, bytes) => {
  expect(decodeText(bytes)).toBeUndefined();
});

test("printable UTF-8 comes back unchanged", () => {
  fc.assert(fc.property(fc.string({ unit: "grapheme" }), (value) => decodeText(Buffer.from(value)) === value));
});
