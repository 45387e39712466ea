import { type ChatMessage, estimateTokens } from "../../core/chat.js";
import { CallError } from "../../core/errors.js";
import { isRecord } from "../../core/json.js";
import type { Client } from "./client.js";

/** No Ollama release has a smaller window by default. */
const SMALLEST_DEFAULT_WINDOW = 2048;

/** The pieces that common tokenizers cut text into before they look anything up. No token spans two. */
const PIECE = /[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}{1,3}| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+/gu;

/** Room for a tokenizer that cuts text otherwise. */
const MARGIN = 0.9;

function fewestTokens(messages: readonly ChatMessage[]): number {
  return Math.floor(MARGIN * messages.reduce((sum, { content }) => sum + (content.match(PIECE)?.length ?? 0), 0));
}

/** The window that the model is loaded with. A gateway in front of Ollama may not tell. */
export async function loadedWindow(client: Client, name: string): Promise<number | undefined> {
  const body = (await client.get("../api/ps").catch(() => undefined))?.body;
  const models: unknown[] = isRecord(body) && Array.isArray(body.models) ? body.models : [];
  const window = models.filter(isRecord).find((model) => model.name === name || model.name === `${name}:latest`);
  return typeof window?.context_length === "number" && window.context_length > 0 ? window.context_length : undefined;
}

/** Throws if the count of prompt tokens that Ollama says it read shows that it dropped some. */
export type TruncationCheck = (messages: readonly ChatMessage[], read: number | undefined) => Promise<void>;

/** Ollama drops what doesn't fit its window without a word, and the model then judges code that it never saw. */
export function createTruncationCheck(client: Client, name: string): TruncationCheck {
  let lookup: Promise<number | undefined> | undefined;
  return async (messages, read) => {
    lookup ??= loadedWindow(client, name);
    const window = await lookup;
    const most = estimateTokens(messages);
    if (most <= (window ?? SMALLEST_DEFAULT_WINDOW) && (read ?? 0) < (window ?? Number.POSITIVE_INFINITY)) return;
    const fewest = fewestTokens(messages);
    const readTooFew = read !== undefined && read < fewest;
    if (!readTooFew && (window === undefined || Math.max(fewest, read ?? 0) < window)) return;
    const wanted = 2 ** Math.ceil(Math.log2(most + SMALLEST_DEFAULT_WINDOW));
    throw new CallError(
      "too-long",
      `${client.title}: Ollama cut a prompt of about ${most} tokens to ${read ?? window}` +
        `${window ? ` for its window of ${window}` : ""}. Restart it with OLLAMA_CONTEXT_LENGTH=${wanted} ` +
        "(or set num_ctx in a Modelfile), and set contextTokens to match.",
    );
  };
}
