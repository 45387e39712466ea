import { BaseCallbackHandler } from "@langchain/core/callbacks/base";
import { decisionSchema } from "../../core/decision.js";
import { InputError } from "../../core/errors.js";
import { isRecord } from "../../core/json.js";
import { createScope, type NodeConfig, type Scope } from "../../core/seam.js";
import { type CodeInput, subjectOf } from "../../core/subject.js";
import { claimFolder, writeManifest } from "./log/folder.js";
import { RunLog } from "./log/log.js";
import { describeRun } from "./manifest.js";
import { Budget } from "./seam/budget.js";
import { Dispatcher } from "./seam/dispatcher.js";
import { loggingSeam } from "./seam/seams.js";

/** Logs each invocation of a graph as one review. It holds the folder only while one is under way. */
class Recorder extends BaseCallbackHandler {
  readonly name = "vulmoot";
  override awaitHandlers = true;
  override raiseError = true;
  readonly #folder: string;
  readonly #dispatcher = new Dispatcher({ concurrency: Infinity, budget: new Budget({}) });
  /** By the id of the invocation, and of each of its nodes. */
  readonly #reviews = new Map<string, { readonly root: string; readonly scope: Scope; decision?: unknown }>();
  #log: RunLog | undefined;
  #release: (() => void) | undefined;
  #started: Promise<void> | undefined;
  #open = 0;

  constructor(folder: string) {
    super();
    this.#folder = folder;
  }

  /** LangChain copies handlers, but all of an invocation's events must reach the same one. */
  override copy(): this {
    return this;
  }

  scopeOf({ code }: CodeInput): Scope {
    const scopes = [...new Set([...this.#reviews.values()].map(({ scope }) => scope))];
    const matching = scopes.length === 1 ? scopes : scopes.filter(({ subject }) => subject.code === code);
    if (matching.length === 1) return matching[0] as Scope;
    throw new InputError("One record() can't tell these invocations apart. Run them one after another, or use scan().");
  }

  override async handleChainStart(_chain: unknown, input: unknown, id: string, parent?: string): Promise<void> {
    const enclosing = parent === undefined ? undefined : this.#reviews.get(parent);
    if (enclosing) {
      this.#reviews.set(id, enclosing);
      return;
    }
    const subject = subjectOf((input ?? {}) as CodeInput);
    const log = await this.#hold();
    if (!log.has(subject.id)) log.append({ type: "subject", subject });
    const repeat = log.repeatsOf(subject.id);
    const own = { steps: [], turns: [] };
    const seam = loggingSeam({
      log,
      dispatcher: this.#dispatcher,
      own,
      borrowed: [],
      sameKnowledge: false,
      stands: () => false,
    });
    const scope = createScope({
      subject,
      repeat,
      seam,
      record: (turn) => log.append({ type: "turn", subject: subject.id, repeat, turn }),
    });
    this.#reviews.set(id, { root: id, scope });
  }

  /** A streamed graph doesn't end with its state, so the decision is taken from whichever node gave it last. */
  override handleChainEnd(output: unknown, id: string): void {
    const review = this.#reviews.get(id);
    if (review && isRecord(output) && output.decision) review.decision = output.decision;
    const decision = review?.root === id && decisionSchema.safeParse(review.decision).data;
    if (decision)
      this.#log?.append({ type: "decision", subject: review.scope.subject.id, repeat: review.scope.repeat, decision });
    this.handleChainError(undefined, id);
  }

  override handleChainError(_error: unknown, id: string): void {
    const review = this.#reviews.get(id);
    this.#reviews.delete(id);
    if (review?.root !== id || --this.#open > 0) return;
    this.#log?.close();
    this.#release?.();
  }

  async #hold(): Promise<RunLog> {
    if (this.#open === 0) this.#release = claimFolder(this.#folder, this.#started !== undefined).release;
    this.#open++;
    const particulars = { command: "graph", repeats: 1, inputs: { count: 0, digest: "" }, settings: {}, details: {} };
    this.#started ??= describeRun(particulars).then((manifest) => writeManifest(this.#folder, manifest));
    await this.#started;
    this.#log ??= new RunLog(this.#folder, () => {});
    return this.#log;
  }
}

/**
 * The second argument of a graph's `invoke` or `stream` that records it into a new run folder. The graph must take
 * `{ code }`. Pass the same value again to add more functions to the run.
 */
export function record(folder: string): {
  configurable: NonNullable<NodeConfig["configurable"]>;
  callbacks: BaseCallbackHandler[];
} {
  const recorder = new Recorder(folder);
  return { configurable: { vulmoot: (input) => recorder.scopeOf(input) }, callbacks: [recorder] };
}
