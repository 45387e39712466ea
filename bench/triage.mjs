// Measures `vulmoot triage`.
//
//   node bench/triage.mjs alerts FOLDER       writes both halves of each starter pair to FOLDER/tree, what clang, cppcheck
//                                             and flawfinder say of them to FOLDER/*.sarif, and FOLDER/groups.json
//   node bench/triage.mjs score RUN LABELS    counts a triage of those files by LABELS: { SUBJECT: { "true": BOOLEAN } }
//   node bench/triage.mjs dry-run             times a dry run of 10,000 alerts, and counts how often a file is parsed
//
// The three tools must be on PATH, or cppcheck in CPPCHECK. Don't triage with the starter pairs as knowledge.
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { digest } from "../dist/core/json.js";
import { loadStarterPairs } from "../dist/knowledge-bases/starter.js";
import { loadRun, triage } from "../dist/src/index.js";
import { blankComments } from "../dist/src/inputs/source/comments.js";
import { triageResultOf } from "../dist/src/scan/triage/result.js";
import { COMMAND, measured, pathOf } from "./support/processes.mjs";

const LIBRARIES = ["assert", "errno", "limits", "stdbool", "stdint", "stdio", "stdlib", "string", "unistd"];
const COMMON = `${LIBRARIES.map((name) => `#include <${name}.h>`).join("\n")}
#define ARRAY_SIZE(array) (sizeof(array) / sizeof((array)[0]))
struct mutex { bool held; };
void mutex_lock(struct mutex *mutex);
void mutex_unlock(struct mutex *mutex);
static inline uint16_t get_be16(const uint8_t *p) { return p[0] << 8 | p[1]; }
static inline uint32_t get_be32(const uint8_t *p) { return (uint32_t)get_be16(p) << 16 | get_be16(p + 2); }
`;
const TOOLS = ["clang", "cppcheck", "flawfinder"];

const readJson = (path) => JSON.parse(readFileSync(path, "utf8"));

function write(path, content) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, typeof content === "string" ? content : `${JSON.stringify(content, null, 2)}\n`);
}

/** What a pair's test driver declares for it, less the comments and checks that tell what its flaw is. */
function headerOf({ id }) {
  const driver = readFileSync(
    pathOf(`../../test/knowledge-bases/starter-pairs/${id.replace("starter-", "")}.c`),
    "utf8",
  );
  const lines = blankComments(driver.split('#include "half.c"')[0]).split("\n");
  return `#include "../common.h"\n${lines.filter((line) => line.trim() && !/harness\.h|ENSURE/.test(line)).join("\n")}\n`;
}

async function writeAlerts(folder) {
  const tree = resolve(folder, "tree");
  const halves = (await loadStarterPairs())
    .flatMap((pair) => ["vulnerable", "fixed"].map((half) => ({ pair, half, order: digest(pair[half]) })))
    .sort((a, b) => (a.order < b.order ? -1 : 1));
  const files = halves.map((_, index) => `${String(index).padStart(3, "0")}/unit.c`);
  write(join(tree, "common.h"), COMMON);
  for (const [index, { pair, half }] of halves.entries()) {
    write(join(tree, files[index]), `#include "unit.h"\n\n${pair[half]}`);
    write(join(tree, dirname(files[index]), "unit.h"), headerOf(pair));
  }
  const run = (program, ...args) => execFileSync(program, args, { cwd: tree, encoding: "utf8", stdio: "pipe" });
  const [clang, cppcheck, flawfinder] = TOOLS.map((tool) => resolve(folder, `${tool}.sarif`));
  const logs = files.map((file) => {
    run("clang", "--analyze", "-Xanalyzer", "-analyzer-output=sarif", "-o", clang, file);
    return readJson(clang);
  });
  write(clang, { ...logs[0], runs: logs.flatMap(({ runs }) => runs) });
  const flags = ["--quiet", "--enable=warning,portability", "--inconclusive", "--output-format=sarif"];
  run(process.env.CPPCHECK ?? "cppcheck", ...flags, `--output-file=${cppcheck}`, ...files);
  write(flawfinder, run("flawfinder", "--sarif", ...files));
  const { results } = await triage([clang, cppcheck, flawfinder], { root: tree, dryRun: true, preset: "basic" });
  const unread = results.find(({ id }) => id === undefined);
  if (unread) throw new Error(`${unread.path}: ${unread.explanation}`);
  const halfOf = ({ path }) => halves[Number.parseInt(path, 10)];
  const bySubject = (value) => Object.fromEntries(results.map((alert) => [alert.id, value(halfOf(alert))]));
  write(
    join(folder, "groups.json"),
    bySubject(({ pair }) => pair.id),
  );
  write(
    join(folder, "halves.json"),
    bySubject(({ half }) => half),
  );
  return { files: files.length, alerts: results.length };
}

