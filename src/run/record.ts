import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { BaseCallbackHandler } from "@langchain/core/callbacks/base";
import { type Decision, decisionSchema, type Turn, turnSchema } from "../../core/decision.js";
import { InputError } from "../../core/errors.js";
import { digest, isRecord } from "../../core/json.js";
import type { RecordingHandler } from "../../core/node-scope.js";
import { turnKey } from "../../core/place.js";
import { createScope, type NodeConfig, type Scope } from "../../core/seam.js";
import { type CodeInput, type Subject, subjectOf } from "../../core/subject.js";
import { graphAgents } from "./graph-agents.js";
import { claimFolder, writeManifest } from "./log/folder.js";
import { MANIFEST_FILE, type RunEvent } from "./log/format.js";
import { RunLog } from "./log/log.js";
import { notRun, readManifest } from "./log/run.js";
import { describeRun } from "./manifest.js";
import { Budget } from "./seam/budget.js";
import { sending } from "./seam/call-limits.js";
import { type Layer, seamOf } from "./seam/layer.js";
import { ownLog } from "./seam/own-log.js";
import { Stopper } from "./seam/stopper.js";

/** Here the caller invokes the graph, and may cancel it with a `signal`. */
const cancellable: Layer = (call, next) =>
  next(call.step.kind === "model" ? { ...call, signal: call.step.config?.signal } : call);

/** Which review of the run something belongs to. */
interface Slot {
  readonly subject: Subject;
  readonly repeat: number;
}

/** One call of `invoke` or `stream`. */
interface Invocation {
  readonly id: string;
  readonly thread: unknown;
  /** A resumed invocation has no code of its own, so its review is found when its first node starts. */
  opening?: Promise<void>;
  scope?: Scope;
  /** Its nodes that are running. */
  running: number;
  decision?: Decision | undefined;
}

function hasCode(input: unknown): input is CodeInput & { readonly turns?: unknown } {
  return isRecord(input) && typeof input.code === "string";
}

/**
 * Logs each review of a graph, however many invocations it takes. LangGraph tells no handler when a stream is left
 * early, so the folder is held only while a node or a step is running, and a decision is logged as a node gives it.
 */
class Recorder extends BaseCallbackHandler implements RecordingHandler {
  readonly name = "vulmoot";
  override awaitHandlers = true;
  override raiseError = true;
  readonly #folder: string;
  readonly #handler = sending(new Stopper(), new Budget({}), Infinity);
  /** By the run id of the invocation, and of each of its running nodes. */
  readonly #invocations = new Map<string, Invocation>();
  /** The run ids of the nodes that hold the folder. */
  readonly #nodes = new Set<string>();
  /** The latest review of each checkpointed thread. */
  readonly #threads = new Map<unknown, Slot>();
  /** The next repeat of each function, which the log can't tell until the last one has an event. */
  readonly #repeats = new Map<string, number>();
  #log: Promise<RunLog> | undefined;
  #openLog: RunLog | undefined;
  #agents: Layer[] = [];
  #release: (() => void) | undefined;
  #holders = 0;

  constructor(folder: string) {
    super();
    this.#folder = resolve(folder);
  }

  /** LangChain copies handlers, but all of an invocation's events must reach the same one. */
  override copy(): this {
    return this;
  }

  scopeOfNode(runId = ""): Scope | undefined {
    return this.#invocations.get(runId)?.scope;
  }

  override async handleChainStart(
    ...[, input, id, parent = "", , metadata]: [unknown, unknown, string, string?, unknown?, unknown?]
  ): Promise<void> {
    const thread = isRecord(metadata) ? metadata.thread_id : undefined;
    const invocation = this.#invocations.get(parent) ?? { id, thread, running: 0 };
    if (hasCode(input)) invocation.opening ??= this.#open(invocation, input, invocation.id !== id);
    await invocation.opening;
    if (invocation.id !== id && invocation.scope) {
      this.#hold();
      this.#nodes.add(id);
      invocation.running++;
    }
    this.#invocations.set(id, invocation);
  }

  override handleChainEnd(output: unknown, id: string): void {
    const invocation = this.#invocations.get(id);
    const decision = isRecord(output) ? decisionSchema.safeParse(output.decision).data : undefined;
    if (invocation && decision) invocation.decision = decision;
    this.#end(id, invocation?.decision);
  }

  /** A graph that throws has decided nothing, whatever an earlier node gave. */
  override handleChainError(_error: unknown, id: string): void {
    const invocation = this.#invocations.get(id);
    this.#end(id, invocation?.id === id && invocation.decision ? notRun() : undefined);
  }

