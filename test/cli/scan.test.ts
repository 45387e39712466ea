import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeEach, describe, expect, test } from "vitest";
import { type Finished, modelFlags, ROOT, vulmoot } from "../support/command.js";
import { folderWith } from "../support/files.js";
import { startService } from "../support/service.js";

const source = readFileSync(`${ROOT}examples/packet.c`, "utf8");
const cwd = folderWith({
  "packet.c": source,
  "empty.c": "\n",
  "binary.c": Buffer.from([0x7f, 0x45, 0x4c, 0x46, 0, 0, 0, 1, 2]),
  "types.h": "struct point { int x; };\nint f(void);\n",
  "bad.yaml": "debate: { maxRound: 1 }",
});
const service = await startService(({ body }) => {
  if (body.model === "mumbler") return "Hard to say.";
  const flawed = body.messages.some(({ content }) => content.includes("int read_device_name("));
  const finding = { explanation: "Overflows \u001b[2Jname.", verdict: "vulnerable", cwe: ["CWE-787"], lines: [12] };
  return JSON.stringify(flawed ? finding : { explanation: "Bounded.", verdict: "benign" });
});
afterAll(() => service.close());
beforeEach(() => void service.requests.splice(0));

function scan(args: string, stdin?: string): Promise<Finished> {
  return vulmoot(["scan", ...modelFlags(service), "--no-cache", ...args.split(" ")], { cwd, stdin });
}

test("text shows the finding with its line and CWE, and exits 1", async () => {
  const { status, stdout, stderr } = await scan("packet.c");
  expect(status).toBe(1);
  expect(stdout).toMatch(/^benign .*\nvulnerable {2}packet\.c:6-16 read_device_name .*CWE-787.*memcpy\(name/s);
  expect(stdout).toMatch(/deductive looked up [A-Z]{3}\d\d-C/);
  expect(stdout).toContain("2 functions reviewed: 1 vulnerable, 0 contested, 1 benign. 0 unknown, 0 skipped.");
  expect(stdout).not.toContain("\u001b");
  expect(stderr).toMatch(/Writing the run to .*: 2 to do/);
});

test("JSON for one function of standard input, which exits 0", async () => {
  const { status, stdout } = await scan("- --function verify_checksum --format json", source);
  expect(status).toBe(0);
  const place = { path: "-", function: "verify_checksum", startLine: 18, endLine: 27 };
  const decision = { verdict: "benign", basis: "consensus", rounds: 0, cwe: [], lines: [] };
  expect(JSON.parse(stdout)).toMatchObject({
    run: expect.any(String),
    results: [{ ...place, ...decision, explanation: expect.stringContaining("Bounded.") }],
    skipped: [],
  });
  expect(service.requests).toHaveLength(3);
});

test("a dry run lists the functions, and makes no call and no folder", async () => {
  const { status, stdout } = await scan("packet.c --dry-run --out dry --format json");
  expect(status).toBe(0);
  expect(JSON.parse(stdout).results).toMatchObject(Array(2).fill({ verdict: "unknown", basis: "not-run" }));
  expect([service.requests, existsSync(join(cwd, "dry"))]).toEqual([[], false]);
});

test.each([
  ["", 3],
  [" --allow-incomplete", 1],
])("a finding beside an unreadable file%s exits %i", async (flag, expected) => {
  const { status, stdout } = await scan(`packet.c binary.c types.h --format json${flag}`);
  expect(status).toBe(expected);
  expect(JSON.parse(stdout).skipped).toEqual([
    { path: "binary.c", reason: "it is a binary file, or UTF-16 without a byte order mark" },
  ]);
});

test("what init writes is found and works", async () => {
  const options = { cwd: folderWith({ "packet.c": source }) };
  expect((await vulmoot(["init"], options)).status).toBe(0);
  expect((await vulmoot(["scan", "packet.c", "--out", "run", ...modelFlags(service)], options)).status).toBe(1);
  expect(JSON.parse(readFileSync(join(options.cwd, "run/run.json"), "utf8")).config.knowledge.rules).toEqual(["cert"]);
});

describe("bad input", () => {
  test.each([
    ["packet.c missing.c", "missing.c: no such file"],
    ["empty.c", "empty.c: it is empty"],
    ["binary.c", "binary.c: it is a binary file"],
    ["types.h", "types.h: no C or C++ function"],
    ["packet.c --function verify_checksun", 'Did you mean "verify_checksum"'],
    ["packet.c --config bad.yaml", "bad.yaml: debate.maxRound: unknown key"],
    ["packet.c --set models.default.apiKeyEnv=ABSENT_API_KEY", "set the environment variable ABSENT_API_KEY"],
    ["packet.c --concurrency 0", "whole number from 1"],
  ])("%s exits 2 with one line, and spends nothing", async (args, cause) => {
    const { status, stdout, stderr } = await scan(args);
    expect(stderr).toMatch(/^error: .*\n$/);
    expect(stderr).toContain(cause);
    expect([status, stdout, service.requests]).toEqual([2, "", []]);
  });

  async function expectUnknown(args: string, cause: RegExp): Promise<void> {
    const { status, stdout, stderr } = await scan(`packet.c --format json ${args}`);
    expect(status).toBe(3);
    expect(JSON.parse(stdout).results).toMatchObject([{ verdict: "unknown" }, { verdict: "unknown" }]);
    expect(stderr).toMatch(cause);
    expect(stderr).not.toMatch(/^\s+at /m);
  }

  test("a dead endpoint leaves every function unknown", async () => {
    const dead = await startService(() => "");
    await dead.close();
    await expectUnknown(`--base-url ${dead.url} --set models.default.retryDelayMs=1`, /127\.0\.0\.1.*refused/i);
  });

  test("so does an unreadable reply", () => expectUnknown("--model openai-compatible:mumbler", /is unknown \(.*read/));
});
