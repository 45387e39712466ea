import { z } from "zod";
import { normalizeCwe } from "../core/cwe.js";
import { BEHAVIOURS } from "./behaviour.js";

const text = z.string().regex(/\S/, "must not be empty");
const cwe = z.union([z.string(), z.number()]).transform((value, context) => {
  const id = normalizeCwe(value);
  if (!id) context.addIssue({ code: "custom", message: `"${value}" is no CWE id, such as CWE-787` });
  return id ?? z.NEVER;
});
const cwes = z.preprocess((value) => (Array.isArray(value) ? value : [value]), z.array(cwe)).default([]);
const provenance = { source: text.optional(), licence: text.optional() };

export const ruleSchema = z.strictObject({
  id: text,
  title: text,
  cwe: cwes,
  /** The flawed behaviour. */
  description: text,
  /** What the flaw looks like in code. */
  looksLike: text.optional(),
  /** What code that could break the rule does. Only retrieval reads it. */
  signals: z.array(z.enum(BEHAVIOURS)).optional(),
  /** How often real code breaks the rule. Only retrieval reads it. */
  prevalence: z.enum(["rare", "low", "medium", "high"]).optional(),
  ...provenance,
});

/** A coding rule that the deductive agent audits against. */
export type Rule = z.infer<typeof ruleSchema>;

export const lessonSchema = z.strictObject({
  /** What the function is for. */
  purpose: text,
  /** What it does, step by step. */
  behaviour: text,
  cause: z.strictObject({ trigger: text, abstract: text, detail: text }),
  fix: text,
});

/** What Vul-RAG distils from a pair, which the paper calls knowledge. */
export type Lesson = z.infer<typeof lessonSchema>;

export const pairSchema = z.strictObject({
  id: text,
  cwe: cwes,
  /** What was wrong, and how the fix mends it. */
  description: text.optional(),
  vulnerable: text,
  fixed: text,
  /** C or C++ unless set. */
  language: text.optional(),
  cve: text.optional(),
  /** The fixing commit. */
  commit: text.optional(),
  lesson: lessonSchema.optional(),
  ...provenance,
});

/** A function before and after its fix: the inductive agent's precedent. */
export type Pair = z.infer<typeof pairSchema>;
