import { once } from "node:events";
import {
  createServer,
  type IncomingHttpHeaders,
  type IncomingMessage,
  type Server,
  type ServerResponse,
} from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { type ChatMessage, estimateTokens } from "../../core/chat.js";

export interface ServiceRequest {
  /** With its query. */
  readonly path: string;
  readonly headers: IncomingHttpHeaders;
  /** An embedding request has `input` in place of `messages`. */
  readonly body: { model: string; messages: ChatMessage[]; input?: string[]; [field: string]: unknown };
}

/** A string is sent as a normal completion. A `body` is sent as JSON, unless it is a string. */
export type ServiceAnswer =
  | string
  | { readonly status?: number; readonly headers?: Record<string, string>; readonly body: unknown }
  | { readonly reset: true }
  | { readonly hang: true };

export type ServiceHandler = (request: ServiceRequest) => ServiceAnswer | Promise<ServiceAnswer>;

export interface ServiceOptions {
  /** What GET /v1/models lists. Without it, that path gives 404. */
  readonly models?: readonly string[];
  /** The JSON that other GET paths give. */
  readonly pages?: Readonly<Record<string, unknown>>;
}

export interface Service {
  /** Ends in /v1. */
  readonly url: string;
  /** Every POST, in order of arrival. */
  readonly requests: ServiceRequest[];
  /** The most POSTs that were in flight at once. */
  readonly peak: number;
  close(): Promise<void>;
}

function completion(content: string, { model, messages }: ServiceRequest["body"]): unknown {
  // The content beside tool calls is null.
  const input = estimateTokens(messages.map(({ role, content }) => ({ role, content: content ?? "" })));
  const output = Math.ceil(content.length / 4);
  return {
    id: "chatcmpl-test",
    object: "chat.completion",
    created: 0,
    model,
    choices: [
      { index: 0, message: { role: "assistant", content, refusal: null }, logprobs: null, finish_reason: "stop" },
    ],
    usage: { prompt_tokens: input, completion_tokens: output, total_tokens: input + output },
  };
}

function send(response: ServerResponse, status: number, body: unknown, headers: Record<string, string> = {}): void {
  response.writeHead(status, { "content-type": "application/json", ...headers });
  response.end(typeof body === "string" ? body : JSON.stringify(body));
}

const usedPorts = new Set<number>();

/** A process remembers that an address asked for a pause, so a later test's service must not get the same one. */
async function listenOnNewPort(server: Server): Promise<number> {
  for (;;) {
    await once(server.listen(0, "127.0.0.1"), "listening");
    const { port } = server.address() as AddressInfo;
    if (!usedPorts.has(port)) {
      usedPorts.add(port);
      return port;
    }
    await once(server.close(), "close");
  }
}

/** A loopback service that speaks OpenAI's protocol. If the handler throws, the caller gets a 400 with the error. */
export async function startService(handler: ServiceHandler, options: ServiceOptions = {}): Promise<Service> {
  const requests: ServiceRequest[] = [];
  const pages: Record<string, unknown> = {
    "/v1/models": options.models && { object: "list", data: options.models.map((id) => ({ id, object: "model" })) },
    ...options.pages,
  };
  let inFlight = 0;
  let peak = 0;

  async function serve(incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    const path = incoming.url ?? "";
    if (incoming.method !== "POST") {
      const page = pages[path];
      return send(response, page ? 200 : 404, page ?? { error: { message: "Not found" } });
    }
    peak = Math.max(peak, ++inFlight);
    try {
      const request = { path, headers: incoming.headers, body: (await json(incoming)) as ServiceRequest["body"] };
      requests.push(request);
      const answer = await handler(request);
      if (typeof answer === "string") send(response, 200, completion(answer, request.body));
      else if ("reset" in answer) incoming.socket.resetAndDestroy();
      else if ("hang" in answer) await once(response, "close");
      else send(response, answer.status ?? 200, answer.body, answer.headers);
    } catch (error) {
      send(response, 400, { error: { message: `The test's handler threw: ${error}` } });
    } finally {
      inFlight--;
    }
  }

  const server = createServer(serve);
  const port = await listenOnNewPort(server);
  return {
    url: `http://127.0.0.1:${port}/v1`,
    requests,
    get peak(): number {
      return peak;
    },
    close: () =>
      new Promise((resolve) => {
        server.close(() => resolve());
        server.closeAllConnections();
      }),
  };
}
