import { appendFileSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { type ChatRequest, estimateTokens } from "../../../core/chat.js";
import { type Failure, InputError } from "../../../core/errors.js";
import { digest } from "../../../core/json.js";
import type { Notify } from "../../../core/notices.js";
import { PRIVATE_FILE } from "../../../core/write-file.js";
import type { Components } from "../../config/setup/components.js";
import { count } from "../../io/terminal/text.js";
import { number } from "../../io/wording.js";
import { chatBody } from "../../models/chat-format.js";
import type { ModelSettings } from "../../models/settings.js";
import type { StepEvent } from "../log/format.js";
import type { StoredRun } from "../log/run.js";
import { type Budget, reservationFor } from "../seam/budget.js";

export const PENDING: Failure = {
  reason: "pending",
  message: "Waiting for a batch. Bring its output in with `vulmoot batch import`, then use --resume --batch.",
};

/** The limits of one file in OpenAI's Batch input format, which also takes only one model. */
const FILE_LIMITS = { requests: 50_000, bytes: 200_000_000 };
const BATCH_FILE = /^requests(-\d+)?\.jsonl$/;
/** Models that refuse a temperature, after any `vendor/`. Their `-chat` variants take one. */
const REFUSES_TEMPERATURE = /(^|\/)(o\d|gpt-5(?!.*-chat)|claude-(opus-4[.-][78]|(sonnet|fable)-5))/;
/** The exceptions: these take a temperature as long as they don't reason, which is their default. */
const REASONS_ON_REQUEST = /gpt-5\.[124](-mini|-nano)?(-\d{4}-\d\d-\d\d)?$/;

/** One file of requests, all for one model. */
export interface BatchFile {
  readonly path: string;
  readonly model: string;
  requests: number;
  bytes: number;
  /** The prompts' estimated size. */
  tokens: number;
}

/** What one pass of `batch` wrote for a run or a study. With no file and nothing held back, it waits for nothing. */
export interface Batch {
  /** The folder to give to `vulmoot batch import`. */
  readonly folder: string;
  readonly files: readonly BatchFile[];
  /** Open requests that `maxCalls` or `maxCost` left for a later pass. */
  readonly heldBack: number;
}

export interface BatchControls {
  /** Send nothing, and write the open requests to batch files. */
  readonly batch?: boolean;
  /** Most estimated prompt tokens in one batch file, for a service that limits how many may be queued. */
  readonly batchTokens?: number;
  /** Called when batch files have been written. */
  readonly onBatch?: (batch: Batch) => void;
}

/** Tells the request apart from every other in the run, and from a changed request at the same place. */
export function customIdOf({ place, key }: StepEvent): string {
  return digest([place, key]);
}

/** Throws if a run of these components would need a model that a batch file can't name, or a live call. */
export function checkBatchable(components: Components): void {
  const local = components.roles.find(
    ({ modelName }) => (components.settingsOf(modelName)?.provider ?? "embedded") === "embedded",
  );
  if (local)
    throw new InputError(
      `--batch needs a service's model, and ${local.name} has ${local.model.label}. Name one with --model.`,
    );
  if (components.embeds() && components.config.embeddings.provider !== "embedded") {
    throw new InputError(
      "--batch sends nothing, but retrieval would call the embedding service. Set retrieval.mode=lexical or embeddings.provider=embedded.",
    );
  }
}

/** The pending steps, each once, however many of the runs wait for it. */
function* openRequests(runs: readonly StoredRun[]): Generator<[StoredRun, StepEvent]> {
  const seen = new Set<string>();
  for (const run of runs) {
    for (const reviewId of run.reviewIds()) {
      if (run.log.decision(...reviewId)?.decision.basis !== "pending") continue;
      for (const step of run.log.history(...reviewId).steps) {
        if (step.failure?.reason !== "pending" || seen.has(customIdOf(step))) continue;
        seen.add(customIdOf(step));
        yield [run, step];
      }
    }
  }
}

/** A live call drops a temperature that is refused, and tries again. A batch can't, so it goes by the model's name. */
function refusesTemperature({ name = "", extraBody }: ModelSettings): boolean {
  const reasons = (extraBody?.reasoning_effort ?? "none") !== "none";
  return REFUSES_TEMPERATURE.test(name) && (reasons || !REASONS_ON_REQUEST.test(name));
}

interface RequestLine {
  readonly model: string;
  readonly text: string;
  readonly tokens: number;
  /** The most that it can cost, or 0 if cost is not limited. */
  readonly cost: number;
}

function requestLine({ manifest }: StoredRun, step: StepEvent, limitsCost: boolean): RequestLine {
  const [model, settings] = [String(step.source.model), step.source.identity as ModelSettings];
  if (!settings.provider || !settings.name)
    throw new InputError(`--batch can't write a request for ${model}, which came from code.`);
  const request = step.request as unknown as ChatRequest;
  const price = manifest.roles.find(({ name }) => name === step.place.agent)?.price;
  const maxTokens = limitsCost ? reservationFor({ ...settings, price }, request).maxTokens : settings.maxTokens;
  const body = { ...chatBody({ ...settings, maxTokens }, request) };
  if (body.temperature === 0 && refusesTemperature(settings)) delete body.temperature;
  const text = `${JSON.stringify({ custom_id: customIdOf(step), method: "POST", url: "/v1/chat/completions", body })}\n`;
  const tokens = estimateTokens(request.messages, request.tools);
  if (!limitsCost) return { model, text, tokens, cost: 0 };
  // Read from the body, since `extraBody` may change the output limit or ask for several replies.
  const output = Math.max(Number(body.max_tokens ?? 0), Number(body.max_completion_tokens ?? 0)) * Number(body.n ?? 1);
  if (!price || !(output > 0)) throw new InputError(`--max-cost needs a price and an output limit for ${model}.`);
  return { model, text, tokens, cost: reservationFor({ price, maxTokens: output }, request).cost };
}

/**
 * Replaces a run's or a study's batch files with the open requests that `budget` has room for: `requests.jsonl`,
 * `requests-2.jsonl` and so on. Without `batch`, it only removes the old files.
 */
export async function writeBatchFiles(
  owner: StoredRun | { readonly folder: string; readonly runs: readonly StoredRun[] },
  { batch, batchTokens = Infinity, onBatch }: BatchControls,
  { budget, notify, limits = FILE_LIMITS }: { budget: Budget; notify: Notify; limits?: typeof FILE_LIMITS },
): Promise<void> {
  const { folder } = owner;
  for (const name of readdirSync(folder)) if (BATCH_FILE.test(name)) rmSync(join(folder, name));
  if (!batch) return;
  const files: BatchFile[] = [];
  let heldBack = 0;
  for (const [run, step] of openRequests("runs" in owner ? owner.runs : [owner])) {
    const { model, text, tokens, cost } = requestLine(run, step, budget.limitsCost);
    // Nothing after the first that doesn't fit, so that the earlier debates are finished first.
    if (heldBack > 0 || !budget.hasRoomFor({ calls: 1, cost })) {
      heldBack++;
      continue;
    }
    budget.countCall();
    (await budget.reserve(cost))(cost);
    const bytes = Buffer.byteLength(text);
    let file = files.findLast((file) => file.model === model);
    if (
      !file ||
      file.requests >= limits.requests ||
      file.bytes + bytes > limits.bytes ||
      file.tokens + tokens > batchTokens
    ) {
      const path = join(folder, files.length === 0 ? "requests.jsonl" : `requests-${files.length + 1}.jsonl`);
      file = { model, path, requests: 0, bytes: 0, tokens: 0 };
      files.push(file);
    }
    appendFileSync(file.path, text, { mode: PRIVATE_FILE });
    file.requests++;
    file.bytes += bytes;
    file.tokens += tokens;
  }
  for (const { path, requests, model, tokens } of files) {
    const size = `about ${number(tokens)} prompt tokens`;
    notify({ kind: "info", message: `Wrote ${count(requests, "request")} for ${model} to ${path} (${size})` });
    if (tokens > batchTokens)
      notify({ kind: "warning", message: `${path}: its one request is larger than --batch-tokens ${batchTokens}.` });
  }
  if (heldBack > 0) {
    const message = `Left ${count(heldBack, "request")} for a later pass, to keep within --max-calls and --max-cost.`;
    notify({ kind: "warning", message });
  }
  onBatch?.({ folder, files, heldBack });
}
