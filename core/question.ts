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

export const questionSchema = z.discriminatedUnion("kind", [changeSchema]);

/** What narrows a review. Without one, the question is whether the code holds any vulnerability. */
export type Question = z.infer<typeof questionSchema>;
