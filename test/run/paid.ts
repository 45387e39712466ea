import { join } from "node:path";
import { onTestFinished, vi } from "vitest";
import type { ModelSettings } from "../../src/models/settings.js";
import type { StoredRun } from "../../src/run/log/run.js";
import type { RunOptions } from "../../src/run/options.js";
import { startRun, type Work } from "../../src/run/start.js";
import { folderWith } from "../support/files.js";
import { type Service, type ServiceHandler, type ServiceRequest, startService } from "../support/service.js";

export const price = { input: 2, cachedInput: 1, output: 10 };
export const opinion = (verdict: string, explanation = "Because."): string => JSON.stringify({ explanation, verdict });

/** Agents agree at once, but for a model named `doubter`, which calls a finding until it has heard the others. */
export function debater({ body }: Pick<ServiceRequest, "body">): string {
  const heard = body.messages.some(({ role }) => role === "assistant");
  return opinion(body.model === "doubter" && !heard ? "vulnerable" : "benign", `${body.model} ${heard}`);
}

export function functions(amount: number, repeats = 1): Work {
  const items = Array.from({ length: amount }, (_, index) => ({
    subject: {
      id: `f${index}`,
      code: `int f${index}(void) { return ${index}; }`,
      language: "c" as const,
      startLine: 1,
    },
  }));
  return { command: "eval", items, repeats };
}

export interface Bench {
  readonly service: Service;
  readonly model: ModelSettings;
  /** Options that make one agent the `doubter`, so that each debate takes six calls. */
  readonly contested: RunOptions;
  run(work: Work, options?: RunOptions): Promise<StoredRun>;
}

/** A service and an empty cache, for one test. */
export async function paidService(
  handler: ServiceHandler = debater,
  settings: Partial<ModelSettings> = {},
): Promise<Bench> {
  const service = await startService(handler);
  vi.stubEnv("XDG_CACHE_HOME", folderWith());
  onTestFinished(async () => {
    vi.unstubAllEnvs();
    await service.close();
  });
  const model: ModelSettings = {
    ...{ provider: "openai-compatible", name: "m", baseUrl: service.url, retryDelayMs: 1, maxTokens: 100, price },
    ...settings,
  };
  return {
    service,
    model,
    contested: {
      models: { default: model, other: { ...model, name: "doubter" } },
      agents: { abductive: { model: "other" } },
    },
    run: (work, options) =>
      startRun(work, { models: { default: model }, out: join(folderWith(), "run"), notify: () => {}, ...options }),
  };
}

export const bases = (run: StoredRun): string[] => Array.from(run.decisions(), ({ decision }) => decision.basis);
