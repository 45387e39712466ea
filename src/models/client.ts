import { CallError, InputError } from "../../core/errors.js";
import type { Notify } from "../../core/notices.js";
import { baseUrlOf, isLoopback, keyVariableOf } from "./address.js";
import { Fault } from "./faults.js";
import { createRetryPolicy, type RetryPolicy } from "./retry.js";
import { basicCredentials, redactUrl, secretsOf } from "./secrets.js";
import type { ServiceSettings } from "./settings.js";
import { type HttpAnswer, send } from "./transport.js";

const REMOTE_TIMEOUT_SECONDS = 600;
const LOCAL_TIMEOUT_SECONDS = 3600;
const LOOKUP_TIMEOUT_SECONDS = 15;

/** One model at one service: its address, key and retry policy. */
export interface Client {
  /** The address, without secrets. */
  readonly endpoint: string;
  /** The model and its address, to open a message with. */
  readonly title: string;
  readonly run: RetryPolicy["run"];
  /** Throws `InputError` if a needed key is missing. */
  checkKey(): void;
  /** One POST, for an attempt of `run`. `read` turns the answer into a result or throws a `Fault`. */
  post<Result>(
    path: string,
    body: unknown,
    read: (status: number, body: unknown) => Result,
    signal?: AbortSignal,
  ): Promise<Result>;
  /** One GET with a short timeout. `path` is relative to the base address. */
  get(path: string, signal?: AbortSignal): Promise<HttpAnswer>;
}

/** Reads no key and opens no connection until a method is called. */
export function createClient(settings: ServiceSettings, label: string, notify: Notify): Client {
  const base = baseUrlOf(settings);
  const endpoint = redactUrl(base);
  const title = `${label} at ${endpoint}`;
  const variable = keyVariableOf(settings);
  const local = settings.provider === "ollama" || isLoopback(base);
  const { timeoutSeconds = local ? LOCAL_TIMEOUT_SECONDS : REMOTE_TIMEOUT_SECONDS } = settings;
  const keyAdvice = variable
    ? `Check the key in ${variable}.`
    : "Name the variable that holds this service's key in apiKeyEnv.";
  const policy = createRetryPolicy({ ...settings, title, endpoint, notify, advice: { key: keyAdvice } });
  let credentials: { headers: Record<string, string>; secrets: string[] } | undefined;

  function authorization(): Record<string, string> {
    if (variable === undefined) {
      const basic = basicCredentials(base);
      return basic ? { authorization: `Basic ${basic}` } : {};
    }
    const key = process.env[variable]?.trim();
    // Some keys are valid names too, and people paste them where the name belongs.
    const shown = /^[A-Z_\d]+$/.test(variable) || variable.length < 24 ? variable : "that apiKeyEnv names";
    if (!key) throw new InputError(`${title} needs a key: set the environment variable ${shown}.`);
    if (/[^ -~]/.test(key)) throw new InputError(`${title}: the variable ${shown} holds characters that no key has.`);
    return { authorization: `Bearer ${key}`, ...(settings.provider === "azure" && { "api-key": key }) };
  }

  function checkKey(): NonNullable<typeof credentials> {
    credentials ??= {
      headers: { accept: "application/json", "user-agent": "vulmoot", ...authorization() },
      secrets: secretsOf(settings),
    };
    return credentials;
  }

  const urlOf = (path: string): URL =>
    new URL(`${base.origin}${base.pathname.replace(/\/$/, "")}/${path}${base.search}`);

  return {
    endpoint,
    title,
    checkKey,
    async run(attempt, call, mend) {
      try {
        checkKey();
        return await policy.run(attempt, call, mend);
      } catch (error) {
        throw error instanceof InputError ? new CallError("failed", error.message, { fatal: true }) : error;
      }
    },
    async post(path, body, read, signal) {
      const answer = await send({ url: urlOf(path), ...checkKey(), body, timeoutSeconds, signal });
      policy.heard();
      try {
        return read(answer.status, answer.body);
      } catch (fault) {
        if (fault instanceof Fault && fault.transient) policy.heard(answer.retryAfterMs);
        throw fault;
      }
    },
    async get(path, signal) {
      const seconds = Math.min(timeoutSeconds, LOOKUP_TIMEOUT_SECONDS);
      const answer = await send({ url: urlOf(path), ...checkKey(), timeoutSeconds: seconds, signal });
      policy.heard();
      return answer;
    },
  };
}
