import { z } from "zod";
import { personaSchema } from "../../agents/persona.js";
import { normalizeCwe } from "../../core/cwe.js";
import { riskSchema } from "../../core/decision.js";
import { deadlockRuleNames } from "../../graphs/deadlock.js";
import { suggestion } from "../io/files/validate.js";
import { embeddingSettingsSchema, modelSettingsSchema } from "../models/settings.js";
import { isPath, storedModuleName } from "./paths.js";

const name = z.string().regex(/^\p{L}[\p{L}\p{N}_-]*$/u, "a name is a letter, then letters, digits, - or _");
const text = z.string().min(1);

export const personaFileSchema = personaSchema.partial().required({ role: true });

const agentSchema = z.strictObject({
  persona: z
    .union([text, personaFileSchema])
    .optional()
    .describe("A built-in persona's name, a persona file, or its keys. Default: the built-in one of the agent's name."),
  model: name.optional().describe("An entry of models. Default: default."),
  strategy: text
    .optional()
    .describe(
      "What the agent looks up: none (the default), rules, pairs, whole-pairs, code-pairs, vul-rag, vul-rag-released, or a module.",
    ),
  top: z.int().min(1).max(100).optional().describe("How many entries it looks up. Default: 5 rules, 1 pair."),
  context: z.boolean().optional().describe("Whether it is shown callers and callees. Default: the top-level context."),
  tools: z
    .boolean()
    .optional()
    .describe("Whether it may call get_callers, get_callees and get_function_body. Default: false."),
  maxToolCalls: z.int().min(1).max(100).optional().describe("The most tool calls in one turn. Default: 8."),
  samples: z.int().min(1).max(100).optional().describe("How many independent seats it has in a debate. Default: 1."),
  votes: z.boolean().optional().describe("With false, it argues in a debate and has no vote. Default: true."),
});

/** A strategy or protocol as a run stores it: a name, or `module:NAME:DIGEST`. */
export const storedSourceSchema = text.refine((source): boolean => !isPath(source), "a run can't name a module");

/** A role as a run stores it: with its persona's text and no path, so someone else's run can't make vulmoot read a file. */
export const storedRoleSchema = agentSchema.extend({
  persona: personaFileSchema.optional(),
  strategy: storedSourceSchema.optional(),
});

function sources(fallback: string, description: string): z.ZodDefault<z.ZodType<string | string[], string | string[]>> {
  return z
    .union([text, z.array(text).min(1)])
    .describe(description)
    .default(fallback);
}

const hint = z.union([z.string(), z.int()]).transform((value, context) => {
  const id = value === "truth" ? value : normalizeCwe(value);
  if (!id) context.addIssue(`${JSON.stringify(value)} is neither truth nor a CWE id, such as CWE-787`);
  return id ?? z.NEVER;
});

/** What a config holds in place of a strategy or a deadlock rule that was passed as a function. */
export const SUPPLIED_FUNCTION = "function";

export const protocolNames = ["debate", "mavul", "gptlens", "vultrial"] as const;

/** A run stores a module as `module:NAME:DIGEST`. */
const protocol = text.meta({ examples: [...protocolNames] }).superRefine((value: string, context) => {
  if (protocolNames.some((name) => name === value) || storedModuleName(value) || isPath(value)) return;
  context.addIssue(
    `no protocol is named ${JSON.stringify(value)}. ${suggestion(value, protocolNames)} Or name a module, such as ./protocol.mjs`,
  );
});

const globs = z.union([text, z.array(text)]).optional();

const threeRounds = z.int().min(1).max(1000).default(3);

export const configSchema = z.strictObject({
  $schema: z.string().optional(),
  preset: text.optional().describe("The preset that the other keys are merged over. Default: default."),
  protocol: protocol.default("debate").describe("Who speaks when, and who decides: a name, or a module of your own."),
  models: z
    .record(name, modelSettingsSchema)
    .default({})
    .describe("Chat models by name. default serves every role that names no model. An entry is replaced whole."),
  agents: z.record(name, agentSchema).default({}).describe("Merged over the preset's agents. null removes one."),
  context: z.boolean().default(true).describe("Show agents a function's callers and callees, where they are known."),
  hint: hint
    .optional()
    .describe("The weakness that agents which take a hint look for: a CWE id, or truth for each pair's own in eval."),
  guidance: z
    .union([text, z.strictObject({ text })])
    .optional()
    .describe("In scan, a file with the project's threat model and conventions, which agents are shown; or its text."),
  include: globs.describe("In scan, review only the files that match one of these globs."),
  exclude: globs.describe("In scan, leave out the files that match one of these globs."),
  debate: z
    .strictObject({
      maxRounds: z.int().min(0).max(1000).default(2).describe("Rounds after the opening opinions. 0 is a vote."),
      onDeadlock: z
        .enum([...deadlockRuleNames, SUPPLIED_FUNCTION])
        .default("benign")
        .describe("The verdict if the agents never agree. A run stores function for a rule that was passed from code."),
      threshold: riskSchema.optional().describe("The final risk decides: vulnerable from this value up."),
      screen: z
        .strictObject({ agent: text, below: riskSchema })
        .optional()
        .describe("This agent opens first. If it says benign with a risk under below, that ends the review."),
      hears: z
        .union([z.enum(["all", "none"]), z.record(text, z.array(text))])
        .optional()
        .describe("Whose opinions an agent gets: all (the default), none, or a map of who hears whom."),
      judge: text.optional().describe("An agent that stays out of the rounds, and decides a deadlock."),
      agree: z.int().min(1).optional().describe("The agreeing votes, more than half, that end it. Default: all."),
      order: z
        .enum(["together", "in-turn"])
        .optional()
        .describe("After the openings, agents speak together (the default) or one after another."),
      anonymous: z.boolean().default(false).describe("Hide who said what, and shuffle the peers."),
      seed: z.int().default(0).describe("Seeds the shuffle of anonymous peers."),
      report: z.boolean().default(true).describe("In scan, have the default model merge a finding's explanations."),
    })
    .prefault({}),
  mavul: z.strictObject({ maxRounds: threeRounds.describe("The most answers by the analyst.") }).prefault({}),
  vultrial: z.strictObject({ maxRounds: threeRounds.describe("The most rounds before the board rules.") }).prefault({}),
  options: z
    .record(z.string(), z.json())
    .optional()
    .describe("Settings of your own, which a protocol module gets as its second argument."),
  knowledge: z
    .strictObject({
      rules: sources("cert", "A rule base's name or a file of rules, or a list of them."),
      pairs: sources("starter", "A pair base's name or a file of pairs, or a list of them."),
    })
    .prefault({}),
  retrieval: z
    .strictObject({
      mode: z.enum(["lexical", "dense", "hybrid"]).default("lexical").describe("lexical needs no embedding model."),
    })
    .prefault({}),
  embeddings: embeddingSettingsSchema.default({ provider: "embedded" }).describe("For dense and hybrid retrieval."),
});

/** A config with every layer merged and every default filled. */
export type Config = z.output<typeof configSchema>;

export type AgentSettings = z.output<typeof agentSchema>;

/** The JSON Schema of a config file, for editors. */
export function configJsonSchema(): unknown {
  const agents = z
    .record(name, agentSchema.nullable())
    .optional()
    .describe(configSchema.shape.agents.description ?? "");
  // A `models:` whose entries are all commented out is null.
  const models = configSchema.shape.models.nullable();
  return z.toJSONSchema(configSchema.extend({ agents, models }), { io: "input", target: "draft-7" });
}
