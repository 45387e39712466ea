import type { Reference } from "../core/decision.js";
import { isCFamily, languageTitle } from "../core/language.js";
import { lineDiff } from "../core/line-diff.js";
import { linesOf } from "../core/lines.js";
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

/** Both functions of a pair, whole and fenced as data. */
function bothVersions({ vulnerable, fixed, language = "c" }: Pair): string {
  return `While it was vulnerable:\n${quote(vulnerable.trimEnd(), language)}\nAfter its fix:\n${quote(fixed.trimEnd(), language)}`;
}

function precedent(pair: Pair, code: string): Reference {
  const parts = [heading("Precedent", pair), pair.description && quote(pair.description.trim()), code];
  return { id: pair.id, text: parts.filter(Boolean).join("\n") };
}

/** Unchanged lines before and after each change of a fix: enough, as a rule, to reach the operation that a new check guards. */
const LINES_AROUND_FIX = 6;

/** A pair as an agent is shown it, fenced as data: what its fix changed, with the lines around that. */
export function pairReference(pair: Pair): Reference {
  const [before, after] = [pair.vulnerable, pair.fixed].map((code) => ({
    text: linesOf(code.trim()).join("\n"),
    startLine: 1,
  }));
  const { text } = lineDiff(before, after, LINES_AROUND_FIX);
  const language = isCFamily(pair.language ?? "c") ? "" : `, in ${languageTitle(pair.language ?? "c")}`;
  const legend = `Its fix${language} ("-" marks a line that it removed, "+" one that it added, "@@" lines left out here):`;
  return precedent(pair, text ? `${legend}\n${quote(text, "diff")}` : bothVersions(pair));
}

/** A pair as ReasonVul shows it: the whole function before its fix, and again after it. */
export function wholePairReference(pair: Pair): Reference {
  return precedent(pair, bothVersions(pair));
}

export const lookUpNothing: Strategy = async () => ({ references: [] });

export const lookUpRules: Strategy = async (inquiry, { rules, top = 5 }) => ({
  references: (await inquiry.search(rules, inquiry.subject.code, top)).map(ruleReference),
});

/** A pair as code alone. Its CWE, description and id would be knowledge that code-level RAG lacks. */
export function codePairReference(pair: Pair): Reference {
  return { id: pair.id, text: bothVersions(pair) };
}

/** Looks up the nearest pairs, and shows each as `show` words it. */
export function lookUpPairsAs(show: (pair: Pair) => Reference): Strategy {
  return async (inquiry, { pairs, top = 1 }) => ({
    references: (await inquiry.search(pairs, inquiry.subject.code, top)).map((pair) => show(pair)),
  });
}
