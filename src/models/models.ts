import type { ChatModel } from "../../core/chat.js";
import { digest, isRecord, type JsonObject } from "../../core/json.js";
import type { Notify } from "../../core/notices.js";
import { withRetries } from "../../core/retry.js";
import { lazy } from "../../knowledge-bases/lazy.js";
import { adapt } from "./adapter.js";
import { baseUrlOf, isLoopback } from "./address.js";
import { omitsTemperature, outputModeOf } from "./chat-format.js";
import { createEmbeddedModel } from "./embedded/index.js";
import { faultOf } from "./faults.js";
import { llamaServerWindow, ollamaWindow, servedModel } from "./local-server.js";
import { createTruncationCheck } from "./ollama.js";
import { createServiceModel } from "./openai-client.js";
import { briefly } from "./recent.js";
import { isCredentialName, scrub, scrubJson, writtenSecretsOf } from "./secrets.js";
import { createService } from "./service.js";
import type { ModelSettings } from "./settings.js";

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

/** The endpoint hides the values of the query, and one of those, or a header, may choose the deployment. */
function cacheScopeOf(settings: ModelSettings, endpoint: string): string {
  const query = scrub(baseUrlOf(settings).search, writtenSecretsOf(settings));
  const headers = Object.entries(settings.headers ?? {}).filter(([name]) => !isCredentialName(name));
  return digest([endpoint, query, ...headers.sort()]);
}

/** The chat model that `settings` describe. Making one is free, and reads no key. */
export function createModel(settings: ModelSettings, notify: Notify): ChatModel {
  if (settings.provider === "embedded") return createEmbeddedModel(settings, notify);
  const { provider, name = "", contextTokens, maxTokens, concurrency, price } = settings;
  const label = labelOf(settings);
  const service = createService(settings, label, notify);
  const checkTruncation = createTruncationCheck(service, name);
  const isSelfHosted = provider === "ollama" || provider === "openai-compatible" || isLoopback(baseUrlOf(settings));
  let isOllama = provider === "ollama";
  return {
    label,
    identity: identityOf(settings),
    endpoint: service.endpoint,
    cacheScope: cacheScopeOf(settings, service.endpoint),
    contextTokens,
    maxTokens,
    concurrency,
    price,
    prepare: async () => void service.checkKey(),
    ...(isSelfHosted && { served: briefly(() => servedModel(service, name, provider === "ollama")) }),
    ...adapt({
      load: lazy(() => createServiceModel(settings, service.endpoint)),
      policy: service.policy,
      settings,
      maxTokens,
      tools: settings.tools,
      onChange: (note) => notify({ kind: "warning", message: `${label}: ${note}` }),
      async send(body, signal) {
        const answer = await service.send("chat/completions", { body, signal });
        isOllama ||= isRecord(answer.body) && answer.body.system_fingerprint === "fp_ollama";
        return answer;
      },
      async check({ request }, { usage }) {
        if (isOllama) await checkTruncation(request.messages, usage);
      },
    }),
  };
}

/**
 * The names of the models that a service offers, or `undefined` if it doesn't list them. Throws `InputError` for a
 * missing key, and `CallError` if the service can't be reached or rejects the key.
 */
export async function listModels(settings: ModelSettings): Promise<string[] | undefined> {
  if (settings.provider === "embedded") return undefined;
  const service = createService({ ...settings, retries: 0 }, labelOf(settings), () => {});
  service.checkKey();
  const attempt = async (): Promise<unknown> => {
    const { status, body } = await service.send("models");
    // A key may be allowed to complete but not to list (403), and Anthropic's list wants other headers than ours.
    if (status === 401 && settings.provider !== "anthropic") throw faultOf(status, body);
    return status === 200 && isRecord(body) ? body.data : undefined;
  };
  const listed = await withRetries(service.policy, () => service.policy.attempt(attempt));
  // Azure lists the models that could be deployed, but requests name deployments.
  if (!Array.isArray(listed) || settings.provider === "azure") return undefined;
  const names = listed.flatMap((model: unknown) => (isRecord(model) && typeof model.id === "string" ? [model.id] : []));
  return settings.provider === "gemini" ? names.map((name) => name.replace(/^models\//, "")) : names;
}

/** The window that a local server really gives a loaded model, if it tells: Ollama and llama-server do. */
export async function servedWindow(settings: ModelSettings): Promise<number | undefined> {
  if (settings.provider !== "ollama" && settings.provider !== "openai-compatible") return undefined;
  const service = createService(settings, labelOf(settings), () => {});
  return settings.provider === "ollama" ? ollamaWindow(service, settings.name ?? "") : llamaServerWindow(service);
}
