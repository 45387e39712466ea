import { z } from "zod";
import type { JsonObject } from "../core/json.js";
import { strictObject } from "./opinion.js";
import { readAnswer } from "./reading/answer.js";
import { stanceOf } from "./reading/wording.js";
import type { Gist, Shape } from "./speaker.js";

export const TEXT = { type: "string" };
export const WHOLE_NUMBER = { type: "integer" };
export const YES_OR_NO = { type: "boolean" };
export const oneOf = (...words: string[]): JsonObject => ({ type: "string", enum: words });
export const listOf = (keys: Record<string, JsonObject>): JsonObject => ({ type: "array", items: strictObject(keys) });

export const GIST_KEYS = { explanation: TEXT, verdict: oneOf("vulnerable", "benign") };

/** The opinion in a reply that has `GIST_KEYS`, read as forgivingly as any agent's. */
export function gistIn(reply: Readonly<Record<string, unknown>>): Gist | undefined {
  return readAnswer({ text: JSON.stringify(reply) });
}

export function yesOrNo(value: unknown): boolean | undefined {
  const stance = stanceOf(value, "yes-no");
  return stance === "yes" || stance === "no" ? stance === "yes" : undefined;
}

/** One of `words`, in any letter case, and with `_` or `-` for a space. */
export function wordOf<const Word extends string>(words: readonly Word[]): z.ZodType<Word> {
  const tidy = (text: string): string =>
    text
      .toLowerCase()
      .replace(/[\s_.-]+/g, " ")
      .trim();
  return z.string().transform(tidy).pipe(z.enum(words));
}

/** One weakness that a role claims or rules on. */
export type Finding = Required<Omit<Gist, "verdict" | "risk">>;

export const FINDING_KEYS = { explanation: TEXT, cwe: TEXT, lines: { type: "array", items: WHOLE_NUMBER } };

/** Reads an object that has `FINDING_KEYS`. An odd `cwe` or `lines` is read as far as it can be. */
export const findingSchema = z
  .looseObject({ explanation: z.string() })
  .transform(({ explanation, cwe, lines }): Finding => {
    const cited = readAnswer({ text: JSON.stringify({ verdict: "vulnerable", cwe, lines }) });
    return { explanation: explanation.trim(), cwe: cited?.cwe ?? [], lines: cited?.lines ?? [] };
  });

/** Vulnerable, for the weaknesses and lines of the findings that `count`, if there are any. */
export function gistOf(count: readonly Finding[], explanation: string): Gist {
  return {
    verdict: count.length > 0 ? "vulnerable" : "benign",
    explanation,
    cwe: [...new Set(count.flatMap(({ cwe }) => cwe))],
    lines: [...new Set(count.flatMap(({ lines }) => lines))],
  };
}

export interface Claims extends Gist {
  readonly findings: readonly Finding[];
}

const claimsSchema = z.object({ explanation: z.string().catch(""), findings: z.array(findingSchema) });

/** A list of suspected weaknesses, of which the first `most` count. A reply without the list is no answer. */
export function claimsShape(most = Infinity): Shape<Claims> {
  return {
    name: "findings",
    keys: { explanation: TEXT, findings: listOf(FINDING_KEYS) },
    read(reply) {
      const claims = claimsSchema.safeParse(reply).data;
      if (!claims) return undefined;
      const findings = claims.findings.slice(0, most);
      const parts = [claims.explanation, ...findings.map(({ explanation }, index) => `${index + 1}. ${explanation}`)];
      return { ...gistOf(findings, parts.join("\n").trim()), findings };
    },
  };
}
