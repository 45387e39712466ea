import { readdirSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { capped } from "../support/capped.js";
import { modelFlags } from "../support/command.js";
import { folderWith } from "../support/files.js";
import { startService } from "../support/service.js";
import { fn, repository, write } from "./support.js";

const upTo = (count: number): number[] => [...Array(count).keys()];

test("the run of 1,000 functions and one caller of them all is about 10 times that of 100", async () => {
  const service = await startService(() => JSON.stringify({ explanation: "Fine.", verdict: "benign" }));
  onTestFinished(() => service.close());
  const sizeOf = async (count: number): Promise<number> => {
    const calls = upTo(count).map((n) => `n += f${n}(n);`);
    const functions = upTo(count).map((n) => fn(`f${n}`, `return n + ${n};`));
    const cwd = folderWith({ "a.c": functions.join("") + fn("all", calls.join("\n  ")) });
    const args = ["scan", "a.c", "--out", "run", "--no-cache", ...modelFlags(service)];
    expect(await capped(args, cwd, { cpuSeconds: 120 })).toMatchObject({ status: 0 });
    return readdirSync(join(cwd, "run")).reduce((sum, name) => sum + statSync(join(cwd, "run", name)).size, 0);
  };
  expect((await sizeOf(1000)) / (await sizeOf(100))).toBeLessThan(11);
}, 900_000);

test("a change that moves 2,000 files and edits an #include in each is planned within the caps", async () => {
  const home = process.cwd();
  onTestFinished(() => process.chdir(home));
  const filesIn = (name: string) =>
    Object.fromEntries(
      upTo(2000).map((file) => [
        `${name}/${name}${file}.c`,
        [`#include "${name}/all.h"\n`, ...upTo(10).map((n) => fn(`f${file}_${n}`, `return n * ${file};`))].join(""),
      ]),
    );
  const cwd = repository(filesIn("old"));
  rmSync("old", { recursive: true });
  write(filesIn("new"));
  const args = ["scan", "--diff", "main", "--dry-run", "--format", "json", "--model", "ollama:unused"];
  const { status, stdout } = await capped(args, cwd, { cpuSeconds: 20 });
  expect(status).toBe(0);
  expect(JSON.parse(stdout)).toMatchObject({ results: [], skipped: [] });
  expect(stdout).toContain("new/new1999.c");
}, 300_000);
