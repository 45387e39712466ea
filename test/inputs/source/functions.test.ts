import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { InputError } from "../../../core/errors.js";
import { findFunctions, type SourceFunction } from "../../../src/inputs/source/functions.js";
import { sourceLimits } from "../../../src/inputs/source/limits.js";

async function functionsIn(text: string, path = "a.c"): Promise<SourceFunction[]> {
  const { functions, unread } = await findFunctions(text, path);
  expect(unread).toEqual([]);
  return functions;
}

async function places(text: string, path?: string): Promise<string[]> {
  return (await functionsIn(text, path)).map((one) => `${one.name} ${one.startLine}-${one.endLine}`);
}

async function names(text: string, path?: string): Promise<string> {
  return (await functionsIn(text, path)).map((one) => one.name).join("; ");
}

describe("names", () => {
  test.each([
    ["static int __init setup(void) {}", "setup"],
    ["__printf(1, 2) void say(const char *f, ...) {}", "say"],
    ["static void *start(loff_t *p) __acquires(rcu) {}", "start"],
    ["API(int) WINAPI open_it(HANDLE h) {}", "open_it"],
    ["SYSCALL_DEFINE3(read, int, fd, char *, b, size_t, n) {}", "SYSCALL_DEFINE3(read)"],
    ["int PREFIX(open)(int a) {}", "PREFIX(open)"],
    ["int (max)(int a) {}", "max"],
    ["void (*signal(int n, void (*h)(int)))(int) {}", "signal"],
    ["static __cold void (*pick(int n))(int) {}", "pick"],
    ["int old OF((int a)) {}", "old"],
    ["struct page *first(void) {}", "first"],
    ["struct point { int x; } origin(void) {}", "origin"],
    ["enum color RGB(int r) {}", "RGB"],
    ["int operator(int class) {} struct operator *get(void) {}", "operator; get"],
    ["int größe(void) {}", "größe"],
    ["TEST_MAIN { run(); }", "TEST_MAIN"],
    ["HANDLER(stop, { halt(); })", "HANDLER(stop)"],
    ["int f(void); struct ALIGN(8) s { int (*g)(void); }; int a[] = { N(1) }; enum e { A = B(1) } v = A;", ""],
    ["#define F(n) \\\n int n(void) { return 0; }\n/* int g() {} */", "F"],
    ["DEFINE(void, stop, (item_t p, char *m), NORETURN) {} DEFINE(item_t, next, (item_t p), EMPTY) {}", "stop; next"],
    ["DEFINE(void API,\nstop,(int a),EMPTY) {} DEFINE(int, count, int a) {}", "stop; count"],
  ])("C: %s", async (text, expected) => {
    expect(await names(text)).toBe(expected);
  });

  test.each([
    ["namespace a::b { class API C : public D<int> { public: int m() const {} }; }", "a::b::C::m"],
    ["template <class T, int N = 2> T Box<T, N>::get() noexcept(N > 1) {}", "Box::get"],
    ["template <int A, bool B = A < 2> struct S { void f() { g(); } };", "S::f"],
    ["template <> void show<int>(int) {}", "show"],
    ["A::A(int x) : b{x}, c(x), d{} {} A::~A() {}", "A::A; A::~A"],
    ["A::A() try : b(1) {} catch (...) {} void g() {}", "A::A; g"],
    ["struct A { A &operator=(A &&) {} int operator()(int) {} };", "A::operator=; A::operator()"],
    ["bool operator< [[nodiscard]] (A a, A b) {} A::operator bool() {}", "operator<; A::operator bool"],
    ["void *operator new[](size_t n) {}", "operator new[]"],
    ["struct A { friend void swap(A &, A &) {} };", "swap"],
    ["auto size(V v) -> decltype(v.size()) {}", "size"],
    ["template <class T> void f(T t) requires requires { t.x; } {}", "f"],
    ["class L { Q_OBJECT public slots: void lock() LOCKS(m) {} };", "L::lock"],
    ['extern "C" { void f() {} } TEST(Map, Grows) {}', "f; TEST(Map, Grows)"],
    ["auto twice = [](int n) { return n * 2; }; int n{1};", "twice"],
    ['const char *s = R"(void f() { )"; void g() {}', "g"],
  ])("C++: %s", async (text, expected) => {
    expect(await names(text, "a.cpp")).toBe(expected);
  });
});

