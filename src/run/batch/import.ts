import { resolve } from "node:path";
import type { ChatRequest } from "../../../core/chat.js";
import { InputError } from "../../../core/errors.js";
import { parseObject } from "../../../core/json.js";
import type { Notify } from "../../../core/notices.js";
import type { Place } from "../../../core/place.js";
import { isTooDeep } from "../../io/files/limits.js";
import { lockRun } from "../../io/files/lock.js";
import { systemReason, textLinesIn } from "../../io/files/read.js";
import { type BatchOutcome, batchLineSchema, readBatchLine } from "../../models/batch-output.js";
import { secretsIn } from "../../models/secrets.js";
import { readWrittenCalls } from "../../models/text-tools.js";
import type { StepEvent } from "../log/format.js";
import { openWholeRun, readManifest, type StoredRun } from "../log/run.js";
import { costOf } from "../log/spending.js";
import { isStudy, studyRuns } from "../log/study-folder.js";
import { customIdOf } from "./write.js";

const MOST_WARNINGS = 5;
/** A shorter value of a variable with a credential's name is more likely a setting, and may be a word in a reply. */
const SHORTEST_KEY = 12;

/** What became of the files' lines, and what the run still waits for. */
export interface BatchImport {
  readonly run: string;
  /** Replies that are now in the log. */
  taken: number;
  /** Failed requests that are now in the log. */
  failed: number;
  /** Lines for requests that were settled already, by an earlier import or another line. */
  repeated: number;
  /** Lines whose `custom_id` is not one of this run's. */
  unknown: number;
  /** Lines that are not batch output. */
  damaged: number;
  /** Open requests that have no line in the files. */
  waiting: number;
}

interface Answered {
  readonly id: string;
  /** The file and line. */
  readonly where: string;
  readonly outcome: BatchOutcome;
}

/** A line that answers no request of the run: another run's output if it is `foreign`, and else not batch output. */
type OutputLine = Answered | { readonly where: string; readonly foreign: boolean };

/**
 * The lines of an output file of any size. It yields nothing until it has met a request of this run, and throws if there
 * is none, so the first `next()` tells a wrong file from a right one.
 */
async function* outputLines(path: string, run: string, isKnown: (id: string) => boolean): AsyncGenerator<OutputLine> {
  // The run may be a stranger's, so it isn't asked which variable holds its key: all that look like keys are scrubbed.
  const secrets = secretsIn({ ...process.env }).filter((secret) => secret.length >= SHORTEST_KEY);
  const held: OutputLine[] = [];
  let [number, accepted] = [0, false];
  for await (const text of textLinesIn(path)) {
    const where = `${path}:${++number}`;
    if (text.trim() === "") continue;
    const json = parseObject(text.trim());
    const line = isTooDeep(json) ? undefined : batchLineSchema.safeParse(json).data;
    if (!accepted && !line && json?.method && json.body)
      throw new InputError(`${where}: this is a request. Import the output that the service made from this file.`);
    const known = line !== undefined && isKnown(line.custom_id);
    held.push(
      known ? { where, id: line.custom_id, outcome: readBatchLine(line, secrets) } : { where, foreign: !!line },
    );
    accepted ||= known;
    if (accepted) yield* held.splice(0);
  }
  if (held.some((line) => "foreign" in line && line.foreign))
    throw new InputError(`${path}: none of its custom_ids is a request of ${run}. Is it another run's?`);
  if (held[0]) {
    throw new InputError(
      `${held[0].where}: not batch output, which has on each line one JSON object with a custom_id and a response or an error.`,
    );
  }
}

interface Request {
  /** The run that logs the answer. In a study, the others that wait for it take it from there. */
  readonly run: StoredRun;
  readonly place: Place;
  state: "open" | "failed" | "answered";
}

