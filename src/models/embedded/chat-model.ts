import type { ChatHistoryItem, Token } from "node-llama-cpp";
import type { ChatMessage, ChatModel, ChatReply } from "../../../core/chat.js";
import { CallError, InputError } from "../../../core/errors.js";
import type { Notify } from "../../../core/notices.js";
import type { Place } from "../../../core/place.js";
import { lazy } from "../../../knowledge-bases/lazy.js";
import { count, number } from "../../io/wording.js";
import { adapt } from "../adapter.js";
import { createRetryPolicy } from "../retry-policy.js";
import { resolveEmbeddedName } from "./default-model.js";
import { fingerprintOf } from "./fingerprint.js";
import { type Generation, generate } from "./generate.js";
import { grammarFor } from "./grammar.js";
import type { EmbeddedCallOptions } from "./langchain-model.js";
import { replyLimitsFor } from "./reply-limits.js";
import { firstLine, inTurn, type LoadedModel, loadModel } from "./runtime.js";
import { sequenceFor } from "./sequences.js";
import { ensureWeights, isLocal } from "./weights.js";

const DEFAULT_CONTEXT_TOKENS = 8192;
const DEFAULT_MAX_TOKENS = 768;
const SMALL_PARAMETERS = 10e9;

/** Settings of a chat model that runs in this process. */
export interface EmbeddedModelSettings {
  /** A path to a `.gguf`, `hf:user/repo/file.gguf`, `hf:user/repo:QUANT` or `user/repo`. */
  readonly name?: string;
  readonly temperature?: number;
  readonly maxTokens?: number;
  readonly seed?: number;
  readonly contextTokens?: number;
}

const warnedOf = new WeakSet<LoadedModel>();

function warnIfSmall(loaded: LoadedModel, name: string, notify: Notify): void {
  if (warnedOf.has(loaded) || loaded.model.fileInsights.totalParameters >= SMALL_PARAMETERS) return;
  warnedOf.add(loaded);
  notify({
    kind: "warning",
    message: `${name} is a small model, and its verdicts are weak. For verdicts to act on, name a larger one with --model.`,
  });
}

/** Applies the model's chat template. Text that spells a control token stays text. */
function promptWriter({ library, model }: LoadedModel): (messages: readonly ChatMessage[]) => Token[] {
  // Thinking is turned off with an empty thought, which a Qwen that was not trained to think must not be given.
  const thinks = model.fileInfo.metadata.tokenizer.chat_template?.includes("<think>");
  const wrapper = library.resolveChatWrapper(model, {
    warningLogs: false,
    customWrapperSettings: {
      qwen: thinks ? { thoughts: "discourage" } : {},
      jinjaTemplate: { additionalRenderParameters: { enable_thinking: false } },
    },
  });
  return (messages) => {
    const history = messages.map(
      ({ role, content }): ChatHistoryItem =>
        role === "assistant"
          ? { type: "model", response: [content] }
          : { type: role === "system" ? role : "user", text: content },
    );
    const { contextText } = wrapper.generateContextState({
      chatHistory: [...history, { type: "model", response: [] }],
    });
    return contextText.tokenize(model.tokenizer);
  };
}

/** Such as "deductive, round 1: reading 128 of 512 tokens (a.c:6:parse)". */
function progressOf(place: Place | undefined, notify: Notify): Generation["onTokens"] {
  if (!place) return () => {};
  const who = `${place.agent}, ${place.round === 0 ? "opening" : `round ${place.round}`}`;
  return (activity, done, total) => {
    const tokens = activity === "reading" ? `${number(done)} of ${count(total, "token")}` : `token ${done + 1}`;
    notify({ kind: "progress", message: `${who}: ${activity} ${tokens} (${place.subject})`, done, total, step: true });
  };
}

/** A chat model that runs in this process. Nothing is downloaded or loaded until `prepare` or `complete` is called. */
export function createEmbeddedModel(settings: EmbeddedModelSettings, notify: Notify): ChatModel {
  const { temperature = 0, seed, contextTokens = DEFAULT_CONTEXT_TOKENS } = settings;
  const maxTokens = settings.maxTokens ?? Math.min(DEFAULT_MAX_TOKENS, Math.ceil(contextTokens / 4));
  let name = settings.name;
  let fingerprint: string | undefined;

  const load = lazy(async () => {
    name ??= await resolveEmbeddedName(undefined, notify);
    const loaded = await loadModel(await ensureWeights(name, notify), name, notify);
    if (/bert/.test(loaded.model.architecture)) throw new InputError(`${name} is an embedding model and can't chat.`);
    const window = Math.min(contextTokens, loaded.model.trainContextSize);
    if (maxTokens >= window) {
      throw new InputError(`maxTokens (${maxTokens}) leaves no room for a prompt in the ${window} tokens of ${name}.`);
    }
    warnIfSmall(loaded, name, notify);
    return { loaded, window, writePrompt: promptWriter(loaded) };
  });

  async function answer(messages: readonly ChatMessage[], options: EmbeddedCallOptions): Promise<ChatReply> {
    const { schema, signal, place } = options;
    const cap = Math.min(maxTokens, options.maxTokens ?? maxTokens);
    signal?.throwIfAborted();
    const { loaded, window, writePrompt } = await load();
    const prompt = writePrompt(messages);
    if (prompt.length + cap >= window) {
      throw new CallError(
        "too-long",
        `The prompt (${prompt.length} tokens) and the reply (up to ${cap}) don't fit the ${window} tokens of ${name}.`,
      );
    }
    const limits = replyLimitsFor(loaded.model.fileInsights.totalParameters);
    const grammar = schema && grammarFor(schema, limits);
    return inTurn(async () => {
      signal?.throwIfAborted();
      const sequence = await sequenceFor(loaded, place?.agent ?? "", window);
      const onTokens = progressOf(place, notify);
      const generation = { prompt, grammar, limits, maxTokens: cap, temperature, seed, signal, onTokens };
      return generate(loaded, sequence, generation).finally(() => onTokens("writing", cap, cap));
    });
  }

  function fail(cause: unknown): never {
    if (cause instanceof CallError) throw cause;
    throw new CallError("failed", firstLine(cause), { cause, fatal: cause instanceof InputError });
  }

  return {
    get label() {
      return `embedded:${name ?? "default"}`;
    },
    get identity() {
      return { provider: "embedded", name, temperature, maxTokens, seed };
    },
    get cacheScope() {
      if (name === undefined || !isLocal(name)) return "embedded";
      // Taken once, since the weights that were loaded stay in use if their file is then replaced.
      fingerprint ??= fingerprintOf(name);
      return fingerprint && `embedded:${fingerprint}`;
    },
    contextTokens,
    maxTokens,
    concurrency: 1,
    price: { input: 0, output: 0 },
    async prepare() {
      await load();
    },
    ...adapt({
      load: lazy(async () => {
        const { ChatEmbedded } = await import("./langchain-model.js");
        return new ChatEmbedded((messages, options) => answer(messages, options).catch(fail));
      }),
      policy: createRetryPolicy({ title: "The embedded model", retries: 0, notify }),
      tools: "grammar",
      onChange: () => {},
      callOptions: ({ request, maxTokens }, { place }) => ({
        schema: request.format?.schema,
        maxTokens,
        place,
      }),
    }),
  };
}
