import { type ChatMessage, estimateTokens, type Usage } from "../../core/chat.js";
import { digest } from "../../core/json.js";
import { Fault } from "./faults.js";
import { ollamaWindow } from "./local-server.js";
import { briefly, RecentMap } from "./recent.js";
import type { Service } from "./service.js";

/** No Ollama release has a smaller window by default. */
const SMALLEST_DEFAULT_WINDOW = 2048;

/** The pieces that common tokenizers cut text into before they look anything up. No token spans two. */
const PIECE = /[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}{1,3}| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+/gu;

/** Room for a tokenizer that cuts text otherwise. */
const MARGIN = 0.9;

function fewestTokens(messages: readonly ChatMessage[]): number {
  return Math.floor(MARGIN * messages.reduce((sum, { content }) => sum + (content.match(PIECE)?.length ?? 0), 0));
}

/** Throws a `Fault` if the tokens that Ollama counted show that the prompt and the reply did not both fit its window. */
export type TruncationCheck = (messages: readonly ChatMessage[], usage: Usage | undefined) => Promise<void>;

/**
 * Without a word, Ollama drops the oldest messages of a prompt that is too long, and the start of the prompt when a
 * reply reaches the end of the window. The model then judges code that it doesn't see.
 */
export function createTruncationCheck(service: Service, name: string): TruncationCheck {
  const loadedWindow = briefly(() => ollamaWindow(service, name));
  /** For the first user message of a conversation: Ollama's count of its opening, as a share of our estimate. */
  const scales = new RecentMap<number>();

  /** Whether the count is nearer to that of the prompt without its first user message than to that of the whole. */
  function lacksFirstMessage(messages: readonly ChatMessage[], read: number, window: number): boolean {
    const first = messages.find(({ role }) => role === "user");
    if (!first) return false;
    const key = digest(first.content);
    if (first === messages.at(-1)) scales.set(key, read / estimateTokens(messages));
    const scale = scales.get(key) ?? 0;
    const whole = scale * estimateTokens(messages);
    return whole >= MARGIN * window && read < whole - (scale * estimateTokens([first])) / 2;
  }

  return async (messages, usage) => {
    const window = await loadedWindow();
    const { input: read, output = 0 } = usage ?? {};
    const most = estimateTokens(messages);
    const fewest = fewestTokens(messages);
    const mayOverflow = most > (window ?? SMALLEST_DEFAULT_WINDOW);
    const overflows = window !== undefined && Math.max(mayOverflow ? fewest : 0, read ?? 0) + output >= window;
    const lacksFirst = read !== undefined && window !== undefined && lacksFirstMessage(messages, read, window);
    if (!overflows && !lacksFirst && !(mayOverflow && read !== undefined && read < fewest)) return;
    const wanted = 2 ** Math.ceil(Math.log2(Math.max(most + SMALLEST_DEFAULT_WINDOW, (window ?? 0) + 1)));
    throw new Fault(
      "truncated",
      `Ollama cut a prompt of about ${most} tokens to fit it and the reply into its window${window ? ` of ${window}` : ""}. ` +
        `Restart it with OLLAMA_CONTEXT_LENGTH=${wanted} (or set num_ctx in a Modelfile), and set contextTokens to match`,
      undefined,
      usage,
    );
  };
}
