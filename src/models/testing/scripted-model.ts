import { BaseChatModel, type BaseChatModelCallOptions } from "@langchain/core/language_models/chat_models";
import { AIMessage, type BaseMessage } from "@langchain/core/messages";
import type { ChatResult } from "@langchain/core/outputs";
import { describePlace, type Place } from "../../../core/place.js";

/**
 * `vulnerable` or `benign` for an opinion with that verdict, other text as it is, an object as JSON, or an error.
 * `{ tool: "get_callers", arguments: { name: "f" } }` calls a tool.
 */
export type ScriptedReply = string | Readonly<Record<string, unknown>> | Error;

/** For each agent, its reply in each round from 0. A list stands for several calls in one round. */
export type Script = Readonly<Record<string, readonly (ScriptedReply | readonly ScriptedReply[])[]>>;

/** A call that a `ScriptedModel` got. */
export interface ScriptedCall extends Place {
  readonly messages: readonly BaseMessage[];
}

interface CallOptions extends BaseChatModelCallOptions {
  readonly place?: Place;
}

function textOf(reply: ScriptedReply, { agent, round }: Place): string {
  if (reply instanceof Error) throw reply;
  if (reply !== "vulnerable" && reply !== "benign") return typeof reply === "string" ? reply : JSON.stringify(reply);
  return JSON.stringify({ explanation: `${agent} finds it ${reply} in round ${round}.`, verdict: reply });
}

function messageOf(reply: ScriptedReply, place: Place): AIMessage {
  if (typeof reply === "string" || reply instanceof Error || typeof reply.tool !== "string")
    return new AIMessage(textOf(reply, place));
  const args = (reply.arguments ?? {}) as Record<string, unknown>;
  return new AIMessage({ content: "", tool_calls: [{ id: `call-${place.step}`, name: reply.tool, args }] });
}

/** A chat model for tests, which answers by agent and round. Each function gets the same script. */
export class ScriptedModel extends BaseChatModel<CallOptions> {
  /** Every call, in order of arrival. */
  readonly calls: ScriptedCall[] = [];
  readonly #script: Script | ((call: ScriptedCall) => ScriptedReply | Promise<ScriptedReply>);
  readonly #surplus: Place[] = [];

  constructor(script: Script | ((call: ScriptedCall) => ScriptedReply | Promise<ScriptedReply>)) {
    super({});
    this.#script = script;
  }

  /** Throws if a call had no reply in the script, or a reply had no call. */
  assertFinished(): void {
    const faults = this.#surplus.map((place) => `no reply for ${describePlace(place)}`);
    for (const [agent, rounds] of Object.entries(typeof this.#script === "function" ? {} : this.#script)) {
      for (const [round, replies] of rounds.entries()) {
        const calls = this.calls.filter((call) => call.agent === agent && call.round === round);
        if (new Set(calls.map(({ step }) => step)).size < [replies].flat().length)
          faults.push(`an unused reply of ${agent} in round ${round}`);
      }
    }
    if (faults.length > 0) throw new Error(`The script has ${faults.join("; ")}.`);
  }

  override invoke(
    ...[input, options]: Parameters<BaseChatModel<CallOptions>["invoke"]>
  ): ReturnType<BaseChatModel["invoke"]> {
    return super.invoke(input, { ...options, place: options?.metadata?.vulmoot as Place | undefined });
  }

  override bindTools(): this {
    return this;
  }

  _llmType(): string {
    return "scripted";
  }

  async _generate(messages: BaseMessage[], { place }: this["ParsedCallOptions"]): Promise<ChatResult> {
    if (!place) throw new Error("A ScriptedModel answers only vulmoot's agents.");
    const call = { ...place, messages };
    this.calls.push(call);
    const message = messageOf(
      typeof this.#script === "function" ? await this.#script(call) : this.#next(this.#script, place),
      place,
    );
    return { generations: [{ text: message.text, message }] };
  }

  #next(script: Script, place: Place): ScriptedReply {
    const { subject, repeat, agent, round, step } = place;
    // A retrieval or a tool also takes a step, so a call's turn in the list is found by counting the calls before it.
    const before = this.calls.filter(
      (call) =>
        call.subject === subject &&
        call.repeat === repeat &&
        call.agent === agent &&
        call.round === round &&
        call.step < step,
    );
    const reply = [script[agent]?.[round] ?? []].flat()[new Set(before.map((call) => call.step)).size];
    if (reply !== undefined) return reply;
    this.#surplus.push(place);
    return new Error(`The script has no reply for ${describePlace(place)}.`);
  }
}