  #end(id: string, decision: Decision | undefined): void {
    const invocation = this.#invocations.get(id);
    const wasHolding = this.#nodes.delete(id);
    this.#invocations.delete(id);
    if (invocation && wasHolding) invocation.running--;
    try {
      if (!decision || !invocation?.scope || invocation.running > 0) return;
      const { subject, repeat } = invocation.scope;
      if (digest([decision]) !== digest([this.#openLog?.decision(subject.id, repeat)?.decision]))
        this.#append({ type: "decision", subject: subject.id, repeat, decision });
    } finally {
      if (wasHolding) this.#letGo();
    }
  }

  async #open(invocation: Invocation, state: CodeInput & { turns?: unknown }, resumed: boolean): Promise<void> {
    const subject = subjectOf(state);
    this.#hold(resumed && this.#isRecording());
    try {
      this.#log ??= this.#start();
      const log = await this.#log;
      const slot =
        (resumed && (this.#threads.get(invocation.thread) ?? this.#paused(log, subject))) || this.#add(log, subject);
      if (invocation.thread !== undefined) this.#threads.set(invocation.thread, slot);
      const own = log.history(slot.subject.id, slot.repeat);
      const seam = seamOf([...this.#agents, cancellable, ownLog(own, (event) => log.append(event))], this.#handler);
      invocation.scope = createScope({
        ...slot,
        seam: async (place, step) => {
          this.#hold();
          return seam(place, step).finally(() => this.#letGo());
        },
        record: (turn) => this.#append({ type: "turn", subject: slot.subject.id, repeat: slot.repeat, turn }),
      });
      if (resumed) for (const turn of editsIn(state.turns, own.turns)) invocation.scope.record(turn);
    } finally {
      this.#letGo();
    }
  }

  #add(log: RunLog, subject: Subject): Slot {
    if (!log.has(subject.id)) log.append({ type: "subject", subject });
    const repeat = Math.max(log.repeatsOf(subject.id), this.#repeats.get(subject.id) ?? 0);
    this.#repeats.set(subject.id, repeat + 1);
    return { subject, repeat };
  }

  /** The function's last review, if an earlier `record()` of this folder left it undecided. */
  #paused(log: RunLog, subject: Subject): Slot | undefined {
    if (!log.has(subject.id) || this.#repeats.has(subject.id)) return undefined;
    const repeat = Math.max(log.repeatsOf(subject.id) - 1, 0);
    return log.decision(subject.id, repeat) ? undefined : { subject, repeat };
  }

  #isRecording(): boolean {
    return existsSync(join(this.#folder, MANIFEST_FILE)) && readManifest(this.#folder).command === "graph";
  }

  async #start(): Promise<RunLog> {
    const particulars = { command: "graph", repeats: 1, inputs: { count: 0, digest: "" }, settings: {}, details: {} };
    if (!this.#isRecording()) await writeManifest(this.#folder, await describeRun(particulars));
    const manifest = readManifest(this.#folder);
    const save = (): Promise<void> => writeManifest(this.#folder, manifest);
    this.#agents = [graphAgents(this.#folder, manifest, { live: true, save })];
    this.#openLog = new RunLog(this.#folder, () => {}, manifest.format);
    return this.#openLog;
  }

  #append(event: RunEvent): void {
    this.#hold();
    try {
      this.#openLog?.append(event);
    } finally {
      this.#letGo();
    }
  }

  #hold(resume = false): void {
    if (this.#holders === 0) this.#release = claimFolder(this.#folder, resume || this.#log !== undefined).release;
    this.#holders++;
  }

  #letGo(): void {
    if (--this.#holders > 0) return;
    this.#openLog?.close();
    this.#release?.();
  }
}

/** The turns of a resumed state that the log lacks, or has with another outcome. */
function editsIn(turns: unknown, logged: readonly Turn[]): Turn[] {
  const outcomeOf = (turn?: Turn): string => digest([turn?.opinion, turn?.failure]);
  return (turnSchema.array().safeParse(turns).data ?? [])
    .filter((turn) => outcomeOf(turn) !== outcomeOf(logged.find((other) => turnKey(other) === turnKey(turn))))
    .map((turn) => ({ ...turn, edited: true }));
}

/**
 * The second argument of a graph's `invoke` or `stream` that records it into a new run folder. The graph must take
 * `{ code }`. Pass the same value again to add more functions to the run, or to go on after an interrupt.
 */
export function record(folder: string): {
  configurable: NonNullable<NodeConfig["configurable"]>;
  callbacks: BaseCallbackHandler[];
} {
  // An agent finds the recorder among the callbacks. It comes here only if they were replaced.
  const vulmoot = (): never => {
    throw new InputError(
      "Nothing would be recorded: the callbacks of record() were replaced. Pass callbacks: [...recording.callbacks, yours].",
    );
  };
  return { configurable: { vulmoot }, callbacks: [new Recorder(folder)] };
}
