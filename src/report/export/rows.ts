import type { ChatReply } from "../../../core/chat.js";
import type { Decision, Turn } from "../../../core/decision.js";
import { InputError } from "../../../core/errors.js";
import type { Notify } from "../../../core/notices.js";
import { type TurnId, turnKey } from "../../../core/place.js";
import { publicDecision, publicFailure } from "../../../core/public-failure.js";
import { aboutOf } from "../../eval/about.js";
import { notifyOnStandardError } from "../../io/terminal/status.js";
import type { StepEvent } from "../../run/log/format.js";
import { type Decided, openWholeRun, type StoredRun } from "../../run/log/run.js";
import { EMBEDDINGS, type Spending, SpendingTally } from "../../run/log/spending.js";
import { startedVariants } from "../../run/log/study-folder.js";
import { kindOf } from "../../run-kinds.js";

/** Which function a row is about. */
interface About {
  readonly subject: string | null;
  /** `null` outside a benchmark, as is `label`. */
  readonly pair: string | null;
  /** 1 for a vulnerable function. */
  readonly label: 0 | 1 | null;
  /** `null` outside a study. */
  readonly variant: string | null;
  /** From 0. Only there if some function was reviewed more than once. */
  readonly repeat?: number | null;
}

/** What the run paid for a row. A reused reply costs nothing. */
type Paid = Pick<Spending, "inputTokens" | "outputTokens" | "cost">;

/** One turn. A row whose `verdict` is `null` holds calls that belong to no turn. */
export interface TurnRow extends About, Paid {
  readonly agent: string;
  readonly round: number | null;
  /** The model that the service says it served, or else the configured one. */
  readonly model: string | null;
  /** `null` if the log doesn't say. */
  readonly heard: readonly string[] | null;
  readonly verdict: Decision["verdict"] | null;
  readonly risk: number | null;
  readonly explanation: string | null;
  /** 1 if the opinion was put in the place of the agent's. Only there if the run was forked with an edit. */
  readonly edited?: 0 | 1;
}

/** One function's decision, and all that was paid for it. */
export interface DecisionRow extends About, Paid, Pick<Decision, "verdict" | "basis" | "rounds" | "explanation"> {
  readonly risk: number | null;
}

/** Which rows `exportRows` gives. */
export interface ExportOptions {
  /** One row for each function, and not for each turn. */
  readonly decisions?: boolean | undefined;
  /** Gets the warnings about a damaged log or an unstarted variant. Default: standard error. */
  readonly notify?: Notify | undefined;
}

const ABOUT = ["subject", "pair", "label", "variant"] as const;
const TURN = ["agent", "round", "model", "heard", "verdict", "risk", "explanation"] as const;
const DECISION = ["verdict", "risk", "basis", "rounds", "explanation"] as const;
const PAID = ["inputTokens", "outputTokens", "cost"] as const;

type AboutOf = (review?: Decided) => About;

function paidFor(steps: readonly StepEvent[]): Paid {
  const spendingTally = new SpendingTally();
  for (const step of steps) spendingTally.add(step);
  const { inputTokens, outputTokens, cost } = spendingTally.report();
  return { inputTokens, outputTokens, cost };
}

function modelOf(calls: readonly StepEvent[]): string | null {
  const call = calls.findLast(({ value }) => value) ?? calls.at(-1);
  return call ? ((call.value as ChatReply | undefined)?.model ?? String(call.source.model)) : null;
}

function saidIn(turn?: Turn): Pick<TurnRow, "heard" | "verdict" | "risk" | "explanation"> {
  const heard = turn?.heard ?? null;
  if (turn?.failure) return { heard, verdict: "unknown", risk: null, explanation: publicFailure(turn.failure).message };
  const { verdict = null, risk = null, explanation = null } = turn?.opinion ?? {};
  return { heard, verdict, risk, explanation };
}

