import type { EmbeddingsInterface } from "@langchain/core/embeddings";
import type { BaseChatModel } from "@langchain/core/language_models/chat_models";
import type { ChatModel } from "../../core/chat.js";
import { isRecord } from "../../core/json.js";
import type { Embedder } from "../../knowledge-bases/knowledge-base.js";
import { adapt } from "./adapter.js";
import { tokens } from "./chat-format.js";
import { CHARACTERS_PER_INPUT_TOKEN, embedInBatches } from "./embed-batches.js";
import { faultBehind } from "./langchain-errors.js";
import { type Description, describe } from "./langchain-fields.js";
import { usesOpenAiClient } from "./openai-client.js";
import { createRetryPolicy, type RetryPolicy } from "./retry-policy.js";

/** Few, because they come on top of the retries of most of LangChain's clients. */
const RETRIES = 2;

/** LangChain doesn't tell an embedder's limit, so the commonest small one is assumed. */
const EMBEDDING_TOKENS = 512;

const ADVICE = {
  long: "Use a model with a larger window.",
  timeout: "Raise the model's timeout, or lower concurrency.",
  account: "Check the account.",
  limited: "Lower concurrency.",
};

function policyOf({ label, endpoint }: Description, retries = RETRIES): RetryPolicy {
  const title = endpoint ? `${label} at ${endpoint}` : label;
  return createRetryPolicy({ title, endpoint, retries, advice: ADVICE, notify: () => {} });
}

/** Whether a value is a LangChain chat model, from any copy of `@langchain/core`. */
export function isLangChainModel(value: unknown): value is BaseChatModel {
  return isRecord(value) && ["invoke", "_generate", "_llmType"].every((method) => typeof value[method] === "function");
}

/** The user's own chat model as one of ours. The answer's format is asked for in the prompt, and not enforced. */
export function fromLangChainModel(model: BaseChatModel): ChatModel {
  const description = describe(model);
  const { label, identity, endpoint, maxTokens, secrets } = description;
  // OpenAI's client is kept from retrying, so the retries that it was set to make are made, and counted, here.
  const caller: unknown = usesOpenAiClient(model) && model.caller;
  const policy = policyOf(description, Math.max(RETRIES, (isRecord(caller) && tokens(caller.maxRetries)) || 0));
  const tools = model.bindTools ? "native" : "text";
  const calls = adapt({ load: async () => model, policy, maxTokens, secrets, tools, onChange: () => {} });
  return { label, identity, endpoint, maxTokens, ...calls };
}

/** The user's own embeddings as one of our embedders. */
export function fromLangChainEmbeddings(embeddings: EmbeddingsInterface): Embedder {
  const description = describe(embeddings);
  return {
    identity: async () => description.identity,
    maxCharacters: EMBEDDING_TOKENS * CHARACTERS_PER_INPUT_TOKEN,
    embed: embedInBatches({
      policy: policyOf(description),
      queriesAlone: true,
      async send(texts, purpose) {
        try {
          if (purpose === "document") return { vectors: await embeddings.embedDocuments(texts) };
          return { vectors: [await embeddings.embedQuery(texts[0] ?? "")] };
        } catch (error) {
          throw faultBehind(error, description.secrets);
        }
      },
    }),
  };
}
