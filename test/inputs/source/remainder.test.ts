import { describe, expect, test } from "vitest";
import { sourceOf } from "../../../src/inputs/repository/files.js";
import { blankComments } from "../../../src/inputs/source/comments.js";
import { findFunctions } from "../../../src/inputs/source/functions.js";
import { inBoth, inC, inCpp } from "./odd-forms.js";

/** What agents are shown of a file, with comments hidden as in a gate. */
async function reviewed(text: string, path: string): Promise<string> {
  return (await findFunctions(text, path)).functions.map(({ code }) => blankComments(code)).join("\n");
}

describe.each([
  ["a.c", [...inBoth, ...inC]],
  ["a.cc", [...inBoth, ...inCpp]],
])("in %s, the call is reviewed", (path, forms) => {
  test.each(forms)("%j", async (form) => {
    expect(await reviewed(form.replaceAll("CALL", "gets(b)").replaceAll("NAME", "f"), path)).toContain("gets(b)");
  });
});

test.each([
  ["a.c", 'asm(".globl f\\nf: call gets");'],
  ["a.c", "if (a) {\n  gets(b);\n}"],
  ["a.c", "START(test)\ngets(b);"],
  ["a.c", "GEN(f, gets(b));"],
  ["a.inc", "b[n] = 0;"],
  ["a.c", "#define OPEN void f(int n) {\nOPEN\nint a[n];\nint c = a[9];\nCLOSE"],
  ["a.cc", "char *p = (*read)(b);"],
  ["a.cc", "int n[] = { Read(b) };"],
  ["a.inc", "*p = 0;"],
  ["a.inc", "case 1: n++; break;"],
])("code of no known shape in %s is a region: %j", async (path, text) => {
  const { functions, unread } = await findFunctions(text, path);
  expect(functions.map(({ code, isRegion }) => isRegion && code).join("\n")).toBe(text);
  expect(unread).toEqual([]);
});

test.each([
  ["a.c", "#if 0\nvoid f() { gets(b); }\n#define G(n) void n() {}\n#endif\n#if (1)\n#else\nvoid g() {}\n#endif"],
  ["a.c", "#define MAX(a, b) ((a) > (b) ? (a) : (b))\n#define FREE(p) do { free(p); } while (0)"],
  ["a.c", "struct s { int (*f)(int); unsigned n : 3; union { int a; } u; } v = { g, N(1) }; EXPORT(v);"],
  ["a.c", 'API(int) f(handle_t h) __attribute__((format(printf, 1, 2))); int g(void) asm("h"); // what??!'],
  ["a.h", '#define BEGIN extern "C" {\n#define END }\nBEGIN\ntypedef int (*f)(item *(*g)(int));\nEND'],
  ["a.cc", "class A : B { public: A(int a = 0, P p = P()); ~A(); int n = 1'000; function<R(int)> f; A() = default; };"],
  ["a.cc", "template <class T, int N = size(T())> concept C = requires(T t) { t.f(); }; constexpr int n = f(1);"],
])("what holds no code in %s costs no review: %j", async (path, text) => {
  expect(await findFunctions(text, path)).toMatchObject({ functions: [], unread: [] });
});

test("a long list of initializers is reviewed whole, in parts that fit a prompt", async () => {
  const text = Array.from({ length: 1000 }, (_, n) => `int v${n} = next(${n});`).join("\n");
  const parts = (await findFunctions(text, "a.cc")).functions.map(({ code }) => code);
  expect(parts).toHaveLength(4);
  expect(parts.join("\n")).toBe(text);
});

test("declarations have their kind, names and lines", async () => {
  const text = `#include <a.h>
#if defined(A) && B
#define LIMIT 64
#endif
typedef struct node {
  int n;
} node_t, *node_p;
enum mode { FAST, SLOW = 2 };
static struct node first = { 1 }, *rest[LIMIT];
typedef int (*handler)(int code);
API int f(int a);
EXPORT(f);
int f(int a) { return a; }`;
  const { declarations } = await findFunctions(text, "a.c");
  expect(declarations.map((one) => `${one.startLine}-${one.endLine} ${one.kind} ${one.names}`)).toEqual([
    "1-1 directive ",
    "2-2 condition A,B",
    "3-3 macro LIMIT",
    "4-4 condition ",
    "5-7 type node,node_t,node_p",
    "8-8 type mode,FAST,SLOW",
    "9-9 global first,rest",
    "10-10 type handler",
    "11-11 prototype f",
    "12-12 expansion EXPORT,f",
  ]);
  expect(declarations[1]?.guardedEndLine).toBe(4);
  expect(text.slice(declarations[2]?.start, declarations[2]?.end)).toBe("#define LIMIT 64");
});

test("one stray byte garbles no other text", async () => {
  const bytes = Buffer.concat([Buffer.from('void f() { puts("größe"); } // '), Buffer.from([0xe9])]);
  expect(await sourceOf(bytes, "a.c")).toMatchObject({ functions: [{ code: 'void f() { puts("größe"); }' }] });
});

test("Shift-JIS that is too short to tell is reported with the encoding it was read in", async () => {
  const bytes = Buffer.from('void f() { puts("\x95\x5c"); }\n', "latin1");
  expect(await sourceOf(bytes, "a.c")).toMatchObject({ unread: [{ reason: expect.stringContaining("windows-1252") }] });
});