describe("extents", () => {
  test("a macro that stands for if", async () => {
    const text = `#define WHEN(x) if (x)
void put(char *d, char *s, int n) {
  WHEN(n) {
    n = 8;
  } else {
    WHEN(s) { n = 1; } else { n = 2; }
  }
  strcpy(d, s);
}`;
    expect(await functionsIn(text)).toMatchObject([{ name: "put", startLine: 2, endLine: 9, calls: ["strcpy"] }]);
  });

  test("a brace opened in both branches of #ifdef", async () => {
    const text = `void first(int n) {
#ifdef WIDE
  if (n > 64) {
#else
  if (n > 32) {
#endif
    n = 0;
  }
}
void second(char *b) { gets(b); }`;
    expect(await places(text)).toEqual(["first 1-9", "second 10-10"]);
  });

  test.each([
    ["#if A\nvoid f() {}\n#else\nvoid f() {}\n#endif", ["f 2-2", "f 4-4"]],
    ["#if A\nint f(int a) {\n#else\nint g() {}\nint f() {\n#endif\n}", ["f 2-7"]],
    ["int f()\n#if A\n{ a(); }\n#else\n{ b(); }\n#endif", ["f 1-5"]],
    ["void f() {\n#ifdef A\nif (a) {\n#endif\n#ifndef A\nif (b) {\n#endif\n}\n}\nvoid g() {}", ["f 1-9", "g 10-10"]],
    ["#if A\nMACRO(a)\n#else\nvoid g() {}\n#endif", ["MACRO(a) 2-2", "g 4-4"]],
    ["#if 0\nit's { dead\n#else\nvoid f() {}\n#endif", ["f 4-4"]],
    ['#ifdef __cplusplus\nextern "C" {\n#endif\nvoid f() {}\n#ifdef __cplusplus\n}\n#endif', ["f 4-4"]],
    ["int n;\nint\nadd(a, b)\n  int a;\n  char *b;\n{\n}", ["add 2-7"]],
    ["EXPORT(a)\n\nstatic int\nf(void)\n{\n}", ["EXPORT(a) 1-1", "f 3-6"]],
    ["ITEM(a)\nITEM(b)\nCOLD(1)\nint f() {}", ["ITEM(a) 1-2", "f 3-4"]],
    ["ON(a, { x(); })\nON(b, { y(); })\nint f() {}", ["ON(a) 1-1", "ON(b) 2-2", "f 3-3"]],
  ])("%j", async (text, expected) => {
    expect(await places(text)).toEqual(expected);
  });

  test("code is the original text, without a neighbour on its line", async () => {
    const functions = await functionsIn("/* 😀 */\n  int f() { /* é */ } int g() {} // end");
    expect(functions.map((one) => one.code)).toEqual(["  int f() { /* é */ }", "int g() {}"]);
  });
});

test("static means private to the file", async () => {
  const text = "static void a() {} void b() {} namespace { void c() {} } struct S { static void d() {} };";
  expect((await functionsIn(text, "a.cc")).map((one) => one.isStatic)).toEqual([true, false, true, false]);
});

test.each([
  ["a.c", "void f() { each(p, l) { a(b(p)); } each(p, l) a(p); return sizeof(int) * c(); }", ["a", "b", "c"]],
  ["a.c", 'void f() { item *make(void); item (*p)(int); ops->read(); log("x()"); }', ["log"]],
  ["a.c", "void f() {\n#if A\nif (a()) {\n#else\nif (b()) {\n#endif\n}}", ["a", "b"]],
  ["a.cc", "A::A() : m(a()) { Lock l(x); ns::b<int>(static_cast<int>(y)); p->c(); }", ["a", "ns::b", "c"]],
])("calls in %s: %j", async (path, text, calls) => {
  expect((await functionsIn(text, path))[0]?.calls).toEqual(calls);
});

