import type { Usage } from "../../../core/chat.js";
import { CallError, failureOf } from "../../../core/errors.js";
import { withRetries } from "../../../core/retry.js";
import type { ModelStep } from "../../../core/seam.js";
import { type Answer, type Layer, outcomeOf, unsent } from "./layer.js";

function sumOf(usages: readonly Usage[]): Usage | undefined {
  const total = (part: keyof Usage): number => usages.reduce((sum, usage) => sum + usage[part], 0);
  if (usages.length === 0) return undefined;
  return { input: total("input"), cachedInput: total("cachedInput"), output: total("output") };
}

/** What all attempts of one call came to. The cost is unknown if that of any billed attempt is. */
function billOf(attempts: readonly Answer[]): Pick<Answer, "sent" | "cost" | "failedUsage"> {
  const billed = attempts.filter(({ failure, failedUsage }) => !failure || failedUsage);
  const known = billed.length > 0 && billed.every(({ cost }) => cost !== undefined);
  return {
    sent: attempts.length,
    cost: known ? billed.reduce((sum, { cost = 0 }) => sum + cost, 0) : undefined,
    failedUsage: sumOf(billed.flatMap(({ failedUsage }) => failedUsage ?? [])),
  };
}

/** Tries a call again for as long as its error asks for it. The answer holds the bill of every attempt. */
export function retries(stopping: AbortSignal): Layer<ModelStep> {
  return async (call, next) => {
    const started = performance.now();
    const sent: Answer[] = [];
    const attempt = async (): Promise<Answer> => {
      const answer = await next(call);
      if (answer.origin === "live") sent.push(answer);
      if (answer.error) throw answer.error;
      return answer;
    };
    const bill = () => ({ origin: "live" as const, ...billOf(sent), ms: Math.round(performance.now() - started) });
    try {
      const signal = call.signal ? AbortSignal.any([call.signal, stopping]) : stopping;
      return { ...outcomeOf(await withRetries(call.step.model, attempt, signal)), ...bill() };
    } catch (error) {
      if (!(error instanceof CallError)) throw error;
      return sent.length > 0 ? { failure: failureOf(error), error, ...bill() } : unsent(error);
    }
  };
}
