// Measures for docs/internals/measurements.md: VULMOOT_DATA=FOLDER npm run bench -- [PART...] [--runs N] [--pairs N]
// The targets, then the figures behind them, go to standard output, and each single measurement to standard error.
import { mkdtempSync, rmSync } from "node:fs";
import { cpus, loadavg, tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";

const DEFAULT_PARTS = ["precedent", "callers", "debate", "memory"];
const PARTS = [...DEFAULT_PARTS, "search", "help", "size", "workers"];
const NEED_DATA = ["debate", "precedent", "search", "memory", "workers"];

function refuse(message) {
  console.error(`${message}\nUsage: npm run bench -- [${PARTS.join("|")}]... [--runs N] [--pairs N]`);
  process.exit(2);
}

function readArguments() {
  const options = { runs: { type: "string", default: "3" }, pairs: { type: "string" } };
  try {
    return parseArgs({ options, allowPositionals: true });
  } catch (error) {
    return refuse(error.message);
  }
}

const { values, positionals } = readArguments();
const parts = positionals.length > 0 ? positionals : DEFAULT_PARTS;
const data = process.env.VULMOOT_DATA;
for (const part of parts) if (!PARTS.includes(part)) refuse(`There is no part named ${part}.`);
for (const [flag, value] of Object.entries(values))
  if (!/^[1-9]\d*$/.test(value)) refuse(`--${flag} must be a whole number from 1 up.`);
if (!data && parts.some((part) => NEED_DATA.includes(part))) refuse("Set VULMOOT_DATA to a folder that holds pairvul.");

const scratch = mkdtempSync(join(tmpdir(), "vulmoot-bench-"));
process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => process.exit(3));

const rows = [];
for (const part of parts) {
  console.error(`${part}: load average ${loadavg()[0].toFixed(1)}`);
  const { measure } = await import(`./parts/${part}.mjs`);
  const folder = mkdtempSync(join(scratch, part));
  rows.push(...(await measure({ data, folder, runs: Number(values.runs), pairs: Number(values.pairs) || undefined })));
  rmSync(folder, { recursive: true });
}

const isMissed = ({ value, most = Infinity, least = 0 }) => !(value <= most && value >= least);
function print(rows) {
  if (rows.length > 0) console.log("\n| Measure | Result | Target | | From |\n| --- | --- | --- | --- | --- |");
  for (const row of rows) {
    const target = row.most ? `at most ${+row.most.toPrecision(3)}` : row.least ? `at least ${row.least}` : "";
    const verdict = target && (isMissed(row) ? "missed" : "met");
    console.log(`| ${row.name} | ${row.value.toPrecision(3)} | ${target} | ${verdict} | ${row.from} |`);
  }
}

console.log(`${cpus().length} cores of ${cpus()[0].model}, Node ${process.version}`);
print(rows.filter(({ most, least }) => most || least));
print(rows.filter(({ most, least }) => !most && !least));
process.exitCode = rows.some(isMissed) ? 1 : 0;
