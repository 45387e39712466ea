import { spawn } from "node:child_process";
import { once } from "node:events";
import { text } from "node:stream/consumers";
import { BIN, type Finished } from "./command.js";

/**
 * Runs the built command with 256 MB of heap and this much CPU time, past which it is killed. Other work on the machine
 * doesn't count toward either. `input` is a shell command that feeds it.
 */
export async function capped(
  args: readonly string[],
  cwd: string,
  { cpuSeconds = 15, input = "true" } = {},
): Promise<Finished> {
  const command = [process.execPath, "--max-old-space-size=256", BIN, ...args];
  const child = spawn("sh", ["-c", `ulimit -t ${cpuSeconds}; ${input} | "$@"`, "sh", ...command], { cwd });
  const [[status], stdout, stderr] = await Promise.all([once(child, "close"), text(child.stdout), text(child.stderr)]);
  return { status, stdout, stderr };
}
