import { availableParallelism } from "node:os";
import type * as Library from "node-llama-cpp";
import pLimit from "p-limit";
import { codeOf, InputError, messageOf } from "../../../core/errors.js";
import type { Notify } from "../../../core/notices.js";
import { lazy } from "../../../knowledge-bases/lazy.js";
import { checkGgufHeader } from "./gguf-header.js";

const INSTALL = "npm install node-llama-cpp@3.21.1";

export interface LoadedModel {
  readonly library: typeof Library;
  readonly model: Library.LlamaModel;
  readonly threads: number;
}

/** Runs one computation at a time in the process, since each already uses every thread. */
export const inTurn = pLimit(1);

export function firstLine(error: unknown): string {
  return messageOf(error).trim().split("\n")[0] ?? "";
}

export async function importLibrary(): Promise<typeof Library> {
  try {
    return await import("node-llama-cpp");
  } catch (cause) {
    const state = codeOf(cause) === "ERR_MODULE_NOT_FOUND" ? "is not installed" : `won't load (${firstLine(cause)})`;
    throw new InputError(
      `The embedded model needs node-llama-cpp, which ${state}: run "${INSTALL}" where vulmoot is installed, or name another provider.`,
      { cause },
    );
  }
}

function threadLimit(): number | undefined {
  const value = process.env.VULMOOT_THREADS;
  if (!value) return undefined;
  if (!/^[1-9]\d*$/.test(value)) throw new InputError(`VULMOOT_THREADS must be a positive integer, not "${value}".`);
  return Number(value);
}

/** llama.cpp logs why a load failed, and throws only that it did. */
let loggedError: string | undefined;

const start = lazy(async () => {
  const library = await importLibrary();
  const limit = threadLimit();
  const llama = await library
    .getLlama({
      build: "never",
      skipDownload: true,
      progressLogs: false,
      maxThreads: availableParallelism(),
      logLevel: library.LlamaLogLevel.error,
      logger: (_level, message) => {
        loggedError ??= firstLine(message);
      },
    })
    .catch((cause: unknown) => {
      throw new InputError(
        `node-llama-cpp has no working binary for this machine (${firstLine(cause)}): run "${INSTALL}" with optional packages, or name another provider.`,
        { cause },
      );
    });
  return { library, llama, threads: Math.min(limit ?? llama.cpuMathCores, availableParallelism()) };
});

const loaders = new Map<string, () => Promise<LoadedModel>>();

/** The model in a GGUF file. All of its users share one copy, which stays until the process ends. */
export function loadModel(path: string, name: string, notify: Notify): Promise<LoadedModel> {
  const load =
    loaders.get(path) ??
    lazy(async () => {
      const show = (done: number): void => notify({ kind: "progress", message: `Loading ${name}`, done, total: 1 });
      const starting = { kind: "progress", message: "Starting llama.cpp", total: 1 } as const;
      notify({ ...starting, done: 0 });
      const { library, llama, threads } = await start().finally(() => notify({ ...starting, done: 1 }));
      show(0);
      loggedError = undefined;
      try {
        await checkGgufHeader(path);
        return { library, threads, model: await llama.loadModel({ modelPath: path, onLoadProgress: show }) };
      } catch (cause) {
        const reason = loggedError ?? firstLine(cause);
        throw new InputError(`Can't load ${path} (${reason}). If it is damaged, delete it and get it again.`, {
          cause,
        });
      } finally {
        show(1);
      }
    });
  loaders.set(path, load);
  return load();
}
