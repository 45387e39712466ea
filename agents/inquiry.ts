import {
  type ChatMessage,
  type ChatModel,
  type ChatReply,
  type ChatRequest,
  estimateTokens,
  type ToolCall,
  type ToolSpec,
} from "../core/chat.js";
import { CallError, InputError } from "../core/errors.js";
import type { Json } from "../core/json.js";
import { isCFamily } from "../core/language.js";
import type { TurnId } from "../core/place.js";
import type { LookupStep, Scope, Step } from "../core/seam.js";
import type { Subject } from "../core/subject.js";
import type { Searchable } from "../knowledge-bases/knowledge-base.js";
import { fill, languageValues } from "./prompt-text.js";
import { codeAndQuestion } from "./question.js";
import { withoutThinking } from "./reading/thinking.js";
import { outputLimit, runTool } from "./tools.js";

/** Room kept for the reply of a model that has no `maxTokens`. */
const REPLY_TOKENS = 1024;
/** An unreadable reply is shown back to its model up to this length, since a runaway one could fill the context. */
const ECHO_CHARACTERS = 6000;

/** The inquiry of one agent into one function in one round. Every step that it takes goes through the seam. */
export class Inquiry {
  /** The function under review. */
  readonly subject: Subject;
  /** The weakness to look for, if the run gives a `hint`. */
  readonly hint: Scope["hint"];
  /** The turn that its steps belong to. */
  readonly turn: TurnId;
  readonly #scope: Scope;
  readonly #voice: Voice;
  #served: string | undefined;
  #defaultPrompts: Readonly<Record<string, string>> = {};

  constructor(scope: Scope, voice: Voice, round: number) {
    this.subject = scope.subject;
    this.hint = scope.hint;
    this.#scope = scope;
    this.#voice = voice;
    this.turn = scope.nextTurn(voice.name, round);
  }

  /** What its turn records of the model that the service says it served. */
  get served(): { readonly model?: string } {
    return this.#served === undefined ? {} : { model: this.#served };
  }

  /** Supplies the prompts that the agent's persona doesn't have. */
  useDefaultPrompts(prompts: Readonly<Record<string, string>>): void {
    this.#defaultPrompts = { ...this.#defaultPrompts, ...prompts };
  }

  /** One of the `prompts` of the agent's persona, filled from `values`. `{{code}}` is the function, with line numbers and any question. */
  prompt(name: string, values: Readonly<Record<string, string>> = {}): string {
    const prompts = { ...this.#defaultPrompts, ...this.#voice.persona.prompts };
    if (!Object.hasOwn(prompts, name))
      throw new InputError(`agents.${this.#voice.name}.persona needs prompts.${name}.`);
    return fill(prompts[name] as string, {
      code: codeAndQuestion(this.subject),
      ...languageValues(this.subject.language),
      ...values,
    });
  }

  /** The `top` entries of a knowledge base that are nearest to `query`. The built-in ones serve only C and C++. */
  search<Entry, Query extends Json = string>(
    base: Searchable<Entry, Query>,
    query: NoInfer<Query>,
    top: number,
  ): Promise<Entry[]> {
    const isC = isCFamily(this.subject.language);
    const find = async (exclude: ReadonlySet<string>): Promise<Entry[]> => {
      const aboutC = isC ? [] : ((await base.builtInIds?.()) ?? []);
      return base.search(query, { top, exclude: new Set([...exclude, ...aboutC]) });
    };
    let ids: Promise<readonly string[]> | undefined;
    const excluded = (): Promise<readonly string[]> => {
      ids ??= this.#scope.excluded(base.entries ? base : { name: base.name, preview: find });
      return ids;
    };
    const step: LookupStep<Entry[]> = {
      kind: "retrieval",
      request: { base: base.name, query, top, ...(!isC && { language: this.subject.language }) },
      source: async () => ({ ...(await base.identity()), excluded: await excluded() }),
      perform: async () => find(new Set(await excluded())),
    };
    return this.#take(step);
  }

  /** The output of `get_callers`, `get_callees` or `get_function_body`, as a model is shown it. */
  useTool({ name, arguments: given }: Pick<ToolCall, "name" | "arguments">): Promise<string> {
    const { codeMap } = this.#scope;
    const limit = outputLimit(this.#voice.model);
    return this.#take({
      kind: "tool",
      request: { tool: name, arguments: given, limit },
      source: async () => ({ codeMap: (await codeMap?.digest()) ?? null }),
      perform: () => runTool({ name, arguments: given }, codeMap, { limit, language: this.subject.language }),
    });
  }

