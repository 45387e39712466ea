import type { CallContext, ChatModel, ChatReply, ChatRequest } from "../../core/chat.js";
import { digest, isRecord, type JsonObject } from "../../core/json.js";
import type { Notify } from "../../core/notices.js";
import { baseUrlOf } from "./address.js";
import { omitsTemperature, outputModeOf, readChatResponse } from "./chat-format.js";
import { createClient } from "./client.js";
import { createDialect } from "./dialect.js";
import { createEmbeddedModel } from "./embedded/index.js";
import { type Fault, faultOf } from "./faults.js";
import { createTruncationCheck, loadedWindow } from "./ollama.js";
import { scrub, scrubJson, writtenSecretsOf } from "./secrets.js";
import type { ModelSettings } from "./settings.js";
import { readWrittenCalls, withTextTools } from "./text-tools.js";

/** In JSON mode, some models answer a given prompt with nothing but spaces every time. */
const BLANKS_BEFORE_PLAIN_TEXT = 2;
const PLAIN_TEXT_NOTE = "The model's replies in JSON mode were empty, so plain text was asked for.";

function labelOf({ provider, name }: ModelSettings): string {
  return `${provider}:${name}`;
}

function identityOf(settings: ModelSettings): JsonObject {
  const { provider, name, maxTokens, seed } = settings;
  const temperature = omitsTemperature(settings) ? undefined : (settings.temperature ?? 0);
  const extraBody = scrubJson(settings.extraBody, writtenSecretsOf(settings)) as JsonObject | undefined;
  const tools = settings.tools === "text" ? settings.tools : undefined;
  return { provider, name, temperature, maxTokens, seed, extraBody, structuredOutput: outputModeOf(settings), tools };
}

/** The chat model that `settings` describe. Making one is free, and reads no key. */
export function createModel(settings: ModelSettings, notify: Notify): ChatModel {
  if (settings.provider === "embedded") return withTextTools(createEmbeddedModel(settings, notify));
  const label = labelOf(settings);
  const client = createClient(settings, label, notify);
  const dialect = createDialect(settings, (note) => notify({ kind: "warning", message: `${label}: ${note}` }));
  const checkTruncation = createTruncationCheck(client, settings.name ?? "");
  let isOllama = settings.provider === "ollama";

  function read(status: number, body: unknown): ChatReply {
    isOllama ||= isRecord(body) && body.system_fingerprint === "fp_ollama";
    return readChatResponse(status, body);
  }

  async function complete(request: ChatRequest, call: CallContext): Promise<ChatReply> {
    let sent: JsonObject = {};
    let notes: string[] = [];
    let blanks = 0;
    const attempt = (): Promise<ChatReply> => {
      const plain = blanks >= BLANKS_BEFORE_PLAIN_TEXT;
      sent = dialect.body(request, plain);
      notes = [...dialect.notes(), ...(plain ? [PLAIN_TEXT_NOTE] : [])];
      return client.post("chat/completions", sent, read, call.signal);
    };
    const mend = (fault: Fault): boolean => {
      const format = sent.response_format;
      if (fault.kind === "empty" && isRecord(format) && format.type === "json_object") blanks++;
      return dialect.learn(fault, sent);
    };
    const reply = readWrittenCalls(await client.run(attempt, call, mend), request);
    if (isOllama) await checkTruncation(request.messages, reply.usage?.input);
    return notes.length > 0 ? { ...reply, notes } : reply;
  }

  const { contextTokens, maxTokens, concurrency, price } = settings;
  return {
    label,
    identity: identityOf(settings),
    endpoint: client.endpoint,
    // The endpoint hides every value of the query, and one of those may choose the deployment.
    cacheScope: digest([client.endpoint, scrub(baseUrlOf(settings).search, writtenSecretsOf(settings))]),
    contextTokens,
    maxTokens,
    concurrency,
    price,
    prepare: async () => void client.checkKey(),
    complete,
  };
}

/**
 * The names of the models that a service offers, or `undefined` if it doesn't list them. Throws `InputError` for a
 * missing key, and `CallError` if the service can't be reached or rejects the key.
 */
export async function listModels(settings: ModelSettings): Promise<string[] | undefined> {
  if (settings.provider === "embedded") return undefined;
  const client = createClient({ ...settings, retries: 0 }, labelOf(settings), () => {});
  client.checkKey();
  const attempt = async (): Promise<unknown> => {
    const { status, body } = await client.get("models");
    // A key may be allowed to complete but not to list (403), and Anthropic's list wants other headers than ours.
    if (status === 401 && settings.provider !== "anthropic") throw faultOf(status, body);
    return status === 200 && isRecord(body) ? body.data : undefined;
  };
  const listed = await client.run(attempt, {});
  // Azure lists the models that could be deployed, but requests name deployments.
  if (!Array.isArray(listed) || settings.provider === "azure") return undefined;
  const names = listed.flatMap((model: unknown) => (isRecord(model) && typeof model.id === "string" ? [model.id] : []));
  return settings.provider === "gemini" ? names.map((name) => name.replace(/^models\//, "")) : names;
}

/** The window that a local server really gives a loaded model, if it tells: Ollama and llama-server do. */
export async function servedWindow(settings: ModelSettings): Promise<number | undefined> {
  if (settings.provider !== "ollama" && settings.provider !== "openai-compatible") return undefined;
  const client = createClient(settings, labelOf(settings), () => {});
  if (settings.provider === "ollama") return loadedWindow(client, settings.name ?? "");
  const body = (await client.get("../props").catch(() => undefined))?.body;
  const slot = isRecord(body) ? body.default_generation_settings : undefined;
  return isRecord(slot) && typeof slot.n_ctx === "number" && slot.n_ctx > 0 ? slot.n_ctx : undefined;
}
