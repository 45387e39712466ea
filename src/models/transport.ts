import { setMaxListeners } from "node:events";
import type { Dispatcher } from "undici";
import { codeOf, InputError, messageOf } from "../../core/errors.js";
import { interruption } from "../../core/retry.js";
import { isLoopback } from "./address.js";
import { retryAfterOf } from "./complaint.js";
import { connectionFault, Fault } from "./faults.js";
import { scrub, scrubJson } from "./secrets.js";

/** Far more than any model writes. A batch of vectors may be larger, and has its own limit. */
const LARGEST_ANSWER_MB = 32;

interface Reading {
  /** Scrubbed from whatever comes back. */
  readonly secrets: readonly string[];
  readonly largestMb?: number;
}

export interface HttpRequest extends Reading {
  readonly url: URL;
  readonly headers: Readonly<Record<string, string>>;
  /** Sent as JSON in a POST. Without it, the request is a GET. */
  readonly body?: unknown;
  readonly timeoutSeconds: number;
  readonly signal?: AbortSignal | undefined;
}

export interface HttpAnswer {
  readonly status: number;
  /** Parsed JSON, or the text if it isn't JSON. */
  readonly body: unknown;
  readonly retryAfterMs: number | undefined;
}

/** undici's own limits of 300 s are off, since a slow local model may need longer. Each request has its own timer. */
const POOL = { headersTimeout: 0, bodyTimeout: 0 };

/** The proxy that the environment names for a remote address. As for curl, its scheme may be left out. */
export function proxyFor(url: URL): string | undefined {
  const { http_proxy, HTTP_PROXY, https_proxy, HTTPS_PROXY } = process.env;
  const named = ((url.protocol === "https:" && (https_proxy ?? HTTPS_PROXY)) || (http_proxy ?? HTTP_PROXY))?.trim();
  if (!named || isLoopback(url)) return undefined;
  return named.includes("://") ? named : `http://${named}`;
}

const dispatchers = new Map<string | undefined, Dispatcher>();

/** undici is loaded at the first request, so commands that send none start sooner. */
async function dispatcherFor(proxy: string | undefined): Promise<Dispatcher> {
  const known = dispatchers.get(proxy);
  if (known) return known;
  const { Agent, EnvHttpProxyAgent } = await import("undici");
  try {
    // Many proxies allow a tunnel only to port 443, so plain HTTP is handed to the proxy as it is.
    const dispatcher =
      dispatchers.get(proxy) ??
      (proxy
        ? new EnvHttpProxyAgent({ ...POOL, httpProxy: proxy, httpsProxy: proxy, proxyTunnel: false })
        : new Agent(POOL));
    dispatchers.set(proxy, dispatcher);
    return dispatcher;
  } catch {
    throw new InputError("HTTP_PROXY or HTTPS_PROXY is not an address such as http://proxy:3128.");
  }
}

function parse(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text.trim();
  }
}

/** Reads a response to its end, or throws a `Fault` as soon as it is too large. */
export async function readAnswer(
  status: number,
  headers: Readonly<Record<string, unknown>>,
  body: AsyncIterable<Uint8Array> | null,
  { secrets, largestMb = LARGEST_ANSWER_MB }: Reading,
): Promise<HttpAnswer> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of body ?? []) {
    size += chunk.length;
    if (size > largestMb * 2 ** 20)
      throw new Fault("oversized", `the answer is larger than the limit of ${largestMb} MB`);
    chunks.push(chunk);
  }
  const text = new TextDecoder().decode(Buffer.concat(chunks));
  return { status, body: scrubJson(parse(text), secrets), retryAfterMs: retryAfterOf(headers) };
}

/** Sends one request and follows no redirect. Throws a `Fault` if no answer comes. */
export async function send(request: HttpRequest): Promise<HttpAnswer> {
  const { url, headers, body, timeoutSeconds, signal, secrets } = request;
  const dispatcher = await dispatcherFor(proxyFor(url));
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
      headers: { ...headers, ...(body !== undefined && { "content-type": "application/json" }) },
      // As bytes, so that the text doesn't stay on the heap for as long as the call takes.
      body: body === undefined ? null : Buffer.from(JSON.stringify(body)),
      signal: controller.signal,
    });
    return await readAnswer(response.statusCode, response.headers, response.body, request);
  } catch (error) {
    if (error instanceof Fault) throw error;
    if (signal?.aborted) throw interruption();
    if (controller.signal.aborted) throw new Fault("timeout", `no answer in ${timeoutSeconds} s`);
    throw connectionFault(codeOf(error), scrub(messageOf(error), secrets));
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener("abort", abort);
  }
}
