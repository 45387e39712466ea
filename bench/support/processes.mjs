// Runs each contender, and each endpoint, in a process of its own.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";

export const pathOf = (relative) => fileURLToPath(new URL(relative, import.meta.url));
export const COMMAND = pathOf("../../dist/src/cli/bin.js");

const running = new Set();
process.on("exit", () => {
  for (const child of running) child.kill();
});

/** The child is stopped when the benchmark exits, at the latest. */
export function start(args, options, program = process.execPath) {
  const child = spawn(program, args, options);
  running.add(child);
  return child.on("close", () => running.delete(child));
}

export function homeIn(folder) {
  const env = { ...process.env, XDG_CACHE_HOME: join(folder, "cache"), XDG_DATA_HOME: join(folder, "data") };
  return { cwd: folder, env };
}

/** Waits until a child's stream has matched, and gives the match. */
export function printed(child, stream, pattern) {
  let all = "";
  return new Promise((resolve, reject) => {
    child[stream].on("data", (data) => {
      all += data;
      const match = pattern.exec(all);
      if (match) resolve(match[0]);
    });
    child.on("error", reject).on("close", () => reject(new Error(`${child.spawnargs.join(" ")} didn't start: ${all}`)));
  });
}

export function median(values) {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

/**
 * Runs Node with its cache and data under `folder`. Gives the seconds of `wall` and `cpu` from start to exit, the same
 * `before` the first model call and while `calling`, the number of `calls`, and the peak resident `megabytes`.
 */
export async function measured(label, args, folder, statuses = [0]) {
  const probe = new URL("probe.mjs", import.meta.url).href;
  const started = performance.now();
  const child = start(["--import", probe, ...args], { ...homeIn(folder), stdio: ["ignore", "pipe", "pipe", "pipe"] });
  const [[status], output, errors, used] = await Promise.all([once(child, "close"), ...child.stdio.slice(1).map(text)]);
  if (!statuses.includes(status)) throw new Error(`${label} exited with ${status}: ${errors.slice(-2000)}`);
  const figures = { wall: (performance.now() - started) / 1000, ...JSON.parse(used) };
  const rounded = (_key, value) => (typeof value === "number" ? Number(value.toFixed(2)) : value);
  console.error(`  ${label}: ${JSON.stringify(figures, rounded)}`);
  return { ...figures, output };
}

/** Starts a script that prints its base URL, and stops it when `use` has ended. */
export async function withEndpoint(args, use) {
  const child = start(args, { stdio: ["ignore", "pipe", "inherit"] });
  try {
    return await use(await printed(child, "stdout", /http:\S+/));
  } finally {
    child.kill();
  }
}
