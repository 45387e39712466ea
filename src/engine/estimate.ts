import { contextReferences } from "../../agents/context.js";
import { openingMessages } from "../../agents/conversation.js";
import { pairReference, ruleReference } from "../../agents/strategies.js";
import { ASSUMED_REPLY_TOKENS, type ChatModel, estimateTokens } from "../../core/chat.js";
import { linesOf, type Subject } from "../../core/subject.js";
import { costOf } from "../run/spending.js";
import type { Cast, Role } from "../setup/cast.js";
import type { PlannedCall } from "../setup/protocols.js";

/** The shortest reply that holds an opinion. */
const LEAST_REPLY_TOKENS = 20;

export interface Amounts {
  calls: number;
  inputTokens: number;
  outputTokens: number;
  /** US dollars, or `null` if a model has no price. */
  cost: number | null;
}

/** What a run would take with an empty cache. Retries, and the one call that an unreadable reply adds, are not in it. */
export interface Estimate {
  readonly least: Amounts;
  readonly most: Amounts;
}

type Bound = keyof Estimate;
const BOUNDS = ["least", "most"] as const;

export function longestReply(model: ChatModel): number {
  return model.maxTokens ?? ASSUMED_REPLY_TOKENS;
}

function tokensOf(content: string): number {
  return estimateTokens([{ role: "user", content }]);
}

/** The size of the smallest and the largest knowledge that a role could be given. */
async function knowledgeTokens({ knowledge }: Cast, { bases, settings }: Role): Promise<Record<Bound, number>> {
  const range = { least: 0, most: 0 };
  for (const base of bases) {
    const references =
      base === "rules"
        ? (await knowledge.rules.entries?.())?.map(ruleReference)
        : (await knowledge.pairs.entries?.())?.map(pairReference);
    const sizes = (references ?? []).map(({ text }) => tokensOf(text)).sort((a, b) => a - b);
    const top = settings.top ?? (base === "rules" ? 5 : 1);
    for (const size of sizes.slice(0, top)) range.least += size;
    for (const size of sizes.slice(-top)) range.most += size;
  }
  return range;
}

export function emptyEstimate(): Estimate {
  const [least, most] = BOUNDS.map(() => ({ calls: 0, inputTokens: 0, outputTokens: 0, cost: 0 }));
  return { least, most } as Estimate;
}

/** Adds one review of a function to an estimate, and gives that estimate. */
export type Estimator = (subject: Subject, into?: Estimate) => Estimate;

export async function createEstimator(cast: Cast, calls: readonly PlannedCall[]): Promise<Estimator> {
  const blank: Subject = { id: "", code: "", language: "c", startLine: 1 };
  const prompts = new Map<Role, Record<Bound, number>>();
  for (const role of new Set(calls.map(({ role }) => role))) {
    const fixed = estimateTokens(openingMessages(role.persona, blank, { knowledge: [], context: [] }));
    const { least, most } = await knowledgeTokens(cast, role);
    prompts.set(role, { least: fixed + least, most: fixed + most + tokensOf(role.persona.debate) });
  }
  const longest = Math.max(...calls.map(({ role }) => longestReply(role.model)));
  return (subject, estimate = emptyEstimate()) => {
    const { code, startLine } = subject;
    const contextTokens = contextReferences(subject).reduce((sum, { text }) => sum + tokensOf(text), 0);
    const lines = linesOf(code).length;
    const codeTokens = tokensOf(code) + Math.ceil((lines * `${startLine + lines}| `.length) / 3);
    for (const { role, certain, heard } of calls) {
      for (const bound of certain ? BOUNDS : (["most"] as const)) {
        const [sum, { model }] = [estimate[bound], role];
        const output = bound === "most" ? longestReply(model) : LEAST_REPLY_TOKENS;
        const opening = (prompts.get(role)?.[bound] ?? 0) + codeTokens + (role.context ? contextTokens : 0);
        const prompt = opening + heard * (bound === "most" ? longest : output);
        const input = Math.min(prompt, model.contextTokens ?? Infinity);
        const cost = costOf({ input, cachedInput: 0, output }, model.price);
        sum.calls++;
        sum.inputTokens += input;
        sum.outputTokens += output;
        sum.cost = sum.cost === null || cost === undefined ? null : sum.cost + cost;
      }
    }
    return estimate;
  };
}
