import fc from "fast-check";
import iconv from "iconv-lite";
import { expect, test } from "vitest";
import { sourceOf } from "../../../src/inputs/repository/files.js";
import { decodeText } from "../../../src/io/files/decode.js";

const text = "/* café */\nint f(void) {\n  return 0;\n}\n";
const encodings: Record<string, (value: string) => Buffer> = {
  "UTF-8": (value) => Buffer.from(value),
  "UTF-8 with a mark": (value) => Buffer.from(`\ufeff${value}`),
  "UTF-16 LE with a mark": (value) => Buffer.from(`\ufeff${value}`, "utf16le"),
  "UTF-16 BE with a mark": (value) => Buffer.from(`\ufeff${value}`, "utf16le").swap16(),
  "Latin-1": (value) => Buffer.from(value, "latin1"),
};

test.each(Object.entries(encodings))("reads %s with any line ending", (_, encode) => {
  for (const ending of ["\n", "\r\n", "\r"]) expect(decodeText(encode(text.replaceAll("\n", ending)))).toBe(text);
});

test("reads the punctuation of Windows-1252", () => {
  expect(decodeText(Buffer.of(0x93, 0x80, 0x35, 0x94, 0x9f))).toBe("“€5”Ÿ");
});

test("one stray byte leaves the rest of a UTF-8 file as it is", () => {
  expect(decodeText(Buffer.concat([Buffer.from(text), Buffer.of(0xe9, 10)]))).toBe(`${text}\ufffd\n`);
});

test("Shift-JIS is read, or else the reason names the encoding that was tried", async () => {
  const code = 'void show(void) { puts("表"); }\n';
  const commented = await sourceOf(iconv.encode(`// 日本語のコメントです。\n${code}`, "Shift_JIS"), "a.c");
  expect(commented).toMatchObject({ functions: [{ code: code.trim() }], unread: [] });
  expect(await sourceOf(iconv.encode(code, "Shift_JIS"), "a.c")).toMatchObject({
    unread: [{ reason: expect.stringMatching(/read as windows-125.*save it as UTF-8/) }],
  });
});

test("UTF-16 without a mark is refused by name", async () => {
  expect(await sourceOf(Buffer.from(text, "utf16le"), "a.c")).toEqual({ refused: expect.stringContaining("UTF-16") });
});

test("an empty file is empty text", () => {
  expect(decodeText(Buffer.alloc(0))).toBe("");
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
