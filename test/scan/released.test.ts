import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { replay, scan } from "../../src/index.js";
import { scanStatus } from "../../src/scan/result.js";
import { ROOT } from "../support/command.js";
import { folderWith } from "../support/files.js";
import { startService } from "../support/service.js";
import { quiet, repository, saying, write } from "./support.js";

const STORED = join(ROOT, "test/fixtures/scans-format-1");
const filesOf = (folder: string) =>
  Object.fromEntries(["a.c", "b.c"].map((name) => [name, readFileSync(join(STORED, folder, name))]));

function enterTree(): void {
  repository(filesOf("before"));
  write(filesOf("after"));
}

/** The options that go on with a stored run, and the numbered code of each request that is then sent. */
async function stopped(run: string) {
  enterTree();
  const out = join(folderWith(), "run");
  cpSync(join(STORED, run), out, { recursive: true });
  const asked: string[] = [];
  const service = await startService(({ body }) => {
    asked.push(body.messages[1].content.match(/^\d+\| .*/gm).join("\n"));
    return JSON.stringify({ explanation: "Fine.", verdict: "benign" });
  });
  onTestFinished(() => service.close());
  const model = { model: "openai-compatible:test", baseUrl: service.url, cache: false };
  return { asked, options: { ...quiet, ...model, out, resume: true, ...(run === "diff" && { diff: "main" }) } };
}

test("a stored baseline holds every finding that it held, also in text that was decoded wrongly", async () => {
  enterTree();
  const options = { ...quiet, model: saying("vulnerable"), baseline: join(STORED, "baseline.txt") };
  const accepted = async () =>
    (await scan(".", options)).results.filter((one) => one.inBaseline).map((one) => one.function);
  expect(await accepted()).toEqual(["greet_unsafe", "table_unsafe", expect.stringContaining("peek_unsafe")]);
  write({ "a.c": filesOf("before")["a.c"] });
  expect(await accepted()).not.toContain("greet_unsafe");
});

test.each(["tree", "diff"])("a stopped scan of a %s goes on, and pays for nothing twice", async (run) => {
  const { asked, options } = await stopped(run);
  expect(scanStatus(await scan(".", { ...options, maxCalls: 1 }))).toBe(3);
  const result = await scan(".", options);
  expect(asked.join("\n")).not.toMatch(/greet_unsafe|copy_unsafe|int bounded/);
  for (const name of ["table_unsafe", "peek_unsafe", "int last"]) expect(asked.join("\n")).toContain(name);
  // The stored run never listed the function that a macro makes.
  if (run === "tree") expect(asked.join("\n")).toContain("GETTER");
  expect(result.summary).toMatchObject({ unknown: 0, vulnerable: 2 });
  // Changed code voids its suppression, which the stored run had taken.
  expect(result.summary.suppressed).toBe(run === "diff" ? 0 : 1);
  const paid = asked.length;
  expect((await scan(".", options)).results).toEqual(result.results);
  expect(asked.length).toBe(paid);
  await replay(options.out, { notify: quiet.notify });
});

test.each([
  ["tree", "to[n + 2]", "to[n + 3]"],
  ["tree", "int last(int n) { return bounded(n) + 2; }", ""],
  ["diff", "n < 4", "n < 5"],
])("a stopped scan of a %s is refused once %s is edited", async (run, old, edited) => {
  const { asked, options } = await stopped(run);
  write({ "b.c": readFileSync("b.c", "utf8").replace(old, edited) });
  await expect(scan(".", options)).rejects.toThrow(/can't be resumed.* in b\.c has changed/);
  expect(asked).toEqual([]);
});
