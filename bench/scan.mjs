// Measures `scan --dry-run`, call graph included: node bench/scan.mjs FOLDER...
// It scans a copy of every tenth source file and a copy of them all, each in a process of its own.
import { spawnSync } from "node:child_process";
import { cpSync, mkdtempSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, relative } from "node:path";
import { fileURLToPath } from "node:url";
import { rootOf, sourceFilesIn } from "../dist/src/inputs/repository/walk.js";

const folders = process.argv.slice(2);
if (folders.length === 0) {
  console.error("Usage: node bench/scan.mjs FOLDER...");
  process.exit(2);
}
const command = fileURLToPath(new URL("../dist/src/cli/bin.js", import.meta.url));
const reporter = `data:text/javascript,import { writeSync } from "node:fs";
  process.on("exit", () => writeSync(3, JSON.stringify(process.resourceUsage())));`;
const root = rootOf(folders).folder;
const round = (value) => Number(value.toFixed(2));

function measure(files) {
  const copy = mkdtempSync(join(tmpdir(), "vulmoot-bench-"));
  try {
    for (const file of files) cpSync(file, join(copy, relative(root, file)), { dereference: true });
    const { status, output } = spawnSync(
      process.execPath,
      ["--import", reporter, command, "scan", ".", "--dry-run", "--format", "json", "--model", "ollama:unused"],
      { cwd: copy, stdio: ["ignore", "pipe", "pipe", "pipe"], encoding: "utf8", maxBuffer: 2 ** 29 },
    );
    if (status !== 0) throw new Error(`The scan failed: ${output[2]}`);
    const { results, skipped } = JSON.parse(output[1]);
    const { userCPUTime, systemCPUTime, maxRSS } = JSON.parse(output[3]);
    const megabytes = files.reduce((sum, file) => sum + statSync(file).size, 0) / 1e6;
    const cpuSeconds = (userCPUTime + systemCPUTime) / 1e6;
    return {
      megabytes: round(megabytes),
      functions: results.length,
      skipped: skipped.length,
      cpuSeconds: round(cpuSeconds),
      megabytesPerCpuSecond: round(megabytes / cpuSeconds),
      peakMegabytes: Math.round(maxRSS / 1024),
    };
  } finally {
    rmSync(copy, { recursive: true });
  }
}

const files = folders.flatMap((folder) => sourceFilesIn(folder).files);
const tenth = measure(files.filter((_, index) => index % 10 === 0));
const whole = measure(files);
const growth = { input: round(whole.megabytes / tenth.megabytes), time: round(whole.cpuSeconds / tenth.cpuSeconds) };
console.log(JSON.stringify({ tenth, whole, growth }, undefined, 2));