function requestsOf(runs: readonly StoredRun[]): Map<string, Request> {
  const requests = new Map<string, Request>();
  for (const [run, reviewId] of runs.flatMap((run) =>
    Array.from(run.reviewIds(), (reviewId) => [run, reviewId] as const),
  )) {
    for (const step of run.log.history(...reviewId).steps.filter(({ kind }) => kind === "model")) {
      const state = !step.failure ? "answered" : step.failure.reason === "pending" ? "open" : "failed";
      const id = customIdOf(step);
      if (!requests.has(id) || state === "answered") requests.set(id, { run, place: step.place, state });
    }
  }
  return requests;
}

function logAnswer({ log, manifest }: StoredRun, { id, outcome }: Answered, { subject, repeat }: Place): void {
  const asked = log.history(subject, repeat).steps.find((step) => customIdOf(step) === id) as StepEvent;
  const { place, kind, key, request, source, version } = asked;
  const price = manifest.roles.find(({ name }) => name === place.agent)?.price;
  const cost = costOf("value" in outcome ? outcome.value.usage : outcome.usage, price);
  const read =
    "value" in outcome
      ? { value: readWrittenCalls(outcome.value, request as unknown as ChatRequest) }
      : { failure: outcome.failure, failedUsage: outcome.usage };
  log.append({ type: "step", place, kind, key, version, request, source, ...read, origin: "batch", sent: 1, cost });
}

function lock(folder: string): () => void {
  readManifest(folder);
  try {
    return lockRun(folder);
  } catch (cause) {
    if (cause instanceof InputError) throw cause;
    throw new InputError(`${folder}: can't write to the run: ${systemReason(cause)}.`, { cause });
  }
}

/** Logs the answers in batch output files as a run's or a study's own. A logged reply is never replaced, so it is safe to repeat. */
export async function importBatch(folder: string, paths: readonly string[], notify: Notify): Promise<BatchImport> {
  const members = isStudy(folder) ? studyRuns(folder).filter(({ started }) => started) : [{ folder }];
  const unlocks: (() => void)[] = [];
  const runs: StoredRun[] = [];
  const files: AsyncGenerator<OutputLine>[] = [];
  try {
    for (const member of members) {
      unlocks.push(lock(member.folder));
      runs.push(openWholeRun(member.folder, notify));
    }
    const report = { run: resolve(folder), taken: 0, failed: 0, repeated: 0, unknown: 0, damaged: 0, waiting: 0 };
    const skip = (kind: "failed" | "unknown" | "damaged", where: string, why: string): void => {
      if (++report[kind] <= MOST_WARNINGS) notify({ kind: "warning", message: `${where}: ${why}` });
    };
    const requests = requestsOf(runs);
    const settle = (answer: Answered): void => {
      const { id, where, outcome } = answer;
      const request = requests.get(id) as Request;
      const state = "failure" in outcome ? "failed" : "answered";
      if (request.state === "answered" || request.state === state) return void report.repeated++;
      logAnswer(request.run, answer, request.place);
      request.state = state;
      if ("failure" in outcome) skip("failed", where, outcome.failure.message);
      else report.taken++;
    };
    // Failures are logged last, so that a reply to the same request wins whatever the order of the lines.
    const failures: Answered[] = [];
    const take = (line: OutputLine): void => {
      if ("id" in line && "failure" in line.outcome) failures.push(line);
      else if ("id" in line) settle(line);
      else if (line.foreign) skip("unknown", line.where, "skipped a custom_id that is not a request of this run.");
      else skip("damaged", line.where, "skipped a line that is not batch output.");
    };
    // Every file is checked before anything is logged.
    files.push(...paths.map((path) => outputLines(path, report.run, (id) => requests.has(id))));
    const firsts: IteratorResult<OutputLine>[] = [];
    for (const file of files) firsts.push(await file.next());
    for (const [index, file] of files.entries()) {
      if (firsts[index]?.done === false) take(firsts[index].value);
      for await (const line of file) take(line);
    }
    failures.forEach(settle);
    for (const { state } of requests.values()) if (state === "open") report.waiting++;
    return report;
  } finally {
    for (const file of files) await file.return(undefined);
    for (const { log } of runs) log.close();
    for (const unlock of unlocks) unlock();
  }
}
