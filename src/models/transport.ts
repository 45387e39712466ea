import { setMaxListeners } from "node:events";
import type { Dispatcher } from "undici";
import { CallError, codeOf, InputError, messageOf } from "../../core/errors.js";
import { isLoopback } from "./address.js";
import { connectionFault, Fault } from "./faults.js";
import { scrub, scrubJson } from "./secrets.js";

export interface HttpRequest {
  readonly url: URL;
  readonly headers: Readonly<Record<string, string>>;
  /** Sent as JSON in a POST. Without it, the request is a GET. */
  readonly body?: unknown;
  readonly timeoutSeconds: number;
  readonly signal?: AbortSignal | undefined;
  /** Scrubbed from whatever comes back. */
  readonly secrets: readonly string[];
}

export interface HttpAnswer {
  readonly status: number;
  /** Parsed JSON, or the text if it isn't JSON. */
  readonly body: unknown;
  readonly retryAfterMs: number | undefined;
}

/** undici's own limits of 300 s are off, since a slow local model may need longer. Each request has its own timer. */
const POOL = { headersTimeout: 0, bodyTimeout: 0, maxResponseSize: 256 * 2 ** 20 };

let direct: Promise<Dispatcher> | undefined;
let proxied: Promise<Dispatcher> | undefined;

/** undici is loaded at the first request, so commands that send none start sooner. */
function dispatcherFor(url: URL): Promise<Dispatcher> {
  if (isLoopback(url)) {
    direct ??= import("undici").then(({ Agent }) => new Agent(POOL));
    return direct;
  }
  proxied ??= import("undici").then(({ EnvHttpProxyAgent }) => {
    try {
      return new EnvHttpProxyAgent(POOL);
    } catch {
      throw new InputError("HTTP_PROXY or HTTPS_PROXY is not an address such as http://proxy:3128.");
    }
  });
  return proxied;
}

/** The wait that `retry-after-ms` or `Retry-After` (seconds or a date) asks for. */
export function retryAfterOf(headers: Readonly<Record<string, unknown>>): number | undefined {
  const [milliseconds, after] = [headers["retry-after-ms"], headers["retry-after"]].map((value) =>
    String([value].flat()[0] ?? "").trim(),
  ) as [string, string];
  const number = /^\d+(\.\d+)?$/;
  if (number.test(milliseconds)) return Number(milliseconds);
  if (number.test(after)) return Number(after) * 1000;
  const date = /GMT$/.test(after) ? Date.parse(after) : Number.NaN;
  return Number.isNaN(date) ? undefined : Math.max(0, date - Date.now());
}

export function interruption(): CallError {
  return new CallError("interrupted", "The call was interrupted.");
}

function parse(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text.trim();
  }
}

/** Sends one request and follows no redirect. Throws a `Fault` if no answer comes. */
export async function send({ url, headers, body, timeoutSeconds, signal, secrets }: HttpRequest): Promise<HttpAnswer> {
  const dispatcher = await dispatcherFor(url);
  if (signal?.aborted) throw interruption();
  const controller = new AbortController();
  const abort = (): void => controller.abort();
  const timer = setTimeout(abort, timeoutSeconds * 1000);
  // One signal may serve any number of calls, and each removes its listener.
  if (signal) setMaxListeners(0, signal);
  signal?.addEventListener("abort", abort);
  try {
    const response = await dispatcher.request({
      origin: url.origin,
      path: url.pathname + url.search,
      method: body === undefined ? "GET" : "POST",
      headers: body === undefined ? headers : { ...headers, "content-type": "application/json" },
      // As bytes, so that the text doesn't stay on the heap for as long as the call takes.
      body: body === undefined ? null : Buffer.from(JSON.stringify(body)),
      signal: controller.signal,
    });
    return {
      status: response.statusCode,
      body: scrubJson(parse(await response.body.text()), secrets),
      retryAfterMs: retryAfterOf(response.headers),
    };
  } catch (error) {
    if (signal?.aborted) throw interruption();
    if (controller.signal.aborted) throw new Fault("timeout", `no answer in ${timeoutSeconds} s`);
    throw connectionFault(codeOf(error), scrub(messageOf(error), secrets));
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener("abort", abort);
  }
}
