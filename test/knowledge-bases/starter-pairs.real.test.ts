import { execFileSync, type SpawnSyncReturns, spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { folderWith } from "../support/files.js";
import { driverFolder, driverName, readStarterPairs } from "./starter-pairs-files.js";

const flags = [
  "-std=gnu11",
  "-O0",
  "-fsanitize=address,undefined",
  "-fno-sanitize-recover=all",
  "-Werror=implicit-function-declaration",
  "-Werror=incompatible-pointer-types",
  // Older AddressSanitizer runtimes crash at random when a position-independent program loads into their heap.
  "-no-pie",
];

function run(driver: string, half: string): SpawnSyncReturns<string> {
  const folder = folderWith({ "half.c": half });
  const program = join(folder, "driver");
  execFileSync("gcc", [...flags, "-I", folder, driver, "-o", program], { stdio: "pipe" });
  return spawnSync(program, { encoding: "utf8", timeout: 20_000, env: { ASAN_OPTIONS: "detect_leaks=0:symbolize=0" } });
}

it.each(readStarterPairs())("$id fails in the expected way before its fix and not after", (pair) => {
  const driver = join(driverFolder, driverName(pair));
  const report = /^\/\/ expect: (.+)/.exec(readFileSync(driver, "utf8"))?.[1];
  if (!report) throw new Error(`${driver} must start with "// expect: PATTERN".`);

  const vulnerable = run(driver, pair.vulnerable);
  expect(vulnerable.stderr).toMatch(new RegExp(report, "s"));
  expect(vulnerable.stdout).toBe("ordinary\n");
  expect(vulnerable.status).not.toBe(0);

  expect(run(driver, pair.fixed)).toMatchObject({ status: 0, stdout: "ordinary\ntrigger\n", stderr: "" });
});
