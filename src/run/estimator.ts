// Estimates the calls of a review from its protocol's plan, its prompts and the size of its function.

import { mostToolCallsOf, personaOf } from "../../agents/agent.js";
import { contextReferences } from "../../agents/context.js";
import { openingMessages } from "../../agents/conversation.js";
import { placeholdersIn } from "../../agents/prompt-text.js";
import { wordingOf } from "../../agents/question.js";
import { pairReference, ruleReference } from "../../agents/strategies.js";
import { outputLimit, toolSpecs } from "../../agents/tools.js";
import { lessonReference } from "../../agents/vul-rag/questions.js";
import { type ChatModel, estimateTokens } from "../../core/chat.js";
import type { Reference } from "../../core/decision.js";
import { linesOf } from "../../core/lines.js";
import type { Subject } from "../../core/subject.js";
import { taughtPairs } from "../../knowledge-bases/vul-rag.js";
import type { Components, Role } from "../config/setup/components.js";
import type { PlannedCall } from "../config/setup/protocols.js";
import { addCall, type Bound, type Estimate, emptyEstimate, longestReply, tokensOf } from "./estimate.js";

const TOKENS_AROUND_OUTPUT = 150;

type Range = Record<Bound, number>;

/** The size of the `top` smallest references, and of the `top` largest. */
function rangeOf(references: readonly Reference[], top: number): Range {
  const sizes = references.map(({ text }) => tokensOf(text)).sort((a, b) => a - b);
  const sum = (some: number[]): number => some.reduce((total, size) => total + size, 0);
  return { least: sum(sizes.slice(0, top)), most: sum(sizes.slice(-top)) };
}

/** The size of the smallest and the largest knowledge that a role could be given. */
async function knowledgeTokens({ knowledge }: Components, { bases, settings, plan }: Role): Promise<Range> {
  if (plan.lessons) return rangeOf((await taughtPairs(knowledge.pairs)).map(lessonReference), plan.lessons);
  const range = { least: 0, most: 0 };
  for (const base of bases) {
    const references =
      base === "rules"
        ? (await knowledge.rules.entries?.())?.map(ruleReference)
        : (await knowledge.pairs.entries?.())?.map(plan.showPair ?? pairReference);
    const { least, most } = rangeOf(references ?? [], settings.top ?? (base === "rules" ? 5 : 1));
    range.least += least;
    range.most += most;
  }
  return range;
}

/** The size of a request without the function, its context and earlier replies. */
async function promptTokens(components: Components, role: Role, prompt: string | undefined): Promise<Range> {
  const { persona } = role;
  if (prompt === undefined) {
    const blank: Subject = { id: "", code: "", language: "c", startLine: 1 };
    const opening = openingMessages({ ...personaOf(role), roleWithoutKnowledge: undefined }, blank, {
      knowledge: [],
      context: [],
    });
    const fixed = estimateTokens(opening, role.tools ? toolSpecs : undefined);
    const { least, most } = await knowledgeTokens(components, role);
    return { least: fixed + least, most: fixed + most + tokensOf(persona.debate) };
  }
  const [system = "", text = ""] = [persona.prompts?.system, persona.prompts?.[prompt]];
  const fixed = tokensOf(system) + tokensOf(text);
  const showsLesson = role.plan.lessons && placeholdersIn(text).some((name) => name !== "code");
  const lessons = showsLesson ? (await taughtPairs(components.knowledge.pairs)).map(lessonReference) : [];
  return { least: fixed, most: fixed + rangeOf(lessons, 1).most };
}

/** The most that one tool call adds to later prompts: the call, its output, and the words around that. */
function toolTokens(model: ChatModel): number {
  return TOKENS_AROUND_OUTPUT + tokensOf(" ".repeat(outputLimit(model)));
}

/** Adds one review of a function to an estimate, and gives that estimate. */
export type Estimator = (subject: Subject, into?: Estimate) => Estimate;

export async function createEstimator(components: Components, calls: readonly PlannedCall[]): Promise<Estimator> {
  const prompts = new Map<string, Range>();
  const keyOf = ({ role, prompt = "" }: PlannedCall): string => `${role.name} ${prompt}`;
  for (const call of calls) {
    if (!prompts.has(keyOf(call))) prompts.set(keyOf(call), await promptTokens(components, call.role, call.prompt));
  }
  const mostReplyTokens = Math.max(...calls.map(({ role }) => longestReply(role.model)));
  return (subject, estimate = emptyEstimate()) => {
    const { code, startLine } = subject;
    const contextTokens = contextReferences(subject).reduce((sum, { text }) => sum + tokensOf(text), 0);
    const lines = linesOf(code).length;
    const question = subject.question && wordingOf(subject.question);
    const codeTokens =
      tokensOf(code) +
      (question ? tokensOf(question.text + question.format) : 0) +
      // The number before each line, at three characters a token.
      Math.ceil((lines * `${startLine + lines}| `.length) / 3);
    const toolCallsSoFar = new Map<Role, number>();
    for (const call of calls) {
      const { role, certain, heard } = call;
      const others = heard > 0 ? [...toolCallsSoFar].filter(([other]) => other !== role) : [];
      const peersOutput = others.reduce((sum, [{ model }, made]) => sum + made * toolTokens(model), 0);
      const earlierToolCalls = toolCallsSoFar.get(role) ?? 0;
      const toolCalls = call.prompt === undefined ? mostToolCallsOf(role) : 0;
      toolCallsSoFar.set(role, earlierToolCalls + toolCalls);
      const perTool = toolCalls > 0 ? toolTokens(role.model) : 0;
      const shownContext = role.context && call.prompt === undefined ? contextTokens : 0;
      const baseTokens = (bound: Bound): number => (prompts.get(keyOf(call))?.[bound] ?? 0) + codeTokens + shownContext;
      if (certain) addCall(estimate, "least", role.model, (reply) => baseTokens("least") + heard * reply);
      // At most, each tool call takes a model call of its own, and the answer one more.
      for (let made = 0; made <= toolCalls; made++) {
        const prompt = baseTokens("most") + heard * mostReplyTokens + (earlierToolCalls + made) * perTool + peersOutput;
        addCall(estimate, "most", role.model, (reply) => prompt + made * reply);
      }
    }
    return estimate;
  };
}
