import { BaseChatModel, type BaseChatModelCallOptions } from "@langchain/core/language_models/chat_models";
import { AIMessage, type BaseMessage } from "@langchain/core/messages";
import type { ChatResult } from "@langchain/core/outputs";
import type { ChatMessage, ChatReply } from "../../../core/chat.js";
import type { JsonObject } from "../../../core/json.js";
import type { Place } from "../../../core/place.js";

export interface EmbeddedCallOptions extends BaseChatModelCallOptions {
  /** The JSON Schema that the reply is held to. */
  readonly schema?: JsonObject;
  readonly maxTokens?: number;
  /** Named in progress. Calls of one agent share a sequence, which spares reading their common start again. */
  readonly place?: Place;
}

export type Answerer = (messages: readonly ChatMessage[], options: EmbeddedCallOptions) => Promise<ChatReply>;

/** The model that runs in this process, as a LangChain chat model. */
export class ChatEmbedded extends BaseChatModel<EmbeddedCallOptions> {
  readonly #answer: Answerer;

  constructor(answer: Answerer) {
    super({});
    this.#answer = answer;
  }

  _llmType(): string {
    return "embedded";
  }

  async _generate(messages: BaseMessage[], options: this["ParsedCallOptions"]): Promise<ChatResult> {
    const plain = messages.map(
      ({ type, text }): ChatMessage => ({
        role: type === "system" ? "system" : type === "ai" ? "assistant" : "user",
        content: text,
      }),
    );
    const { text, cutOff, usage, notes } = await this.#answer(plain, options);
    const message = new AIMessage({
      content: text,
      response_metadata: { finish_reason: cutOff ? "length" : "stop", vulmoot_notes: notes },
      usage_metadata: usage && {
        input_tokens: usage.input,
        output_tokens: usage.output,
        total_tokens: usage.input + usage.output,
        input_token_details: { cache_read: usage.cachedInput },
      },
    });
    return { generations: [{ text, message }] };
  }
}
