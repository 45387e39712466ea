import { execFileSync } from "node:child_process";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { scan } from "../../src/index.js";
import { openRepository } from "../../src/inputs/repository/repository.js";
import { repositoryCodeMap } from "../../src/scan/code-map.js";
import { folderWith } from "../support/files.js";

const dry = { preset: "basic", model: "ollama:any", dryRun: true, notify: (): void => {} };
const CODE = "int f(int n) { return n; }\n";

test("reads a named pipe that is named, and skips one that is met in a folder", async () => {
  const folder = folderWith({ "a.c": CODE });
  const pipe = join(folder, "p.c");
  execFileSync("mkfifo", [pipe]);
  expect((await scan(folder, dry)).skipped).toMatchObject([{ path: pipe, reason: "it is not a regular file" }]);
  const [{ results }] = await Promise.all([scan(pipe, dry), writeFile(pipe, CODE)]);
  expect(results).toMatchObject([{ path: pipe, function: "f" }]);
});

test("names the line of standard input that passes a limit", async () => {
  const stdin = `\nint f() ${"{".repeat(600)}`;
  await expect(scan("-", { ...dry, stdin })).rejects.toThrow(/^standard input: line 2: /);
});

test("a tool suggests names from the whole tree", async () => {
  const repository = openRepository(folderWith({ "a.c": CODE, "far/b.c": "void parse_header(void) {}" }));
  const map = repositoryCodeMap(repository, { id: "f", name: "f", code: CODE, language: "c", startLine: 1 }, "a.c");
  expect(await map.lookUp({ want: "body", name: "parse_heder", most: 3 })).toEqual({
    kind: "unknown",
    nearest: ["parse_header", "f"],
  });
});

test("a dry run's upper bound holds the tool outputs that MAVUL's architect reads", async () => {
  const architectCost = async (maxToolCalls: number): Promise<number> => {
    const priced = (input: number) => ({ provider: "ollama", name: "any", price: { input, output: 0 } }) as const;
    const { estimate } = await scan("-", {
      ...dry,
      ...{ stdin: CODE, preset: "mavul", model: undefined },
      models: { default: priced(0), paid: priced(1e6) },
      agents: { analyst: { maxToolCalls }, architect: { model: "paid" } },
    });
    return estimate?.most.cost ?? 0;
  };
  // The architect speaks twice: after one more call, then after two. An output is up to 4,000 tokens.
  expect((await architectCost(2)) - (await architectCost(1))).toBeGreaterThan(3 * 4000);
});
