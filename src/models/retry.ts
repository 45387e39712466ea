import { setMaxListeners } from "node:events";
import { setTimeout as delay } from "node:timers/promises";
import type { CallContext } from "../../core/chat.js";
import { CallError } from "../../core/errors.js";
import type { Notify } from "../../core/notices.js";
import { Fault, type FaultKind, unstopped } from "./faults.js";
import type { ServiceSettings } from "./settings.js";
import { interruption } from "./transport.js";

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

type Call = Pick<CallContext, "signal" | "stopping" | "beforeSend">;

/** One model's way of pacing and retrying requests. */
export interface RetryPolicy {
  /**
   * Runs `attempt` until it succeeds or fails for good. `mend` sees each fault first, and returns true if it has
   * changed the next attempt, which then follows at once and doesn't count as a retry.
   */
  run<Result>(attempt: () => Promise<Result>, call: Call, mend?: (fault: Fault) => boolean): Promise<Result>;
  /** Records that the endpoint answered, and the pause that it asked of all its callers. */
  heard(retryAfterMs?: number): void;
}

interface PolicyOptions extends Pick<ServiceSettings, "retries" | "retryDelayMs" | "requestsPerMinute"> {
  /** Opens every message: the model and its address. */
  readonly title: string;
  /** Policies with the same endpoint pause together. */
  readonly endpoint?: string;
  readonly notify: Notify;
  /** Replaces the general advice about some kinds of fault. */
  readonly advice?: Partial<Record<FaultKind, string>>;
}

async function sleep(milliseconds: number, signal: AbortSignal | undefined): Promise<void> {
  if (signal) setMaxListeners(0, signal);
  await delay(milliseconds, undefined, { signal }).catch(() => Promise.reject(interruption()));
}

export function createRetryPolicy(options: PolicyOptions): RetryPolicy {
  const { title, notify, retries = RETRIES, retryDelayMs = FIRST_DELAY_MS, requestsPerMinute } = options;
  const endpoint = stateOf(options.endpoint);
  const spacing = requestsPerMinute ? 60_000 / requestsPerMinute : 0;
  const announced = new Set<FaultKind>();
  let nextTurn = 0;

  const pause = (): number => endpoint.pausedUntil - performance.now();

  async function awaitTurn(signal: AbortSignal | undefined): Promise<void> {
    do {
      while (pause() > 0) await sleep(pause(), signal);
      const turn = Math.max(performance.now(), nextTurn);
      nextTurn = turn + spacing;
      while (turn > performance.now()) await sleep(turn - performance.now(), signal);
    } while (pause() > 0);
    if (signal?.aborted) throw interruption();
  }

  function giveUp(fault: Fault, tries: number): CallError {
    const advice = options.advice?.[fault.kind];
    const message = advice ? `${unstopped(fault.detail)}. ${advice}` : fault.message;
    return new CallError(fault.reason, `${title}${tries > 1 ? `, after ${tries} tries` : ""}: ${message}`, {
      transient: fault.transient,
      fatal: fault.fatal || fault.kind === "unreachable",
      cause: fault,
    });
  }

  function announce({ kind, detail }: Fault): void {
    if (announced.has(kind)) return;
    announced.add(kind);
    const wait = pause() >= 1000 ? ` in ${Math.round(pause() / 1000)} s` : "";
    notify({ kind: "warning", message: `${title}: ${unstopped(detail)}. Trying again${wait}.` });
  }

  return {
    heard(retryAfterMs = 0) {
      endpoint.answered = true;
      if (retryAfterMs > LONGEST_PAUSE_MS) {
        throw new Fault("quota", `the service asks for a wait of ${Math.round(retryAfterMs / 60_000)} minutes`);
      }
      if (retryAfterMs > 0) endpoint.pausedUntil = Math.max(endpoint.pausedUntil, performance.now() + retryAfterMs);
    },

    async run(attempt, { signal: abandoning, stopping: signal = abandoning, beforeSend }, mend) {
      for (let failures = 0; ; ) {
        await awaitTurn(signal);
        await beforeSend?.();
        try {
          return await attempt();
        } catch (fault) {
          if (!(fault instanceof Fault)) throw fault;
          if (mend?.(fault)) continue;
          const absent = fault.kind === "unreachable" && !endpoint.answered;
          const allowed = absent ? Math.min(retries, RETRIES_WHEN_ABSENT) : retries;
          if (++failures > allowed || !fault.transient) throw giveUp(fault, fault.transient ? failures : 1);
          if (!absent) announce(fault);
          const backoff = retryDelayMs * Math.min(2 ** (failures - 1), LONGEST_DELAY_FACTOR);
          await sleep((absent ? Math.min(backoff, DELAY_WHEN_ABSENT_MS) : backoff) * (1 - Math.random() / 2), signal);
        }
      }
    },
  };
}
