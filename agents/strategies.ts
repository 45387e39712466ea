import type { Reference } from "../core/decision.js";
import type { Pair, Rule } from "../knowledge-bases/entries.js";
import type { KnowledgeBase } from "../knowledge-bases/knowledge-base.js";
import type { Inquiry } from "./inquiry.js";
import { quote } from "./prompt-text.js";
import type { Answer } from "./reading/answer.js";

/** What a strategy found out before its agent speaks. */
export interface Briefing {
  /** Shown to the agent in every round, the most useful first: they are given room in this order. */
  readonly references: readonly Reference[];
  /** The opening opinion, if the strategy reached one itself. Otherwise the agent's model is asked. */
  readonly answer?: Pick<Answer, "verdict" | "explanation"> & Partial<Answer>;
  /** Names what it left out of its own prompts, to fit the model's context, on the way to that `answer`. */
  readonly shed?: readonly string[];
}

/** The knowledge that the config names, and the agent's `top` setting. */
export interface Resources {
  readonly rules: KnowledgeBase<Rule>;
  readonly pairs: KnowledgeBase<Pair>;
  readonly top?: number | undefined;
  /** Tells the user something, once in a run however often it is said. */
  readonly warn: (message: string) => void;
}

/** How an agent prepares. It runs once for each function, and must do all slow work through `inquiry`. */
export interface Strategy {
  (inquiry: Inquiry, resources: Resources): Promise<Briefing>;
  /** The most times that it asks the model about one function. Without it, a run's size can't be estimated. */
  mostCalls?: number | undefined;
}

export function heading(kind: string, { id, cwe }: Pick<Rule | Pair, "id" | "cwe">): string {
  return `${kind} ${JSON.stringify(id)}${cwe.length > 0 ? ` (${cwe.join(", ")})` : ""}:`;
}

/** A rule as an agent is shown it, fenced as data. */
export function ruleReference(rule: Rule): Reference {
  const lines = [rule.title, rule.description, rule.looksLike && `In code: ${rule.looksLike}`];
  return { id: rule.id, text: `${heading("Rule", rule)}\n${quote(lines.filter(Boolean).join("\n"))}` };
}

/** A pair as an agent is shown it, fenced as data. */
export function pairReference(pair: Pair): Reference {
  const parts = [
    heading("Precedent", pair),
    pair.description && quote(pair.description.trim()),
    `While it was vulnerable:\n${quote(pair.vulnerable.trimEnd(), pair.language ?? "c")}`,
    `After its fix:\n${quote(pair.fixed.trimEnd(), pair.language ?? "c")}`,
  ];
  return { id: pair.id, text: parts.filter(Boolean).join("\n") };
}

export const lookUpNothing: Strategy = async () => ({ references: [] });

export const lookUpRules: Strategy = async (inquiry, { rules, top = 5 }) => ({
  references: (await inquiry.search(rules, inquiry.subject.code, top)).map(ruleReference),
});

export const lookUpPairs: Strategy = async (inquiry, { pairs, top = 1 }) => ({
  references: (await inquiry.search(pairs, inquiry.subject.code, top)).map(pairReference),
});
