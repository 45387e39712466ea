import type { LlamaContextSequence, SequenceEvaluateOptions, Token } from "node-llama-cpp";
import type { ChatReply } from "../../../core/chat.js";
import type { Grammar } from "./grammar.js";
import type { ReplyLimits } from "./reply-limits.js";
import type { LoadedModel } from "./runtime.js";
import { Steering } from "./steering.js";

/** A prompt is read in steps of this size, between which an abort is noticed and progress is shown. */
const READ_TOKENS = 128;
/** Outweighs any preference of the model, but not the grammar. */
const CLOSER_LOGIT = 1000;

export interface Generation {
  readonly prompt: Token[];
  readonly grammar: Grammar | undefined;
  readonly limits: ReplyLimits;
  readonly maxTokens: number;
  readonly temperature: number;
  readonly seed: number | undefined;
  readonly signal: AbortSignal | undefined;
  /** Told the tokens read, of those that were not in memory, and then the tokens written. */
  readonly onTokens: (activity: "reading" | "writing", done: number, total: number) => void;
}

async function constrain(
  { library, model }: LoadedModel,
  { text }: Grammar,
  steering: Steering,
): Promise<SequenceEvaluateOptions> {
  const grammar = await model.llama.createGrammar({ grammar: text });
  return {
    grammarEvaluationState: new library.LlamaGrammarEvaluationState({ model, grammar }),
    tokenBias: () => {
      const bias = new library.TokenBias(model.tokenizer);
      const closer = steering.closer();
      return closer ? bias.set(model.tokenize(closer, false, "trimLeadingSpace"), { logit: CLOSER_LOGIT }) : bias;
    },
  };
}

/** Continues a prompt. The caller has checked that the prompt and `maxTokens` fit the sequence. */
export async function generate(
  loaded: LoadedModel,
  sequence: LlamaContextSequence,
  { prompt, grammar, limits, maxTokens, temperature, seed, signal, onTokens }: Generation,
): Promise<ChatReply> {
  const { model } = loaded;
  const steering = new Steering(maxTokens - (grammar?.closingBytes ?? 0), limits);
  const constraints = grammar && (await constrain(loaded, grammar, steering));

  // The last token is always read afresh, since sampling needs its logits.
  await sequence.adaptStateToTokens(prompt.slice(0, -1), false);
  const cachedInput = sequence.nextTokenIndex;
  let unread = prompt.slice(cachedInput);
  const toRead = unread.length;
  for (; unread.length > READ_TOKENS; unread = unread.slice(READ_TOKENS)) {
    onTokens("reading", toRead - unread.length, toRead);
    await sequence.evaluateWithoutGeneratingNewTokens(unread.slice(0, READ_TOKENS));
    signal?.throwIfAborted();
  }

  const output: Token[] = [];
  let cutOff = false;
  for await (const token of sequence.evaluate(unread, { temperature, seed, ...constraints })) {
    signal?.throwIfAborted();
    cutOff = output.length === maxTokens;
    if (cutOff) break;
    onTokens("writing", output.length, maxTokens);
    output.push(token);
    steering.push(model.detokenize([token], true));
  }
  return {
    text: model.detokenize(output, true),
    cutOff,
    usage: { input: prompt.length, cachedInput, output: output.length },
    ...(steering.notes.size > 0 && { notes: [...steering.notes] }),
  };
}
