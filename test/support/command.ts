import { type ChildProcess, fork, spawn } from "node:child_process";
import { once } from "node:events";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { folderWith } from "./files.js";
import type { Service } from "./service.js";

export const ROOT = fileURLToPath(new URL("../../", import.meta.url));
export const BIN = `${ROOT}dist/src/cli/bin.js`;

export interface Finished {
  /** `null` if a signal ended it. */
  readonly status: number | null;
  readonly stdout: string;
  readonly stderr: string;
}

export interface SpawnOptions {
  /** A new empty folder unless set. */
  readonly cwd?: string;
  readonly env?: Record<string, string | undefined>;
  readonly stdin?: string | Uint8Array;
}

/** Starts Node without blocking this process, whose loopback services must go on answering. */
export function startNode(args: readonly string[], options: SpawnOptions = {}) {
  const { cwd = folderWith(), env, stdin } = options;
  const child: ChildProcess = spawn(process.execPath, args, { cwd, env: { ...process.env, ...env } });
  child.stdin?.on("error", () => {}).end(stdin);
  const streams = [child.stdout, child.stderr].map((stream) => text(stream as NodeJS.ReadableStream));
  const finished = Promise.all([once(child, "close"), ...streams]).then(
    ([[status], stdout, stderr]) => ({ status, stdout, stderr }) as Finished,
  );
  return { child, finished };
}

/** Runs the built command in a new process: for tests of the process itself, or of what it reads only once. */
export function vulmootProcess(args: readonly string[], options?: SpawnOptions): Promise<Finished> {
  return startNode([BIN, ...args], options).finished;
}

const idleHosts: ChildProcess[] = [];

/** Runs the built command to its end. It reuses a loaded process, unless it has input or a variable that is read only once. */
export async function vulmoot(args: readonly string[], options: SpawnOptions = {}): Promise<Finished> {
  const needsProcess = Object.keys(options.env ?? {}).some((name) => !/^XDG_|_KEY$/.test(name));
  if (options.stdin !== undefined || needsProcess) return vulmootProcess(args, options);
  const host = idleHosts.pop() ?? fork(`${ROOT}test/support/command-host.mjs`, { execArgv: [], stdio: "ignore" });
  host.send({ args, cwd: options.cwd ?? folderWith(), env: { ...process.env, ...options.env } });
  return new Promise((resolve, reject) => {
    const died = (status: number | null) => reject(new Error(`vulmoot ${args.join(" ")} ended its host (${status}).`));
    host.once("exit", died).once("message", (finished) => {
      idleHosts.push(host.off("exit", died));
      resolve(finished as Finished);
    });
  });
}

/** The flags that give every agent a loopback service's model. */
export function modelFlags({ url }: Pick<Service, "url">, name = "test"): string[] {
  return ["--model", `openai-compatible:${name}`, "--base-url", url];
}
