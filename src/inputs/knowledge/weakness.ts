import { z } from "zod";

const id = z.string().regex(/^CWE-[1-9]\d*$/, "must be a CWE id, such as CWE-787");
const text = z.string().regex(/\S/, "must not be empty");

export const weaknessSchema = z.strictObject({
  id,
  name: text,
  description: text,
  /** A category groups weaknesses and has no parent, but datasets still label flaws with some, such as CWE-264. */
  type: z.enum(["weakness", "category"]).default("weakness"),
  /** What it is a child of in the research view, CWE-1000. */
  parents: z.array(id).default([]),
  /** The categories that list it as a member, in any view. */
  categories: z.array(id).default([]),
  source: text.optional(),
  licence: text.optional(),
});

/** An entry of the CWE catalogue. */
export type Weakness = z.infer<typeof weaknessSchema>;
