import { randomUUID } from "node:crypto";
import { readdirSync, readFileSync, rmSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { codeOf, InputError } from "../../../core/errors.js";
import { digest } from "../../../core/json.js";

const LOCK_NAME = /^lock-(\w+)-(\d+)-(\d+)-/;
const HEARTBEAT_MS = 10_000;
/** We can't check whether a process on another machine runs, so its lock expires this long after its last heartbeat. */
const EXPIRY_MS = 60_000;

export function isLockFile(name: string): boolean {
  return LOCK_NAME.test(name);
}

/**
 * A process's start time, on Linux. It tells the lock's holder from a zombie, or from a new process with the same id.
 */
function startOf(pid: number): string | undefined {
  try {
    const fields = readFileSync(`/proc/${pid}/stat`, "utf8")
      .replace(/^.*\) /s, "")
      .split(" ");
    return fields[0] === "Z" ? "ended" : fields[19];
  } catch {
    return undefined;
  }
}

function isRunning(pid: number, start: string): boolean {
  try {
    process.kill(pid, 0);
  } catch (error) {
    if (codeOf(error) !== "EPERM") return false;
  }
  return (startOf(pid) ?? start) === start;
}

type Attempt = { readonly release: () => void } | { readonly pid: string; readonly remote: boolean };

/**
 * Gives a function that releases the lock, or else its holder. Each process writes its own file and then looks
 * for others', so two that start together can't both win. A dead holder's lock is removed.
 */
function tryLock(folder: string): Attempt {
  const machine = digest(hostname()).slice(0, 8);
  const own = `lock-${machine}-${process.pid}-${startOf(process.pid) ?? 0}-${randomUUID()}`;
  writeFileSync(join(folder, own), "", { flag: "wx" });
  const release = (): void => rmSync(join(folder, own), { force: true });
  for (const name of readdirSync(folder)) {
    const [, host, pid = "", start = ""] = LOCK_NAME.exec(name) ?? [];
    if (!host || name === own) continue;
    const age = Date.now() - (statSync(join(folder, name), { throwIfNoEntry: false })?.mtimeMs ?? 0);
    if (host === machine ? isRunning(Number(pid), start) : age < EXPIRY_MS) {
      release();
      return { pid, remote: host !== machine };
    }
    rmSync(join(folder, name), { force: true });
  }
  const heartbeat = setInterval(() => {
    try {
      utimesSync(join(folder, own), new Date(), new Date());
    } catch {
      // The folder is gone or read-only, which the next write to the log will report.
    }
  }, HEARTBEAT_MS).unref();
  return {
    release: () => {
      clearInterval(heartbeat);
      release();
    },
  };
}

/** Makes this process the only writer of a run, and gives a function that releases the lock. */
export function lockRun(folder: string): () => void {
  const attempt = tryLock(folder);
  if ("release" in attempt) return attempt.release;
  const where = attempt.remote ? " on another machine, or was less than a minute ago" : "";
  throw new InputError(
    `${folder}: process ${attempt.pid} is writing this run${where}. Wait for it, or use another --out.`,
  );
}

/** Waits for the lock of a folder that others hold only briefly, and gives a function that releases it. */
export async function waitForLock(folder: string): Promise<() => void> {
  const deadline = Date.now() + 2 * EXPIRY_MS;
  for (;;) {
    const attempt = tryLock(folder);
    if ("release" in attempt) return attempt.release;
    if (Date.now() > deadline)
      throw new InputError(`${folder}: process ${attempt.pid} is still writing there. Try again when it has ended.`);
    // Two processes that try at once both fail. A random delay keeps them from colliding again.
    await sleep(20 + Math.random() * 100);
  }
}
