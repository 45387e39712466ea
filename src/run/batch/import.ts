import { resolve } from "node:path";
import type { ChatRequest } from "../../../core/chat.js";
import { InputError } from "../../../core/errors.js";
import { isRecord } from "../../../core/json.js";
import type { Notify } from "../../../core/notices.js";
import type { Place } from "../../../core/place.js";
import { lockRun } from "../../io/files/lock.js";
import { readTextFile, systemReason } from "../../io/files/read.js";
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
  /** Open requests that no line spoke of. */
  waiting: number;
}

interface Answered {
  readonly id: string;
  /** The file and line. */
  readonly where: string;
  readonly outcome: BatchOutcome;
}

type Skip = (kind: "failed" | "unknown" | "damaged", where: string, why: string) => void;

function parseLine(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

async function readOutput(path: string, skip: Skip): Promise<Answered[]> {
  // The run may be a stranger's, so it isn't asked which variable holds its key: all that look like keys are scrubbed.
  const secrets = secretsIn({ ...process.env }).filter((secret) => secret.length >= SHORTEST_KEY);
  const answers: Answered[] = [];
  const damaged: string[] = [];
  for (const [index, text] of (await readTextFile(path)).split("\n").entries()) {
    if (text.trim() === "") continue;
    const [where, json] = [`${path}:${index + 1}`, parseLine(text.trim())];
    const line = batchLineSchema.safeParse(json).data;
    if (line) answers.push({ id: line.custom_id, where, outcome: readBatchLine(line, secrets) });
    else if (isRecord(json) && json.method && json.body)
      throw new InputError(`${where}: this is a request. Import the output that the service made from this file.`);
    else damaged.push(where);
  }
  if (answers.length === 0 && damaged[0]) {
    throw new InputError(
      `${damaged[0]}: not batch output, which has on each line one JSON object with a custom_id and a response or an error.`,
    );
  }
  for (const where of damaged) skip("damaged", where, "skipped a line that is not batch output.");
  return answers;
}

interface Request {
  /** The run that logs the answer. In a study, the others that wait for it take it from there. */
  readonly run: StoredRun;
  readonly place: Place;
  state: "open" | "failed" | "answered";
}

function requestsOf(runs: readonly StoredRun[]): Map<string, Request> {
  const requests = new Map<string, Request>();
  for (const [run, slot] of runs.flatMap((run) => Array.from(run.slots(), (slot) => [run, slot] as const))) {
    for (const step of run.log.history(...slot).steps.filter(({ kind }) => kind === "model")) {
      const state = !step.failure ? "answered" : step.failure.reason === "pending" ? "open" : "failed";
      const id = customIdOf(step);
      if (!requests.has(id) || state === "answered") requests.set(id, { run, place: step.place, state });
    }
  }
  return requests;
}

function logAnswer({ log, manifest }: StoredRun, { id, outcome }: Answered, { subject, repeat }: Place): void {
  const asked = log.history(subject, repeat).steps.find((step) => customIdOf(step) === id) as StepEvent;
  const { place, kind, key, request, source } = asked;
  const price = manifest.roles.find(({ name }) => name === place.agent)?.price;
  const cost = "value" in outcome ? costOf(outcome.value.usage, price) : undefined;
  const read =
    "value" in outcome ? { value: readWrittenCalls(outcome.value, request as unknown as ChatRequest) } : outcome;
  log.append({ type: "step", place, kind, key, request, source, ...read, origin: "batch", sent: 1, cost });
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
  try {
    for (const member of members) {
      unlocks.push(lock(member.folder));
      runs.push(openWholeRun(member.folder, notify));
    }
    const report = { run: resolve(folder), taken: 0, failed: 0, repeated: 0, unknown: 0, damaged: 0, waiting: 0 };
    const skip: Skip = (kind, where, why) => {
      if (++report[kind] <= MOST_WARNINGS) notify({ kind: "warning", message: `${where}: ${why}` });
    };
    const requests = requestsOf(runs);
    const files: Answered[][] = [];
    for (const path of paths) {
      const answers = await readOutput(path, skip);
      if (answers.length > 0 && !answers.some(({ id }) => requests.has(id)))
        throw new InputError(`${path}: none of its custom_ids is a request of ${report.run}. Is it another run's?`);
      files.push(answers);
    }
    // Replies go first, so that one wins over a failure of the same request whatever the order of the lines.
    const failed = ({ outcome }: Answered): number => Number("failure" in outcome);
    for (const answer of files.flat().sort((a, b) => failed(a) - failed(b))) {
      const { id, where, outcome } = answer;
      const request = requests.get(id);
      if (!request) skip("unknown", where, "skipped a custom_id that is not a request of this run.");
      else if (request.state === "answered" || (request.state === "failed" && failed(answer))) report.repeated++;
      else {
        logAnswer(request.run, answer, request.place);
        request.state = "failure" in outcome ? "failed" : "answered";
        if ("failure" in outcome) skip("failed", where, outcome.failure.message);
        else report.taken++;
      }
    }
    for (const { state } of requests.values()) if (state === "open") report.waiting++;
    return report;
  } finally {
    for (const { log } of runs) log.close();
    for (const unlock of unlocks) unlock();
  }
}
