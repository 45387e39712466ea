import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { launch, service } from "../../run/workers/cluster.js";
import { modelFlags, vulmoot } from "../../support/command.js";
import { folderWith } from "../../support/files.js";
import { startRedis } from "../../support/redis.js";
import { sarifErrors } from "../../support/sarif-schema.js";
import type { ServiceRequest } from "../../support/service.js";
import { alert, at, byMessage, logOf, replyTo, treeWith, withoutAdditions } from "./support.js";

const SAMPLE = `#include <string.h>
static char table[8];

int pick(int *p, int n)
{
  int *q = 0;
  if (n > 3)
    q = p;
  return *q;
}

char *greet(void)
{
  strcpy(table, "hello");
  return table;
}
`;

/** Calls only the alerts about a null pointer true. */
function answer({ body }: ServiceRequest): string {
  const prompt = body.messages.map(({ content }) => content).join("\n");
  return replyTo(prompt.replace(/^Message: (?=.*null pointer)/m, "Message: true "));
}

test("what clang, cppcheck and flawfinder write is triaged, comes back whole, and fits the schema", async () => {
  const cwd = folderWith({ "src/sample.c": SAMPLE });
  const run = (program: string, ...args: string[]) => execFileSync(program, args, { cwd, stdio: "pipe" });
  run("clang", "--analyze", "-Xanalyzer", "-analyzer-output=sarif", "-o", "clang.sarif", "src/sample.c");
  run(
    process.env.CPPCHECK ?? "cppcheck",
    "--enable=warning",
    "--output-format=sarif",
    "--output-file=cppcheck.sarif",
    "src",
  );
  writeFileSync(join(cwd, "flawfinder.sarif"), run("flawfinder", "--sarif", "src"));
  const files = ["clang.sarif", "cppcheck.sarif", "flawfinder.sarif"];
  const model = await service(answer);
  const triage = (...args: string[]) => vulmoot(["triage", ...args, ...modelFlags(model)], { cwd });

  const { results } = JSON.parse((await triage(...files, "--format", "json")).stdout);
  expect(results).toMatchObject([
    { status: "confirmed", tool: "clang", rule: "core.NullDereference", path: "src/sample.c", line: 9 },
    { status: "confirmed", tool: "Cppcheck", rule: "nullPointer", function: "pick", line: 9 },
    { status: "dismissed", tool: "Flawfinder", function: "(outside functions)", line: 2 },
    { status: "dismissed", tool: "Flawfinder", function: "greet", line: 14 },
  ]);
  expect(JSON.stringify(model.requests)).toContain("src/sample.c:6: 'q' initialized to a null pointer value");

  for (const file of files) {
    const input = JSON.parse(readFileSync(join(cwd, file), "utf8"));
    const { status, stdout } = await triage(file, "--format", "sarif");
    expect(status).toBe(file === "flawfinder.sarif" ? 0 : 1);
    expect(sarifErrors(JSON.parse(stdout))).toBeNull();
    expect(withoutAdditions(JSON.parse(stdout), input)).toEqual(input);
  }
  const all = JSON.parse((await triage(...files, "--format", "sarif")).stdout);
  expect([all.runs.length, sarifErrors(all)]).toEqual([3, null]);
});

test("a worker with no tree and no SARIF file gives the same output", async () => {
  const { root } = treeWith(logOf([alert("false"), alert("true", at("a.c", 12)), alert("true", at("gone.c", 1))]));
  const [redis, served, own] = await Promise.all([startRedis(), service(byMessage), service(byMessage)]);
  await launch(["worker", "--redis", redis.url, ...modelFlags(served)]).says("waiting");
  const args = ["triage", "in.sarif", "--format", "sarif", ...modelFlags(own)];
  const spread = await launch([...args, "--redis", redis.url], { cwd: root }).finished;
  expect([served.requests.length, own.requests.length]).toEqual([6, 0]);
  expect(spread).toMatchObject({ status: 3, stdout: (await launch(args, { cwd: root }).finished).stdout });
});