async function score(folder, labelsFile) {
  const labels = readJson(labelsFile);
  const counts = {};
  for (const { id, tool, status } of triageResultOf(await loadRun(folder)).results) {
    if (typeof labels[id]?.true !== "boolean") throw new Error(`${labelsFile} has no label for ${id}.`);
    for (const group of ["all", tool]) {
      counts[group] ??= { true: {}, false: {} };
      const cell = counts[group][labels[id].true];
      for (const key of ["alerts", status]) cell[key] = (cell[key] ?? 0) + 1;
    }
  }
  return counts;
}

/** 500 files of 40 functions, and 20 alerts in each file. Neighbouring alerts are in different files. */
async function dryRun() {
  const [files, functions, alerts] = [500, 40, 10_000];
  const folder = mkdtempSync(join(tmpdir(), "vulmoot-bench-"));
  const pairs = await loadStarterPairs();
  const starts = Array.from({ length: files }, (_, file) => {
    const codes = Array.from({ length: functions }, (_, index) =>
      pairs[(file + index) % pairs.length].fixed.replace("(", `_${file}_${index}(`),
    );
    write(join(folder, `src/${file}.c`), codes.join(""));
    return codes.map((_, index) => codes.slice(0, index).join("").split("\n").length);
  });
  const at = (file, index) => ({
    physicalLocation: { artifactLocation: { uri: `src/${file}.c` }, region: { startLine: starts[file][index] + 2 } },
  });
  const results = Array.from({ length: alerts }, (_, index) => {
    const [file, one] = [index % files, Math.floor(index / files)];
    const steps = [at((index * 7 + one) % files, one), at(file, one)].map((location) => ({ location }));
    const codeFlows = [{ threadFlows: [{ locations: steps }] }];
    return { ruleId: "overflow", message: { text: "It may overflow." }, locations: [at(file, one)], codeFlows };
  });
  write(join(folder, "all.sarif"), { version: "2.1.0", runs: [{ tool: { driver: { name: "bench" } }, results }] });
  try {
    const args = [COMMAND, "triage", "all.sarif", "--dry-run", "--format", "json", "--model", "ollama:unused"];
    const { wall, cpu, megabytes, output } = await measured("dry run", args, folder);
    // V8's coverage counts the calls of each function. It slows the program, so this is a run of its own.
    const env = { ...process.env, NODE_V8_COVERAGE: join(folder, "coverage") };
    execFileSync(process.execPath, args, { cwd: folder, env, stdio: "ignore" });
    const parses = readdirSync(env.NODE_V8_COVERAGE)
      .flatMap((name) => readJson(join(env.NODE_V8_COVERAGE, name)).result)
      .flatMap((script) => script.functions)
      .find(({ functionName }) => functionName === "findFunctions").ranges[0].count;
    return { alerts: JSON.parse(output).results.filter(({ id }) => id).length, files, parses, wall, cpu, megabytes };
  } finally {
    rmSync(folder, { recursive: true });
  }
}

const [name, ...args] = process.argv.slice(2);
const command = { alerts: writeAlerts, score, "dry-run": dryRun }[name];
if (command?.length !== args.length) {
  console.error("Usage: node bench/triage.mjs alerts FOLDER | score RUN LABELS | dry-run");
  process.exit(2);
}
console.log(JSON.stringify(await command(...args), undefined, 2));
