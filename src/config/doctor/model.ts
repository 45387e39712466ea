import type { ChatReply, ChatRequest } from "../../../core/chat.js";
import { CallError } from "../../../core/errors.js";
import type { Notify } from "../../../core/notices.js";
import { withRetries } from "../../../core/retry.js";
import { suggestion } from "../../io/files/validate.js";
import { Fault } from "../../models/faults.js";
import { createModel, listModels, servedWindow } from "../../models/models.js";
import type { ModelSettings } from "../../models/settings.js";
import { type Diagnosis, withOneRetry } from "./check.js";

/** Below this, a debate's prompts leave little room for the function. */
const COMFORTABLE_WINDOW = 8192;
const ADVISED_WINDOW = 16_384;

/** It asks for structured output as an agent does, so that a service which rejects that shows it here. */
const TRIAL: ChatRequest = {
  messages: [{ role: "user", content: 'Reply with this JSON and nothing else: {"ready": true}' }],
  format: {
    name: "trial",
    schema: {
      type: "object",
      properties: { ready: { type: "boolean" } },
      required: ["ready"],
      additionalProperties: false,
    },
  },
};

/** What to do about a name that the service doesn't list. */
function nameAdvice({ provider, name = "" }: ModelSettings, listed: readonly string[] | undefined): string[] {
  if (!listed || listed.includes(name) || listed.includes(`${name}:latest`)) return [];
  const pull = provider === "ollama" ? `To fetch it: ollama pull ${name}` : "";
  return [[`The service doesn't list "${name}".`, suggestion(name, listed), pull].filter(Boolean).join(" ")];
}

function windowAdvice({ provider, contextTokens }: ModelSettings, window: number | undefined): string[] {
  const wanted = Math.max(contextTokens ?? 0, ADVISED_WINDOW);
  const restart = provider === "ollama" ? `OLLAMA_CONTEXT_LENGTH=${wanted}` : `--ctx-size ${wanted} for each slot`;
  if (window === undefined) {
    return provider === "ollama" && contextTokens === undefined
      ? [`Ollama silently cuts prompts to its window. Start it with ${restart}, and set contextTokens to match.`]
      : [];
  }
  const has = `The server's window is ${window} tokens`;
  if (contextTokens !== undefined && contextTokens > window)
    return [`${has}, but contextTokens is ${contextTokens}. Restart it with ${restart}, or lower contextTokens.`];
  if (window < COMFORTABLE_WINDOW)
    return [`${has}, which is little for a debate. Restart it with ${restart}, and set contextTokens to match.`];
  return contextTokens === undefined ? [`${has}. Set contextTokens: ${window}, so that prompts are fitted to it.`] : [];
}

/** Looks a model up, has it answer one short request, and compares its real window with the configured one. */
export async function examineModel(settings: ModelSettings, notify: Notify): Promise<Diagnosis> {
  // What a service's client would warn of is in the diagnosis. The embedded model also reports its download.
  const model = createModel(withOneRetry(settings), settings.provider === "embedded" ? notify : () => {});
  await model.prepare?.();
  // If the list can't be had, the trial says why.
  const unlisted = nameAdvice(settings, await listModels(settings).catch(() => undefined));
  let reply: ChatReply;
  try {
    const place = { subject: "trial", repeat: 0, agent: "doctor", round: 0, step: 0 };
    reply = await withRetries(model, () => model.complete(TRIAL, { place }));
  } catch (error) {
    if (!(error instanceof CallError)) throw error;
    const aboutKey = error.cause instanceof Fault && error.cause.kind === "key";
    return { status: "broken", messages: [error.message, ...(aboutKey ? [] : unlisted)] };
  }
  const window = await servedWindow(settings);
  const advice = [
    ...unlisted,
    ...(reply.cutOff ? ["The output cap ended even this short reply. Raise maxTokens."] : []),
    ...(reply.notes ?? []),
    ...windowAdvice(settings, window),
  ];
  const broken = (settings.contextTokens ?? 0) > (window ?? Infinity);
  return {
    status: broken ? "broken" : advice.length > 0 ? "warning" : "ok",
    messages: [`${model.label}${model.endpoint ? ` at ${model.endpoint}` : ""} answered.`, ...advice],
  };
}
