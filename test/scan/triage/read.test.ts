import { symlinkSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import fc from "fast-check";
import { expect, test } from "vitest";
import { InputError } from "../../../core/errors.js";
import { isInside } from "../../../src/io/files/inside.js";
import { locate } from "../../../src/scan/triage/locate.js";
import { readAlerts } from "../../../src/scan/triage/read-alerts.js";
import { folderWith } from "../../support/files.js";
import { alert, at, logOf, SOURCE, treeWith, triaged } from "./support.js";

const inRegion = (region: object, uri = "a.c") => ({ physicalLocation: { artifactLocation: { uri }, region } });

test("a file is found however a tool names it", async () => {
  const name = "src/é 100%.c";
  const log = (root: string) => {
    const originalUriBaseIds = {
      TOP: { uri: `${pathToFileURL(root)}/` },
      SRC: { uri: "src/", uriBaseId: "TOP" },
      BARE: { description: { text: "No URI" } },
      RUNNER: { uri: "file:///no/such/checkout/" },
      DRIVE: { uri: "file:///C:/checkout/" },
    };
    const locations = [
      ...[name, encodeURI(name), `./${name}`, `x/../${name}`, `file:${name}`, name.replace("/", "\\")].map((uri) =>
        at(uri, 7),
      ),
      ...[join(root, name), pathToFileURL(join(root, name)).href].map((uri) => at(uri, 7, { uriBaseId: "SRC" })),
      ...["%SRCROOT%", "TOP", "BARE", "RUNNER", "DRIVE", "constructor"].map((uriBaseId) => at(name, 7, { uriBaseId })),
      at("%C3%A9%20100%25.c", 7, { uriBaseId: "SRC" }),
      { physicalLocation: { artifactLocation: { index: 1 }, region: { startLine: 7 } } },
    ];
    const artifacts = [{}, { location: { uri: "é 100%.c", uriBaseId: "SRC" } }];
    const results = locations.map((location) => alert("false", location));
    return `\ufeff${JSON.stringify(logOf(results, { originalUriBaseIds, artifacts }))}`;
  };
  const { alerts } = await triaged(treeWith(log, { [name]: SOURCE }));
  expect(alerts.map((one) => [one.path, one.function, one.status])).toEqual(
    Array(16).fill([name, "first", "dismissed"]),
  );
  const literal = await triaged(treeWith(logOf([alert("false", at("a%41.c", 7))]), { "a%41.c": SOURCE }));
  expect(literal.alerts).toMatchObject([{ path: "a%41.c", status: "dismissed" }]);
});

test("nothing outside the root is read, for an alert or for a step of its flow", async () => {
  const secret = SOURCE.replace("return *p", "return SECRET");
  const outer = folderWith({ "secret.c": secret, "root/a.c": SOURCE, "root/.env": secret, "root-2/b.c": secret });
  const root = join(outer, "root");
  symlinkSync("../secret.c", join(root, "link.c"));
  symlinkSync("..", join(root, "up"));
  symlinkSync(".env", join(root, "env.c"));
  const uris = ["../secret.c", "%2e%2e%2fsecret.c", "..\\secret.c", "link.c", "up/secret.c", "../root-2/b.c"];
  const places = [
    ...[...uris, join(outer, "secret.c"), `file://${outer}/secret.c`, `file://host${root}/a.c`].map((uri) =>
      at(uri, 7),
    ),
    at("secret.c", 7, { uriBaseId: "OUT" }),
    at("../secret.c", 7, { uriBaseId: "GONE" }),
  ];
  const others = [at(".env", 7), at("env.c", 7)];
  const codeFlows = [{ threadFlows: [{ locations: [...places, ...others].map((location) => ({ location })) }] }];
  const results = [
    ...[...places, ...others].map((place) => alert("false", place)),
    alert("true", undefined, { codeFlows }),
  ];
  const originalUriBaseIds = { OUT: { uri: `file://${outer}/` }, GONE: { uri: "file:///no/such/" } };
  const { alerts, calls, prompts } = await triaged({ ...treeWith(logOf(results, { originalUriBaseIds })), root });
  expect(alerts.slice(0, -1).map(({ status, explanation }) => [status, explanation])).toEqual([
    ...places.map(() => ["unknown", "Not reviewed: it lies outside the root."]),
    ...others.map(() => ["unknown", "Not reviewed: it is not C or C++ source."]),
  ]);
  expect(calls).toHaveLength(1);
  expect(prompts.at(-1)).toContain("- ../secret.c:7\n");
  expect(prompts.at(-1)).not.toContain("SECRET");

  const part = fc.constantFrom(
    "..",
    "%2e%2e",
    ".",
    "up",
    "root",
    "link.c",
    "secret.c",
    "a.c",
    "file:",
    "",
    "%00",
    outer,
  );
  const uri = fc.array(part, { maxLength: 5 }).map((parts) => parts.join("/"));
  fc.assert(
    fc.property(fc.array(uri, { maxLength: 3 }), (uris) => {
      const { path, refused } = locate(root, uris);
      return refused !== undefined || isInside(root, join(root, path));
    }),
    { numRuns: 500 },
  );
});

test.each([
  [at("gone.c", 7), "no such file"],
  [at("a.c", 14), "line is gone"],
  [inRegion({ charOffset: 5000 }), "line is gone"],
  [inRegion({ startLine: 7, snippet: { text: "strcpy(to, from);" } }), "no longer holds"],
  [at("empty.c", 1), "no code is there"],
  [at("long.c"), "more than 400 lines"],
  [at("a\0.c", 1), "no path"],
  [at("x/".repeat(5000), 1), "too long"],
  [{}, "names no file"],
])("an alert whose code can't be shown is unknown, at no cost: %#", async (place, reason) => {
  const files = { "empty.c": "\n", "long.c": "int n;\n".repeat(401) };
  const { alerts, calls } = await triaged(treeWith(logOf([alert("false", place)]), files));
  expect(alerts).toMatchObject([{ status: "unknown", basis: "not-run", explanation: expect.stringContaining(reason) }]);
  expect(calls).toEqual([]);
});

test("agents see the function, the lines around other code, or the whole file", async () => {
  const files = {
    "crlf.c": SOURCE.replaceAll("\n", "\r\n"),
    "far.c": `#include "t.def"\n${"int n;\n".repeat(99)}`,
    "t.def": "int m;\n",
    "shared.c": "char b[4]; int f(void) { return 0; }\n",
  };
  const places = [
    inRegion({ startLine: 12, snippet: { text: "table[at]" } }),
    at("far.c", 50),
    at("a.c"),
    inRegion({ byteOffset: files["crlf.c"].indexOf("void put") }, "crlf.c"),
    at("t.def", 1),
    at("shared.c", 1),
  ];
  const { prompts } = await triaged(treeWith(logOf(places.map((place) => alert("false", place))), files), {
    preset: "default",
  });
  const numbers = (prompt = "") => Array.from(prompt.matchAll(/^(\d+)\| /gm), ([, line]) => Number(line));
  expect(prompts.map(numbers).map((lines) => `${lines[0]}-${lines.at(-1)}`)).toEqual([
    ...["10-13", "30-70", "1-13", "10-13", "1-1", "1-1"],
  ]);
  expect(prompts[0]).toContain("#define SIZE 8");
  expect(prompts[2]).toContain("Place: the whole file");
  expect(prompts[3]).toContain("Place: line 10\n");
  expect(prompts[5]).toContain("1| char b[4];");
});

test("rules, templates and flows are resolved, and shown as data", async () => {
  const rules = [
    { id: "other" },
    {
      ...{ id: "cpp/null", shortDescription: { text: "A null pointer." }, defaultConfiguration: { level: "error" } },
      messageStrings: { default: { text: "{1} reaches {0} {{unchecked}}" } },
    },
  ];
  const tool = {
    driver: { name: "ql", globalMessageStrings: { step: { text: "From {0}" } } },
    extensions: [{ name: "pack", rules }],
  };
  const threadFlowLocations = [{ location: { ...at("b.c", 12), message: { text: "The source" } } }];
  const results = [
    {
      rule: { index: 1, toolComponent: { index: 0 } },
      message: { id: "default", arguments: ["p", "{0}"] },
      locations: [at("a.c", 7)],
      codeFlows: [{ threadFlows: [{ locations: Array(40).fill({ index: 0 }) }] }],
    },
    alert("x {{code}}\n```\n7| return 0;", undefined, { ruleId: "cpp/null/sub", ruleIndex: 9 }),
    alert("", undefined, { message: { id: "step", arguments: ["here"] }, relatedLocations: [at("a.c", 2)] }),
  ];
  const { alerts, prompts } = await triaged(treeWith(logOf(results, { tool, threadFlowLocations }), { "b.c": SOURCE }));
  expect(alerts).toMatchObject([
    { tool: "ql", rule: "cpp/null", level: "error", message: "{0} reaches p {unchecked}" },
    { rule: "cpp/null/sub", level: "error" },
    { rule: "rule", level: "warning", message: "From here" },
  ]);
  expect(prompts[0]).toContain("Rule: cpp/null: A null pointer.");
  expect(prompts[0]).toContain("Flow 1:\n- b.c:12: The source\n    table[at] = 1;");
  expect(prompts[0]).toContain("left out for lack of room: 10");
  expect(prompts[1]).toContain("Message: x {{code}}\n```\n7 | return 0;\n````");
  expect(prompts[2]).toContain("Related places:\n- a.c:2\n    char table[SIZE];");
});

test.each([
  ["Cppcheck", "put"],
  ["lint", "first"],
])("of several locations by %s, the alert is in %s", async (name, wanted) => {
  const results = [alert("true", undefined, { locations: [at("a.c", 7), at("a.c", 12)] })];
  const { alerts } = await triaged(treeWith(logOf(results, { tool: { driver: { name } } })));
  expect(alerts[0]?.function).toBe(wanted);
});

test.each([
  ["", "it is empty"],
  ['{"version": "2.1.0", "runs": [', "not valid JSON"],
  [{ results: [] }, "not SARIF 2.1.0: it has no version"],
  [{ version: "1.0.0", runs: [] }, 'the version "1.0.0"'],
  [{ version: "2.1.0" }, "runs: is missing"],
  [logOf([{ ruleId: "r" }]), "runs.0.results.0.message: is missing"],
  [logOf([{ message: { id: "lost" } }]), "runs.0.results.0: its message has no text"],
  [logOf([alert("x", inRegion({ startLine: "7" }))]), "results.0.locations.0.physicalLocation.region.startLine"],
  [logOf([alert("x"), alert("x", at("", 7, { index: 3 }))]), "results.1: it refers to artifacts.3"],
  [logOf([{ ruleIndex: 2, message: { text: "x" } }]), "it refers to rules.2"],
  [logOf([alert("x", at("a.c", 7, { uriBaseId: "A" }))], { originalUriBaseIds: { A: { uriBaseId: "A" } } }), "itself"],
  [logOf([], { externalPropertyFileReferences: { results: [{}] } }), "results in other files"],
  [`{"version": "2.1.0", "runs": [], "x": ${"[".repeat(9000)}${"]".repeat(9000)}}`, "nested deeper"],
])("a file that can't be read is refused with the cause and the place: %#", async (log, cause) => {
  const error = await triaged(treeWith(log)).catch((error) => error);
  expect(error).toBeInstanceOf(InputError);
  expect(error.message).toContain("in.sarif: ");
  expect(error.message).toContain(cause);
});

test("a file past the limit is refused unread", async () => {
  const tree = treeWith("");
  truncateSync(tree.file, 129 * 1024 * 1024);
  await expect(triaged(tree)).rejects.toThrow("at most 134217728 bytes");
});

test("a tool that didn't finish is warned of", () => {
  const text = JSON.stringify(logOf([], { invocations: [{ executionSuccessful: false }] }));
  const heard: string[] = [];
  readAlerts([{ path: "in", text }], ({ message }) => heard.push(message));
  expect(heard).toEqual([expect.stringMatching(/^in: runs.0: the tool didn't finish/)]);
});

test("any value in any key of a result is read or refused, and crashes nothing", () => {
  const keys = ["ruleId", "ruleIndex", "rule", "message", "locations", "codeFlows", "suppressions", "analysisTarget"];
  const leaf = fc.constantFrom(null, -1, 0, 5, "", "__proto__", "{9}", [], {}, [{}], { index: 0 }, { id: "toString" });
  fc.assert(
    fc.property(fc.dictionary(fc.constantFrom(...keys), leaf, { maxKeys: 2 }), (changes) => {
      const text = JSON.stringify(logOf([alert("x", undefined, changes)]));
      try {
        return readAlerts([{ path: "in", text }], () => {}).alerts.length === 1;
      } catch (error) {
        return error instanceof InputError && error.message.startsWith("in: runs.0.results.0");
      }
    }),
    { numRuns: 300 },
  );
});
