// Scores embedded models on a seeded sample of the starter pairs:
//   node bench/embedded.mjs [--pairs 5] [--preset default] [--out FOLDER] MODEL...
// The leak guard keeps each pair out of what its agents look up. With --out, the runs are kept, and are resumed.
import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { loadStarterPairs } from "../dist/knowledge-bases/starter.js";
import { evaluate } from "../dist/src/index.js";

const { values, positionals: names } = parseArgs({
  allowPositionals: true,
  options: {
    pairs: { type: "string", default: "5" },
    preset: { type: "string", default: "default" },
    out: { type: "string" },
  },
});
if (names.length === 0) {
  console.error("Name at least one model, such as HuggingFaceTB/SmolLM2-360M-Instruct.");
  process.exit(2);
}

const scratch = mkdtempSync(join(tmpdir(), "vulmoot-bench-"));
process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));
const dataset = join(scratch, "starter.jsonl");
const lines = (await loadStarterPairs()).map(({ id, cwe, vulnerable, fixed }) =>
  JSON.stringify({ id, cwe, vulnerable, fixed }),
);
writeFileSync(dataset, lines.join("\n"));

const rows = [];
for (const name of names) {
  const out = join(values.out ?? scratch, `${values.preset}-${name.replace(/[^\w.-]/g, "-")}`);
  const { pairs, coin, spending } = await evaluate(dataset, {
    model: { provider: "embedded", name },
    preset: values.preset,
    limit: Number(values.pairs),
    cache: false,
    out,
    resume: existsSync(out),
  });
  const { calls, inputTokens, cachedTokens, outputTokens } = spending;
  rows.push({
    name,
    ...pairs,
    coin: coin * pairs.total,
    calls,
    read: inputTokens - cachedTokens,
    written: outputTokens,
  });
}
console.table(rows);
