import { z } from "zod";

const changedDefinitionSchema = z.object({
  /** Such as `macro LIMIT` or `condition #ifdef DEBUG`. */
  name: z.string(),
  path: z.string(),
  /** Absent if the change removed it. */
  startLine: z.int().optional(),
  endLine: z.int().optional(),
  /** The name by which the code reaches it, if that is another definition's. */
  through: z.string().optional(),
  /** Absent if it is too long to show. */
  diff: z.string().optional(),
});

/** A macro, type, global or condition that a change added, edited or removed. */
export type ChangedDefinition = z.infer<typeof changedDefinitionSchema>;

const changeSchema = z.object({
  kind: z.literal("change"),
  /** Set if all of the code is new. It then has no `diff` and no `lines`. */
  isNew: z.boolean().optional(),
  /** What the change did to the code itself: lines that start with `-`, `+` or a space. Empty if it did nothing. */
  diff: z.string(),
  /** The numbers of the lines that were added, or that follow a removed one. */
  lines: z.array(z.int()),
  /** The changed definitions that the code depends on. */
  definitions: z.array(changedDefinitionSchema),
});

/** Is the code flawed after this edit? */
export type Change = z.infer<typeof changeSchema>;

const stepSchema = z.object({
  path: z.string().optional(),
  line: z.int().optional(),
  message: z.string().optional(),
  /** The text of that line, if it could be read. */
  code: z.string().optional(),
});

/** A place that an alert names besides its own. */
export type AlertStep = z.infer<typeof stepSchema>;

const alertSchema = z.object({
  kind: z.literal("alert"),
  tool: z.string(),
  rule: z.string(),
  /** What the tool says of the rule. */
  description: z.string().optional(),
  message: z.string(),
  /** Absent if the alert is about a whole file. */
  line: z.int().optional(),
  endLine: z.int().optional(),
  column: z.int().optional(),
  /** Each way by which the tool says that the flaw is reached. */
  flows: z.array(z.array(stepSchema)),
  related: z.array(stepSchema),
  /** How many steps and related places were left out, if there were too many to show. */
  omitted: z.int().optional(),
});

/** Is this claim of another tool true? `vulnerable` means that it is, and `benign` that it is false. */
export type Alert = z.infer<typeof alertSchema>;

export const questionSchema = z.discriminatedUnion("kind", [changeSchema, alertSchema]);

/** What narrows a review. Without one, the question is whether the code holds any vulnerability. */
export type Question = z.infer<typeof questionSchema>;
