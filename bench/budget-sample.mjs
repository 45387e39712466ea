// Draws the samples of "Does debate pay?" in docs/internals/measurements.md: node bench/budget-sample.mjs CLONES OUT
// CLONES holds a clone of each project under its name. Every draw goes by digest, so it is the same everywhere.
import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { digest } from "../dist/core/json.js";
import { roleOf } from "../dist/src/eval/mine/paths.js";
import { mine } from "../dist/src/index.js";
import { blankComments } from "../dist/src/inputs/source/comments.js";
import { findFunctions } from "../dist/src/inputs/source/functions.js";

const SINCE = "2026-05-01";
const MOST_LINES = 200;
const PAIRS_PER_PROJECT = 20;
const ORDINARY_PER_PROJECT = 11;

/** Each project's revision, then what it vendors or changes in every commit. */
const PROJECTS = {
  tuning: { gpac: ["d34570e3d994", "src/quickjs"], ImageMagick: ["b66b0750b973"], OpenSC: ["14c80b0ab932"] },
  test: {
    curl: ["5c61e168698a"],
    FreeRDP: ["9626564421df"],
    libarchive: ["4fe6c584b6e5"],
    libxml2: ["c8eaf2236ff1"],
    mruby: ["06ed794af7cf"],
    openexr: ["cfa2502daac8"],
    radare2: ["b281ec86b4c4"],
    SDL: ["38aace93598b", "src/hidapi", "src/libm"],
    vim: ["b3526a91b827", "src/version.c", "src/libvterm", "src/xdiff"],
    wolfssh: ["581053bcf6a4"],
  },
};

const [clones, out] = process.argv.slice(2);
if (!out) {
  console.error("Usage: node bench/budget-sample.mjs CLONES OUT");
  process.exit(2);
}

const isShort = (code) => code.split("\n").length <= MOST_LINES;
const shuffled = (list, keyOf) => list.toSorted((a, b) => (digest(keyOf(a)) < digest(keyOf(b)) ? -1 : 1));

/** At most one pair of each function. */
async function pairsOf(project, [revision, ...exclude]) {
  const pairs = [];
  for await (const pair of mine(join(clones, project), { since: SINCE, revision, exclude })) {
    if (isShort(pair.vulnerable) && isShort(pair.fixed)) pairs.push(pair);
  }
  const byFunction = new Map(shuffled(pairs, ({ id }) => id).map((pair) => [pair.function, pair]));
  return [...byFunction.values()].slice(0, PAIRS_PER_PROJECT);
}

/** One function of each of some source files. Nobody checked them: they are only presumed benign. */
async function ordinaryOf(project, [revision, ...exclude], pairs) {
  const git = (...args) => execFileSync("git", ["-C", join(clones, project), ...args], { maxBuffer: 1e8 }).toString();
  const files = git("ls-tree", "-r", "--name-only", revision)
    .split("\n")
    .filter((file) => /\.(c|cpp)$/.test(file) && roleOf(file) === "product")
    .filter((file) => !exclude.some((start) => file.startsWith(start)));
  const drawn = [];
  for (const file of shuffled(files, (file) => file)) {
    const { functions, language } = await findFunctions(git("show", `${revision}:${file}`), file);
    const unpaired = functions.filter(({ name, code }) => isShort(code) && !pairs.some((it) => it.function === name));
    const [first] = shuffled(unpaired, ({ code }) => code);
    if (!first) continue;
    const code = blankComments(first.code).replace(/ +$/gm, "");
    drawn.push({ id: digest(code).slice(0, 12), project, file, function: first.name, language, code, label: 0 });
    if (drawn.length === ORDINARY_PER_PROJECT) break;
  }
  return drawn;
}

mkdirSync(out, { recursive: true });
for (const [set, projects] of Object.entries(PROJECTS)) {
  const drawn = { pairs: [], ordinary: [] };
  for (const [project, pins] of Object.entries(projects)) {
    const pairs = await pairsOf(project, pins);
    drawn.pairs.push(...pairs);
    drawn.ordinary.push(...(await ordinaryOf(project, pins, pairs)));
  }
  for (const [kind, records] of Object.entries(drawn)) {
    writeFileSync(join(out, `${set}-${kind}.jsonl`), records.map((record) => `${JSON.stringify(record)}\n`).join(""));
    console.log(`${set}-${kind}.jsonl: ${records.length}`);
  }
}
