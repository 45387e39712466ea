import { z } from "zod";
import { placeholdersIn } from "./prompt-text.js";

/** A prompt that may hold the `optional` placeholders, must hold the `required` ones, and holds no other. */
export function template(required: readonly string[] = [], optional: readonly string[] = []): z.ZodString {
  const known = [...required, ...optional];
  const list = known.map((name) => `{{${name}}}`).join(", ");
  return z.string().superRefine((text, context) => {
    const found = placeholdersIn(text);
    for (const name of found.filter((name) => !known.includes(name))) {
      context.addIssue(`unknown placeholder {{${name}}}; this prompt takes ${list || "none"}`);
    }
    for (const name of required.filter((name) => !found.includes(name))) context.addIssue(`must hold {{${name}}}`);
  });
}

/** The placeholders that name the language under review. */
export const LANGUAGE = ["language", "languages"] as const;

export const personaSchema = z.strictObject({
  role: template([], LANGUAGE).regex(/\S/, "must not be empty").describe("Who the agent is, and how it reasons."),
  roleWithoutKnowledge: template([], LANGUAGE).optional().describe("Replaces the role when no knowledge is shown."),
  standards: template([], LANGUAGE).describe("What counts as evidence. Follows the role in the system message."),
  otherLanguages: template([], LANGUAGE)
    .optional()
    .describe("Follows the standards, if there are any, for code that is not C or C++."),
  format: template().describe("How to answer. Ends the system message."),
  rating: template().optional().describe("Follows the format in a scan, to ask for a severity and a fix."),
  task: template(["code"], ["knowledge", "context", "hint", "focus"]).describe("The first user message."),
  debate: template(["peers"], ["round"]).describe("Asks for a new opinion after hearing the peers."),
  reconsider: template([], ["round"]).describe("Asks for a new opinion of an agent that hears no peer."),
  earlierRound: template([], ["round"]).describe("Stands in for the peers' opinions of a round that has passed."),
  restate: template().describe("Asks once more after an unreadable reply."),
  prompts: z
    .record(z.string(), z.string())
    .optional()
    .describe("The prompts that the agent's strategy asks with, by name. Each replaces the strategy's own."),
});

/** All of an agent's prompts. A persona file needs only `role`; the rest have defaults. */
export type Persona = z.infer<typeof personaSchema>;

/** What a scan adds to every persona. A benchmark adds nothing. */
export interface Instructions {
  /** The project's threat model and conventions. It is text, not a template. */
  readonly guidance?: string | undefined;
  /** Whether opinions are asked for what the persona's `rating` describes. */
  readonly rates?: boolean | undefined;
}

/** Prompts that some code asks with. They join its agent's persona, so a user can replace them and a run stores them. */
export interface PromptSet {
  /** A YAML file with the text of each. */
  readonly defaults: URL;
  readonly templates: Readonly<Record<string, z.ZodString>>;
}

/** The folder of the built-in personas. `defaults.yaml` holds what a persona leaves out. */
export const personaFolder = new URL("./personas/", import.meta.url);
