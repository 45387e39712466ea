import { appendFileSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { ChatRequest } from "../../../core/chat.js";
import { type Failure, InputError } from "../../../core/errors.js";
import { digest } from "../../../core/json.js";
import type { Notify } from "../../../core/notices.js";
import { PRIVATE_FILE } from "../../../core/write-file.js";
import type { Components } from "../../config/setup/components.js";
import { count } from "../../io/terminal/text.js";
import { chatBody } from "../../models/chat-format.js";
import type { ModelSettings } from "../../models/settings.js";
import type { StepEvent } from "../log/format.js";
import type { StoredRun } from "../log/run.js";

export const PENDING: Failure = {
  reason: "pending",
  message: "Waiting for a batch. Bring its output in with `vulmoot batch import`, then use --resume --batch.",
};

/** The limits of one file in OpenAI's Batch input format, which also takes only one model. */
const FILE_LIMITS = { requests: 50_000, bytes: 200_000_000 };
const BATCH_FILE = /^requests(-\d+)?\.jsonl$/;

/** Tells the request apart from every other in the run, and from a changed request at the same place. */
export function customIdOf({ place, key }: StepEvent): string {
  return digest([place, key]);
}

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

function requestLine(step: StepEvent): { model: string; line: string } {
  const settings = step.source.identity as ModelSettings;
  if (!settings.provider || !settings.name)
    throw new InputError(`--batch can't write a request for ${step.source.model}, which came from code.`);
  const body = chatBody(settings, step.request as unknown as ChatRequest);
  const line = `${JSON.stringify({ custom_id: customIdOf(step), method: "POST", url: "/v1/chat/completions", body })}\n`;
  return { model: String(step.source.model), line };
}

/** Each once, however many of the runs wait for it. */
function* openRequests(runs: readonly StoredRun[]): Generator<StepEvent> {
  const seen = new Set<string>();
  for (const run of runs) {
    for (const slot of run.slots()) {
      if (run.log.decision(...slot)?.decision.basis !== "pending") continue;
      for (const step of run.log.history(...slot).steps) {
        if (step.failure?.reason !== "pending" || seen.has(customIdOf(step))) continue;
        seen.add(customIdOf(step));
        yield step;
      }
    }
  }
}

/** Replaces a run's or a study's batch files with its open requests: `requests.jsonl`, `requests-2.jsonl` and so on. */
export function writeBatchFiles(
  owner: StoredRun | { readonly folder: string; readonly runs: readonly StoredRun[] },
  batch: boolean,
  notify: Notify,
  limits = FILE_LIMITS,
): void {
  const { folder } = owner;
  for (const name of readdirSync(folder)) if (BATCH_FILE.test(name)) rmSync(join(folder, name));
  if (!batch) return;
  const files: { model: string; path: string; requests: number; bytes: number }[] = [];
  for (const step of openRequests("runs" in owner ? owner.runs : [owner])) {
    const { model, line } = requestLine(step);
    const bytes = Buffer.byteLength(line);
    let file = files.findLast((file) => file.model === model);
    if (!file || file.requests >= limits.requests || file.bytes + bytes > limits.bytes) {
      const path = join(folder, files.length === 0 ? "requests.jsonl" : `requests-${files.length + 1}.jsonl`);
      file = { model, path, requests: 0, bytes: 0 };
      files.push(file);
    }
    appendFileSync(file.path, line, { mode: PRIVATE_FILE });
    file.requests++;
    file.bytes += bytes;
  }
  for (const { path, requests, model } of files)
    notify({ kind: "info", message: `Wrote ${count(requests, "request")} for ${model} to ${path}` });
}
