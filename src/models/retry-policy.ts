import { CallError, type CallErrorOptions } from "../../core/errors.js";
import type { Notify } from "../../core/notices.js";
import { interruption, sleep } from "../../core/retry.js";
import { Fault, type FaultKind, withoutFullStop } from "./faults.js";
import type { ServiceSettings } from "./settings.js";

const RETRIES = 10;
const FIRST_DELAY_MS = 500;
const LONGEST_DELAY_FACTOR = 20;

/** For a server that has never answered: it is more likely absent than restarting. */
const RETRIES_WHEN_ABSENT = 2;
const DELAY_WHEN_ABSENT_MS = 200;

/** A service that asks for a longer wait has in effect run out of quota. */
const LONGEST_PAUSE_MS = 15 * 60_000;

/** What all callers of one endpoint know together. */
interface EndpointState {
  answered: boolean;
  pausedUntil: number;
}

const endpoints = new Map<string, EndpointState>();

function stateOf(endpoint: string | undefined): EndpointState {
  const fresh = { answered: false, pausedUntil: 0 };
  if (endpoint === undefined) return fresh;
  if (!endpoints.has(endpoint)) endpoints.set(endpoint, fresh);
  return endpoints.get(endpoint) ?? fresh;
}

/** When one model may be sent a request, and when a failed one is sent again. `withRetries` does the waiting. */
export interface RetryPolicy {
  /** Waits until the rate is kept, and any pause that the service asked for is over. */
  awaitTurn(signal?: AbortSignal): Promise<void>;
  /**
   * Runs `send` once, and turns its `Fault` into an error that names the model and says whether to try again. `mend`
   * sees the fault first, and returns true if it has changed what the next attempt sends.
   */
  attempt<Result>(send: () => Promise<Result>, mend?: (fault: Fault) => boolean): Promise<Result>;
}

export interface PolicyOptions extends Pick<ServiceSettings, "retries" | "retryDelayMs" | "requestsPerMinute"> {
  /** Opens every message: the model and its address. */
  readonly title: string;
  /** Policies with the same endpoint pause together. */
  readonly endpoint?: string;
  readonly notify: Notify;
  /** Replaces the general advice about some kinds of fault. */
  readonly advice?: Partial<Record<FaultKind, string>>;
}

export function createRetryPolicy(options: PolicyOptions): RetryPolicy {
  const { title, notify, retries = RETRIES, retryDelayMs = FIRST_DELAY_MS, requestsPerMinute } = options;
  const endpoint = stateOf(options.endpoint);
  const spacing = requestsPerMinute ? 60_000 / requestsPerMinute : 0;
  const announced = new Set<FaultKind>();
  let nextTurn = 0;

  const pause = (): number => endpoint.pausedUntil - performance.now();

  function errorOf(fault: Fault, more: CallErrorOptions = {}, tries = 1): CallError {
    const { reason, transient, fatal, usage } = fault;
    const advice = options.advice?.[fault.kind];
    const words = advice ? `${withoutFullStop(fault.detail)}. ${advice}` : fault.message;
    const message = `${title}${tries > 1 ? `, after ${tries} tries` : ""}: ${words}`;
    return new CallError(reason, message, { transient, fatal, usage, cause: fault, ...more });
  }

  function announce({ kind, detail }: Fault): void {
    if (announced.has(kind)) return;
    announced.add(kind);
    const wait = pause() >= 1000 ? ` in ${Math.round(pause() / 1000)} s` : "";
    notify({ kind: "warning", message: `${title}: ${withoutFullStop(detail)}. Trying again${wait}.` });
  }

  function retryOf(fault: Fault, failures: number): number | CallError {
    const unreachable = fault.kind === "unreachable";
    const absent = unreachable && !endpoint.answered;
    if (failures > (absent ? Math.min(retries, RETRIES_WHEN_ABSENT) : retries)) {
      return errorOf(fault, { fatal: unreachable }, failures);
    }
    if (!absent) announce(fault);
    const backoff = retryDelayMs * Math.min(2 ** (failures - 1), LONGEST_DELAY_FACTOR);
    return (absent ? Math.min(backoff, DELAY_WHEN_ABSENT_MS) : backoff) * (1 - Math.random() / 2);
  }

  return {
    async awaitTurn(signal) {
      do {
        while (pause() > 0) await sleep(pause(), signal);
        const turn = Math.max(performance.now(), nextTurn);
        nextTurn = turn + spacing;
        while (turn > performance.now()) await sleep(turn - performance.now(), signal);
      } while (pause() > 0);
      if (signal?.aborted) throw interruption();
    },

    async attempt(send, mend) {
      try {
        const result = await send();
        endpoint.answered = true;
        return result;
      } catch (fault) {
        if (!(fault instanceof Fault)) throw fault;
        endpoint.answered ||= fault.kind !== "unreachable";
        if (mend?.(fault)) throw errorOf(fault, { mended: true, transient: false, fatal: false });
        if (!fault.transient) throw errorOf(fault);
        const wait = fault.complaint?.retryAfterMs ?? 0;
        if (wait > LONGEST_PAUSE_MS) {
          throw errorOf(new Fault("quota", `the service asks for a wait of ${Math.round(wait / 60_000)} minutes`));
        }
        if (wait > 0) endpoint.pausedUntil = Math.max(endpoint.pausedUntil, performance.now() + wait);
        throw errorOf(fault, { retry: (failures) => retryOf(fault, failures) });
      }
    },
  };
}
