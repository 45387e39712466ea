import type { ChatRequest } from "../core/chat.js";
import { type Opinion, riskSchema, severities } from "../core/decision.js";
import type { JsonObject } from "../core/json.js";
import type { Question } from "../core/question.js";
import { endLineOf, type Subject } from "../core/subject.js";
import type { Instructions, Persona } from "./persona.js";
import { wordingOf } from "./question.js";
import type { Briefing } from "./strategies.js";

/** A JSON Schema in the strict subset that model services accept: every key is required, and no other allowed. */
export function strictObject(properties: Readonly<Record<string, JsonObject>>): JsonObject {
  return { type: "object", properties, required: Object.keys(properties), additionalProperties: false };
}

/**
 * The schema of an opinion. The explanation comes first, so that a model reasons before it commits itself. It has a
 * `risk` only if the persona says what that means.
 */
export function opinionFormat(
  persona: Pick<Persona, "format" | "rating"> & Instructions,
  question?: Question,
): NonNullable<ChatRequest["format"]> {
  const schema = strictObject({
    explanation: { type: "string" },
    verdict: { type: "string", enum: ["vulnerable", "benign"] },
    ...(asksForRisk(persona) && { risk: { type: "integer" } }),
    cwe: { type: "array", items: { type: "string" } },
    lines: { type: "array", items: { type: "integer" } },
    cites: { type: "array", items: { type: "string" } },
    ...(asksForRating(persona) && {
      severity: { type: "string", enum: [...severities, "none"] },
      fix: { type: "string" },
    }),
    ...(question && wordingOf(question).keys),
  });
  return { name: "opinion", schema };
}

/** Whether the persona's `format` names the key "risk", in quotes. */
export function asksForRisk({ format }: Pick<Persona, "format">): boolean {
  return /["'`]risk["'`]/.test(format);
}

export function asksForRating({ rates, rating }: Pick<Persona, "rating"> & Instructions): boolean {
  return !!rates && !!rating?.trim();
}

/** Sets apart each cited line that is outside the function, and each cited id that is not among the `known`. */
export function checkCitations(
  {
    explanation,
    verdict,
    risk,
    severity,
    fix,
    introduced,
    cwe = [],
    lines = [],
    cites = [],
  }: NonNullable<Briefing["answer"]>,
  subject: Subject,
  known: readonly string[],
): Opinion {
  const endLine = endLineOf(subject);
  const inside = (line: number): boolean => line >= subject.startLine && line <= endLine;
  const knownAs = (cited: string): string | undefined => known.find((id) => id.toLowerCase() === cited.toLowerCase());
  return {
    explanation,
    verdict,
    ...(riskSchema.safeParse(risk).success && { risk }),
    ...(subject.question?.kind === "change" && typeof introduced === "boolean" && { introduced }),
    ...(severity && severities.includes(severity) && { severity }),
    ...(typeof fix === "string" && fix && { fix }),
    cwe: [...cwe],
    lines: lines.filter(inside),
    cites: [...new Set(cites.flatMap((cited) => knownAs(cited) ?? []))],
    unsupported: {
      lines: lines.filter((line) => !inside(line)),
      cites: cites.filter((cited) => knownAs(cited) === undefined),
    },
  };
}

/**
 * An opinion as it is shown back to a model: in the form that was asked for, less unsupported citations. Only its author
 * is shown it `rated`, so each agent rates a flaw alone.
 */
export function opinionText(opinion: Opinion, rated = false): string {
  const { explanation, verdict, risk, cwe, lines, cites, severity, fix, introduced } = opinion;
  const age = introduced === undefined ? {} : { introduced: introduced ? "yes" : "no" };
  return JSON.stringify({ explanation, verdict, risk, cwe, lines, cites, ...(rated && { severity, fix }), ...age });
}