test.each([
  ["A.CPP", "", "cpp"],
  ["A.C", "", "c"],
  ["a.h", 'void f(int class) { asm("" :: "r"(1)); } // namespace a {', "c"],
  ["a.h", "struct A { int f() { return 1; } };", "cpp"],
  ["-", "void A::f() {}", "cpp"],
])("the language of %s holding %j is %s", async (path, text, language) => {
  expect((await findFunctions(text, path)).language).toBe(language);
});

test.each([
  ["void f() {\n  if (a) {\n}\nvoid g() {}", 1, 3, "never closed"],
  ["void f() {\n  BEGIN a(); }\n  gets(b);\n}", 3, 4, "closes nothing"],
  ["int n;\n// why??/\n/*\nvoid f() {}\n// */", 2, 5, "a trigraph"],
  ["void f() ??< gets(b); ??>", 1, 1, "a trigraph"],
  ["// C:\\ \nvoid f() {}", 1, 2, "a backslash and a space"],
  ['#define R\nchar *s = R"(";\nvoid f() {}\n// )";', 2, 4, "a raw string"],
  ["#define N 1'0 ' /*\nvoid f() {}", 1, 2, "a digit separator"],
])("%j is reported as unread", async (text, startLine, endLine, reason) => {
  expect((await findFunctions(text, "a.c")).unread).toEqual([
    { startLine, endLine, reason: expect.stringContaining(reason) },
  ]);
});

test("alternatives beyond those tried are reported as unread", async () => {
  const branches = Array.from({ length: 40 }, (_, n) => `#elif N == ${n}\nint f${n}() { a(); } END\n`);
  const { functions, unread } = await findFunctions(`#if A\n${branches.join("")}#endif`, "a.c");
  expect(unread.length).toBeGreaterThan(0);
  expect(functions.length + unread.length).toBe(40);
});

test.each([
  ["size", () => " ".repeat(sourceLimits.fileCharacters + 1), /^a\.c: the file is longer/],
  ["brackets", () => `\nint f() ${"{".repeat(sourceLimits.nesting + 1)}`, /^a\.c:2: brackets nest/],
  ["conditionals", () => "#if A\n".repeat(sourceLimits.conditionalNesting + 1), /^a\.c:101: conditionals nest/],
  ["scopes", () => `void ${"a::".repeat(20_000)}f() {}`, /^a\.c:1: a name has more than 100 scopes/],
  ["length", () => `int f() {${"\n".repeat(sourceLimits.functionLines)}}`, /^a\.c:1: a function is longer/],
])("refuses a file past the limit on %s", async (_, text, message) => {
  const finding = findFunctions(text(), "a.c");
  await expect(finding).rejects.toThrow(InputError);
  await expect(finding).rejects.toThrow(message);
});

test("whatever comes first, a later function is covered or reported, and code matches its lines", async () => {
  const unit = fc.constantFrom(..."{ } ( ) < > ; = , : a B struct namespace operator template".split(" "), "\n");
  await fc.assert(
    fc.asyncProperty(fc.array(unit, { maxLength: 25 }), fc.constantFrom("a.c", "a.cc"), async (words, path) => {
      const text = `${words.join(" ")};\nvoid last(char *b) {\n  gets(b);\n}`;
      const lines = text.split("\n");
      const { functions, unread } = await findFunctions(text, path);
      for (const one of functions) expect(lines.slice(one.startLine - 1, one.endLine).join("\n")).toContain(one.code);
      expect([...functions, ...unread].some((one) => one.endLine === lines.length)).toBe(true);
    }),
    { numRuns: 2000 },
  );
});
