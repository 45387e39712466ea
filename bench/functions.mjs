// Measures the function finder against Universal Ctags: node bench/functions.mjs [--list] FOLDER...
// A tag is found when a function covers its line and has its name. --list prints every difference.
// With --objects BUILD, the judge is the compiler instead: see support/emitted-functions.mjs.
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { findFunctions } from "../dist/src/inputs/source/functions.js";
import { decodeText } from "../dist/src/io/files/decode.js";
import { compareWithObjects } from "./support/emitted-functions.mjs";

const options = { list: { type: "boolean" }, objects: { type: "string" } };
const { values, positionals } = parseArgs({ options, allowPositionals: true });
if (positionals.length === 0) {
  console.error("Usage: node bench/functions.mjs [--list] [--objects BUILD] FOLDER...");
  process.exit(2);
}

if (values.objects) {
  console.log(JSON.stringify(await compareWithObjects(positionals, values.objects, values.list)));
  process.exit(0);
}

const paths = positionals
  .flatMap((folder) => readdirSync(folder, { recursive: true, withFileTypes: true }))
  .filter((entry) => entry.isFile() && /\.(c|h|cc|cpp|cxx|hpp|hh)$/i.test(entry.name))
  .map((entry) => join(entry.parentPath, entry.name));

const total = { files: paths.length, tags: 0, found: 0, covered: 0, functions: 0, untagged: 0, unread: 0, refused: 0 };

function count(kind, place) {
  if (kind in total) total[kind]++;
  if (values.list) console.log(`${kind} ${place}`);
}

const functionsByPath = new Map();
let bytes = 0;
const before = process.cpuUsage();
for (const path of paths) {
  const content = readFileSync(path);
  bytes += content.length;
  try {
    const text = decodeText(content);
    if (text === undefined) throw new Error(`${path} is binary`);
    const { functions, unread } = await findFunctions(text, path);
    functionsByPath.set(path, functions);
    for (const region of unread) count("unread", `${path}:${region.startLine}-${region.endLine} ${region.reason}`);
  } catch (error) {
    count("refused", error.message);
  }
}
const { user, system } = process.cpuUsage(before);
const peakMegabytes = Math.round(process.resourceUsage().maxRSS / 1024);

const tags = execFileSync("ctags", ["-x", "--_xformat=%F\t%n\t%N", "--kinds-C=f", "--kinds-C++=f", "-L", "-"], {
  input: paths.join("\n"),
  encoding: "utf8",
  maxBuffer: 2 ** 30,
});
const bare = (name) => name.replace(/\s/g, "").replace(/(?<=\w)<.*>|(?<=\w)\(.+\)/, "");
const tagged = new Set();
for (const row of tags.split("\n").filter(Boolean)) {
  const [path, line, name] = row.split("\t");
  // Ctags makes up such a name for each lambda.
  if (name.startsWith("__anon")) continue;
  total.tags++;
  const covering = (functionsByPath.get(path) ?? []).filter((one) => one.startLine <= line && line <= one.endLine);
  for (const one of covering) tagged.add(one);
  if (covering.length > 0) total.covered++;
  if (covering.some((one) => `::${bare(one.name)}`.endsWith(`::${bare(name)}`))) total.found++;
  else count(covering.length > 0 ? "renamed" : "missed", `${path}:${line} ${name} ${covering[0]?.name ?? ""}`);
}
for (const [path, functions] of functionsByPath) {
  total.functions += functions.length;
  for (const one of functions)
    if (!tagged.has(one) && !one.isRegion) count("untagged", `${path}:${one.startLine} ${one.name}`);
}

const percent = (part) => `${((100 * part) / total.tags).toFixed(2)}%`;
console.log(
  JSON.stringify({
    ...total,
    recall: percent(total.found),
    recallUnderAnyName: percent(total.covered),
    megabytes: Number((bytes / 1e6).toFixed(1)),
    megabytesPerCpuSecond: Number((bytes / (user + system)).toFixed(1)),
    peakMegabytes,
  }),
);