function* turnRows(run: StoredRun, about: AboutOf): Generator<TurnRow> {
  const mark = (turn?: Turn): Pick<TurnRow, "edited"> => (run.manifest.edits ? { edited: turn?.edited ? 1 : 0 } : {});
  for (const review of run.reviews()) {
    const calls = run.log.calls(review.subject.id, review.repeat);
    const turns = new Map(review.turns.map((turn) => [turnKey(turn), turn]));
    const places: TurnId[] = [...review.turns, ...calls.map(({ place }) => place)];
    for (const [key, { agent, round }] of new Map(places.map((place) => [turnKey(place), place]))) {
      const own = calls.filter(({ place }) => turnKey(place) === key);
      const turn = turns.get(key);
      yield { ...about(review), agent, round, model: modelOf(own), ...saidIn(turn), ...paidFor(own), ...mark(turn) };
    }
  }
  // As in the run's total, embeddings add their cost and not their tokens.
  for (const { agent, model, cost } of run.spending().byAgent)
    if (agent === EMBEDDINGS && cost !== 0)
      yield { ...about(), agent, round: null, model, ...saidIn(), ...paidFor([]), cost, ...mark() };
}

function* decisionRows(run: StoredRun, about: AboutOf): Generator<DecisionRow> {
  for (const decided of run.decisions()) {
    const { verdict, risk = null, basis, rounds, explanation } = publicDecision(decided.decision);
    const paid = paidFor(run.log.calls(decided.subject.id, decided.repeat));
    yield { ...about(decided), verdict, risk, basis, rounds, explanation, ...paid };
  }
}

/** The rows of a run or a study, which are read from disk as they are taken. */
export interface Export {
  readonly columns: readonly string[];
  readonly rows: Iterable<TurnRow | DecisionRow>;
}

/** Opens every run first, so that bad input is refused before the first row. */
export async function openExport(path: string, options: ExportOptions = {}): Promise<Export> {
  const { decisions, notify = notifyOnStandardError() } = options;
  const runs = (startedVariants(path, notify) ?? [{ name: null, folder: path }]).map(({ name, folder }) => ({
    variant: name,
    run: openWholeRun(folder, notify),
  }));
  for (const { run } of runs)
    if ((await kindOf(run.manifest)).task)
      throw new InputError(`${run.folder} was made by ${run.manifest.command}, so it holds no debate.`);
  const repeated = runs.some(({ run }) => [...run.reviewIds()].some(([, repeat]) => repeat > 0));
  const marksEdits = !decisions && runs.some(({ run }) => run.manifest.edits);

  function* rows(): Generator<TurnRow | DecisionRow> {
    for (const { variant, run } of runs) {
      yield* (decisions ? decisionRows : turnRows)(run, (review) => {
        const truth = review && run.manifest.command === "eval" ? aboutOf(review) : undefined;
        return {
          subject: review?.subject.id ?? null,
          pair: truth?.pair ?? null,
          label: truth ? (truth.label ? 1 : 0) : null,
          variant,
          ...(repeated && { repeat: review?.repeat ?? null }),
        };
      });
    }
  }
  return {
    columns: [
      ...ABOUT,
      ...(repeated ? ["repeat"] : []),
      ...(decisions ? DECISION : TURN),
      ...PAID,
      ...(marksEdits ? ["edited"] : []),
    ],
    rows: rows(),
  };
}

/** One flat row for each turn of a run or a study, as `vulmoot export` writes them. One function is in memory at a time. */
export function exportRows(
  path: string,
  options?: ExportOptions & { readonly decisions?: false },
): AsyncGenerator<TurnRow>;
/** One flat row for each function. */
export function exportRows(
  path: string,
  options: ExportOptions & { readonly decisions: true },
): AsyncGenerator<DecisionRow>;
/** One flat row for each turn, or with `decisions` for each function. */
export function exportRows(path: string, options?: ExportOptions): AsyncGenerator<TurnRow | DecisionRow>;
export async function* exportRows(path: string, options?: ExportOptions): AsyncGenerator<TurnRow | DecisionRow> {
  yield* (await openExport(path, options)).rows;
}
