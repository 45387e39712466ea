import type { CallbackManager } from "@langchain/core/callbacks/manager";
import type { RunnableConfig } from "@langchain/core/runnables";
import { isRecord } from "./json.js";
import type { Place } from "./place.js";
import { withRetries } from "./retry.js";
import { attempt, createScope, type NodeConfig, type Outcome, type Scope, type Seam, type Step } from "./seam.js";
import { type CodeInput, subjectOf } from "./subject.js";

/** The callback handler that `record()` gives. It knows which review each running node belongs to. */
export interface RecordingHandler {
  readonly name: "vulmoot";
  scopeOfNode(runId: string | undefined): Scope | undefined;
}

function recordedScope(config: NodeConfig | undefined): Scope | undefined {
  const { handlers = [], getParentRunId } = (config?.callbacks ?? {}) as Partial<CallbackManager>;
  const handler = handlers.find(({ name }) => name === "vulmoot") as RecordingHandler | undefined;
  return handler?.scopeOfNode(getParentRunId?.call(config?.callbacks));
}

/** Does each step, and keeps nothing. */
const directSeam: Seam = (place, step) => {
  if (step.kind !== "model") return attempt(step.perform);
  const { model, request, config } = step;
  const signal = config?.signal;
  return attempt(() => withRetries(model, () => model.complete(request, { place, signal, config }), signal));
};

/** By the `control` object that LangGraph gives all the nodes of one invocation. */
const turnCounters = new WeakMap<object, Scope["nextTurn"]>();

function unrecordedScope(input: CodeInput, config: NodeConfig | undefined): Scope {
  const scope = createScope({ subject: subjectOf(input), seam: directSeam });
  const invocation = (config as { control?: object } | undefined)?.control;
  if (!invocation) return scope;
  const nextTurn = turnCounters.get(invocation) ?? scope.nextTurn;
  turnCounters.set(invocation, nextTurn);
  return { ...scope, nextTurn };
}

/** Takes a search, and tells the node's callbacks of it as a LangChain retriever would. */
async function asRetrieverRun(seam: Seam, place: Place, step: Step, config: RunnableConfig): Promise<Outcome> {
  const { CallbackManager } = await import("@langchain/core/callbacks/manager");
  const { base, query } = step.request as { base: string; query: unknown };
  const manager = CallbackManager.configure(config.callbacks, [], config.tags, [], config.metadata, { vulmoot: place });
  const run = await manager?.handleRetrieverStart(
    { lc: 1, type: "not_implemented", id: ["vulmoot", base] },
    typeof query === "string" ? query : JSON.stringify(query),
    ...([undefined, undefined, undefined, undefined, base] as const),
  );
  const outcome = await seam(place, step).catch(async (error: unknown) => {
    await run?.handleRetrieverError(error);
    throw error;
  });
  if (outcome.failure) await run?.handleRetrieverError(new Error(outcome.failure.message));
  else {
    const documents = [outcome.value].flat().map((entry) => ({
      ...(isRecord(entry) && typeof entry.id === "string" && { id: entry.id }),
      pageContent: JSON.stringify(entry),
      metadata: { base },
    }));
    await run?.handleRetrieverEnd(documents);
  }
  return outcome;
}

/**
 * The scope of the run that invoked the graph or, outside a run, one that keeps nothing. Each step goes with the
 * node's config. Once the node's `signal` has fired, a step throws, so a cancelled call never becomes a failed turn.
 */
export function scopeOf(input: CodeInput, given: NodeConfig | undefined): Scope {
  const config = given as RunnableConfig | undefined;
  const scope = recordedScope(given) ?? given?.configurable?.vulmoot?.(input) ?? unrecordedScope(input, given);
  const seam: Seam = async (place, step) => {
    config?.signal?.throwIfAborted();
    const outcome = await (step.kind === "retrieval" && config?.callbacks
      ? asRetrieverRun(scope.seam, place, step, config)
      : scope.seam(place, step.kind === "model" ? { ...step, config } : step));
    if (outcome.failure) config?.signal?.throwIfAborted();
    return outcome;
  };
  return { ...scope, seam, subject: { ...scope.subject, code: input.code } };
}
