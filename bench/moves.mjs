// Measures `scan --diff --dry-run` of a change that moves a folder and edits an #include in each of its files:
// node bench/moves.mjs. The time is that of the scan and of the git commands that it starts.
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const command = fileURLToPath(new URL("../dist/src/cli/bin.js", import.meta.url));

function writeFiles(folder, name, count) {
  mkdirSync(join(folder, name));
  for (let file = 0; file < count; file++) {
    const functions = Array.from(
      { length: 10 },
      (_, at) => `int f${file}_${at}(int n)\n{\n  n += ${at};\n  return n * ${file};\n}\n`,
    );
    writeFileSync(join(folder, name, `${name}${file}.c`), `#include "${name}/all.h"\n${functions.join("")}`);
  }
}

function measure(files) {
  const cwd = mkdtempSync(join(tmpdir(), "vulmoot-bench-"));
  const run = (program, ...args) => execFileSync(program, args, { cwd, encoding: "utf8", maxBuffer: 2 ** 29 });
  try {
    writeFiles(cwd, "old", files);
    run("git", "init", "--quiet");
    run("git", "add", ".");
    run("git", "-c", "user.name=bench", "-c", "user.email=bench@example.com", "commit", "-m", "Start");
    rmSync(join(cwd, "old"), { recursive: true });
    writeFiles(cwd, "new", files);
    const flags = ["scan", "--diff", "HEAD", "--dry-run", "--format", "json", "--model", "ollama:unused"];
    const output = run("sh", "-c", '"$@" && times', "sh", process.execPath, command, ...flags)
      .trimEnd()
      .split("\n");
    const cpuSeconds = [...output.at(-1).matchAll(/(\d+)m([\d.]+)s/g)].reduce(
      (sum, [, m, s]) => sum + m * 60 + Number(s),
      0,
    );
    const { results, notes } = JSON.parse(output.slice(0, -2).join("\n"));
    return { files, reviews: results.length, notes: notes.length, cpuSeconds: Number(cpuSeconds.toFixed(2)) };
  } finally {
    rmSync(cwd, { recursive: true });
  }
}

const [few, many] = [measure(200), measure(2000)];
console.log(JSON.stringify({ few, many, growth: Number((many.cpuSeconds / few.cpuSeconds).toFixed(1)) }, undefined, 2));
