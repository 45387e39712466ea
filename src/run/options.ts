import type { Callbacks } from "@langchain/core/callbacks/manager";
import { InputError } from "../../core/errors.js";
import type { ConfigOptions, FoundConfig } from "../config/setup/options.js";
import type { ReviewRunnable } from "../config/setup/protocols.js";
import type { BatchControls } from "./batch/write.js";
import type { Progress } from "./execute.js";
import type { Limits } from "./seam/budget.js";

/** How a run is carried out. None of it changes a request or a decision. */
export interface RunControls extends Limits, BatchControls {
  /** The run's folder. Unless set, a new one under `runs` in the data folder. */
  readonly out?: string;
  /** Go on with the run that is in `out`. */
  readonly resume?: boolean;
  /** Most model calls in flight, all models together. 8 unless set. */
  readonly concurrency?: number;
  /** Stops the run after this long, and gives up the calls in flight. It can be resumed. */
  readonly maxMinutes?: number;
  /** `false` neither reads nor writes the cache. */
  readonly cache?: boolean;
  /** A Redis address. `scan` and `evaluate` then call no model, and hand each function to a `vulmoot worker`. */
  readonly redis?: string;
  /** Make no call and write no run: list the functions, and estimate what they would take. */
  readonly dryRun?: boolean;
  /** Stops the run as Ctrl-C does: nothing more is sent, and the calls in flight are waited for. */
  readonly signal?: AbortSignal;
  readonly onProgress?: (progress: Progress) => void;
  /** A compiled graph of your own, in place of the config's protocol. */
  readonly graph?: ReviewRunnable;
  /** LangChain callbacks, which each review's graph is invoked with. */
  readonly callbacks?: Callbacks;
}

/** The options of everything that makes a run. */
export interface RunOptions extends ConfigOptions, RunControls {}

export function checkNumber(name: string, value: number | undefined, least: number, whole = true): void {
  if (value === undefined || (value >= least && (whole ? Number.isSafeInteger(value) : Number.isFinite(value)))) return;
  throw new InputError(`${name} must be a ${whole ? "whole " : ""}number from ${least} up, not ${value}.`);
}

export function splitRunOptions(options: RunOptions & FoundConfig): {
  controls: RunControls;
  config: ConfigOptions & FoundConfig;
} {
  const { out, resume, concurrency, cache, batch, redis, dryRun, signal, onProgress, graph, ...rest } = options;
  const { callbacks, maxCalls, maxCost, maxMinutes, batchTokens, onBatch, ...config } = rest;
  checkNumber("concurrency", concurrency, 1);
  checkNumber("batchTokens", batchTokens, 1);
  if (batchTokens !== undefined && !batch)
    throw new InputError("--batch-tokens sizes the files of --batch, so it needs that.");
  checkNumber("maxCalls", maxCalls, 0);
  checkNumber("maxCost", maxCost, 0, false);
  checkNumber("maxMinutes", maxMinutes, 0, false);
  if (graph !== undefined && typeof graph.invoke !== "function") {
    throw new InputError("graph must be compiled: pass the result of its .compile().");
  }
  if (redis !== undefined && batch) throw new InputError("--batch sends nothing, so it can't go with --redis.");
  if (redis !== undefined && callbacks) throw new InputError("callbacks can't go with redis: workers don't have them.");
  if (redis !== undefined && graph)
    throw new InputError("A graph of your own can't go with redis: workers don't have it.");
  return {
    controls: {
      out,
      resume,
      concurrency,
      cache,
      batch,
      redis,
      dryRun,
      signal,
      onProgress,
      graph,
      callbacks,
      maxCalls,
      maxCost,
      maxMinutes,
      batchTokens,
      onBatch,
    },
    config,
  };
}
