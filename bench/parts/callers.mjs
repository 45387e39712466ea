// The size of a scan's run at two sizes of one shape: many small functions, and one that calls them all.
import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { megabytesIn } from "../support/folder-size.mjs";
import { COMMAND, measured, pathOf, withEndpoint } from "../support/processes.mjs";

async function runSize(count, folder, url) {
  const each = (line) => Array.from({ length: count }, (_, n) => line(n)).join("\n");
  const small = each((n) => `int step${n}(int *p)\n{\n    return p[${n}] + 1;\n}`);
  const caller = `int all(int *p)\n{\n    int sum = 0;\n${each((n) => `    sum += step${n}(p);`)}\n    return sum;\n}`;
  writeFileSync(join(folder, "steps.c"), `${small}\n${caller}\n`);
  const model = ["--model", "openai-compatible:any", "--base-url", url, "--no-cache", "--concurrency", "32"];
  const args = [COMMAND, "scan", "steps.c", ...model, "--out", "run", "--format", "json"];
  const { output } = await measured(`scan of ${count} functions and their caller`, args, folder);
  if (JSON.parse(output).results.length !== count + 1)
    throw new Error(`The scan didn't review ${count + 1} functions.`);
  const size = megabytesIn(join(folder, "run"));
  rmSync(join(folder, "run"), { recursive: true });
  return size;
}

export function measure({ folder }) {
  return withEndpoint([pathOf("trivial-endpoint.mjs")], async (url) => {
    const [small, large] = [await runSize(100, folder, url), await runSize(1000, folder, url)];
    const name = "The run of 1,000 small functions and one caller of them all, over that of 100";
    return [{ name, value: large / small, most: 10, from: `${large.toFixed(2)} MB over ${small.toFixed(2)} MB` }];
  });
}