  /**
   * Asks the agent's model, and gives what `read` makes of the reply. When that is `undefined`, the model is asked
   * once to restate, in a request that goes on from `again`. A failure is thrown, and ends the agent's turn.
   */
  async ask<Value>(
    request: ChatRequest,
    read: (reply: ChatReply) => Value | undefined,
    again: ChatRequest = request,
  ): Promise<Value> {
    const { messages: asked, tools } = request;
    if (!fits(this.#voice.model, asked, tools)) throw tooLong(this.#voice.model, asked, tools);
    const first = await this.#call(request, read);
    if (first.value !== undefined) return first.value;
    const shown = (withoutThinking(first.reply.text) ?? "").trim().slice(0, ECHO_CHARACTERS);
    const restating = (content: string): ChatMessage[] => [
      ...again.messages,
      { role: "assistant", content },
      { role: "user", content: this.#voice.persona.restate.trim() },
    ];
    const messages = shown && fits(this.#voice.model, restating(shown)) ? restating(shown) : restating("(no answer)");
    const second = await this.#call({ ...again, messages }, read);
    if (second.value !== undefined) return second.value;
    const { text, cutOff } = second.reply;
    const cause = cutOff
      ? "the output cap cut it off; raise the model's maxTokens"
      : JSON.stringify(text.length > 120 ? `${text.slice(0, 120)}...` : text);
    throw new CallError("unreadable", `no answer could be read from ${this.#voice.model.label}, asked twice: ${cause}`);
  }

  /** Like `ask`, for an answer that is not worth a second call: an unreadable reply gives `undefined`. */
  async askOnce<Value>(
    request: ChatRequest,
    read: (reply: ChatReply) => Value | undefined,
  ): Promise<Value | undefined> {
    return (await this.#call(request, read)).value;
  }

  async #call<Value>(
    request: ChatRequest,
    read: (reply: ChatReply) => Value | undefined,
  ): Promise<{ reply: ChatReply; value: Value | undefined }> {
    const values = new Map<ChatReply, Value | undefined>();
    const readOnce = (reply: ChatReply): Value | undefined => {
      // Calls that weren't offered can't be answered, so only the text beside them counts.
      const offered = request.tools || !reply.toolCalls ? reply : { ...reply, toolCalls: undefined };
      if (!values.has(reply)) values.set(reply, reply.cutOff ? undefined : read(offered));
      return values.get(reply);
    };
    const readable = (reply: ChatReply): boolean => readOnce(reply) !== undefined;
    const reply = await this.#take<ChatReply>({ kind: "model", request, model: this.#voice.model, readable });
    this.#served = reply.model;
    return { reply, value: readOnce(reply) };
  }

  async #take<Value>(step: Step): Promise<Value> {
    const { value, failure } = await this.#scope.seam(this.#scope.nextPlace(this.turn), step);
    if (failure) throw new CallError(failure.reason, failure.message);
    return value as Value;
  }
}

export interface Voice {
  readonly name: string;
  readonly model: ChatModel;
  readonly persona: { readonly restate: string; readonly prompts?: Readonly<Record<string, string>> | undefined };
}

export function tooLong(
  { label, contextTokens }: ChatModel,
  messages: readonly ChatMessage[],
  tools?: readonly ToolSpec[],
): CallError {
  const size = `about ${estimateTokens(messages, tools)} tokens and a reply`;
  return new CallError("too-long", `too long for ${label}: ${size}, where contextTokens is ${contextTokens}`);
}

/** Whether the model's context, where it is known, has room for these messages and a reply. */
export function fits(
  { contextTokens, maxTokens }: ChatModel,
  messages: readonly ChatMessage[],
  tools?: readonly ToolSpec[],
): boolean {
  if (contextTokens === undefined) return true;
  return estimateTokens(messages, tools) + (maxTokens ?? Math.min(REPLY_TOKENS, contextTokens / 4)) <= contextTokens;
}
