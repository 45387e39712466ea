import { CallError, InputError } from "../../core/errors.js";
import type { Notify } from "../../core/notices.js";
import { baseUrlOf, isLoopback, keyVariableOf } from "./address.js";
import { createRetryPolicy, type RetryPolicy } from "./retry-policy.js";
import { basicCredentials, redactUrl, secretsOf } from "./secrets.js";
import type { ServiceSettings } from "./settings.js";
import { type HttpAnswer, type HttpRequest, proxyFor, send } from "./transport.js";

const REMOTE_TIMEOUT_SECONDS = 600;
const LOCAL_TIMEOUT_SECONDS = 3600;
const LOOKUP_TIMEOUT_SECONDS = 15;

/** Where a configured model is served. Only this holds its credentials, and it sends them to no other address. */
export interface Service {
  /** The address, without secrets. */
  readonly endpoint: string;
  readonly policy: RetryPolicy;
  /** Throws `InputError` if a needed key is missing. */
  checkKey(): void;
  /** One request to a path below the base address: a POST, or without a body a GET with a short timeout. */
  send(path: string, options?: Pick<HttpRequest, "body" | "signal" | "largestMb">): Promise<HttpAnswer>;
}

/** The JSON that a GET gives, or `undefined` if it fails in any way. */
export async function lookUp(service: Service, path: string): Promise<unknown> {
  const answer = await service.send(path).catch(() => undefined);
  return answer?.status === 200 ? answer.body : undefined;
}

/** Reads no key and opens no connection until a method is called. */
export function createService(settings: ServiceSettings, label: string, notify: Notify): Service {
  const base = baseUrlOf(settings);
  const endpoint = redactUrl(base);
  const proxy = proxyFor(base);
  const title = `${label} at ${endpoint}${proxy ? ` (the environment names the proxy ${redactUrl(proxy)})` : ""}`;
  const variable = keyVariableOf(settings);
  const local = settings.provider === "ollama" || isLoopback(base);
  const { timeoutSeconds = local ? LOCAL_TIMEOUT_SECONDS : REMOTE_TIMEOUT_SECONDS } = settings;
  const keyAdvice = variable
    ? `Check the key in ${variable}.`
    : "Name the variable that holds this service's key in apiKeyEnv.";
  let credentials: Pick<HttpRequest, "headers" | "secrets"> | undefined;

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
    const own = Object.entries(settings.headers ?? {}).map(([name, value]) => [name.toLowerCase(), value] as const);
    credentials ??= {
      headers: { accept: "application/json", "user-agent": "vulmoot", ...authorization(), ...Object.fromEntries(own) },
      secrets: secretsOf(settings),
    };
    return credentials;
  }

  return {
    endpoint,
    policy: createRetryPolicy({ ...settings, title, endpoint, notify, advice: { key: keyAdvice } }),
    checkKey,
    async send(path, options = {}) {
      const url = new URL(`${base.origin}${base.pathname.replace(/\/$/, "")}/${path}${base.search}`);
      const seconds = options.body === undefined ? Math.min(timeoutSeconds, LOOKUP_TIMEOUT_SECONDS) : timeoutSeconds;
      try {
        return await send({ ...options, ...checkKey(), url, timeoutSeconds: seconds });
      } catch (error) {
        throw error instanceof InputError ? new CallError("failed", error.message, { fatal: true }) : error;
      }
    },
  };
}
