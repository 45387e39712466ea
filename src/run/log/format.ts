import { z } from "zod";
import { decisionSchema, failureSchema, turnSchema } from "../../../core/decision.js";
import type { Json, JsonObject } from "../../../core/json.js";
import { questionSchema } from "../../../core/question.js";
import type { Subject } from "../../../core/subject.js";

/** Raise it when an older reader would misread a run, and keep a fixture of each version. */
export const FORMAT_VERSION = 2;

export const STUDY_FILE = "study.json";
export const MANIFEST_FILE = "run.json";
export const EVENTS_FILE = "events.jsonl";

const object = z.custom<JsonObject>((value) => typeof value === "object" && value !== null, "must be an object");
const price = z.object({ input: z.number(), cachedInput: z.number().optional(), output: z.number() });

const editedTurnSchema = z.object({ subject: z.string(), repeat: z.int().nonnegative(), turn: turnSchema });

export type EditedTurn = z.infer<typeof editedTurnSchema>;

export const manifestSchema = z.object({
  format: z.int(),
  /** The version of the package that last wrote the run. */
  version: z.string(),
  /** The version that began the run, whose built-in prompts it keeps. The first release didn't write it. */
  startedWith: z.string().optional(),
  createdAt: z.string(),
  /** What made the run: `graph` for one recorded from code. */
  command: z.string(),
  repeats: z.int().positive(),
  /** The folder of the run that this one is a fork of. */
  forkOf: z.string().optional(),
  /** The turns that a fork put in the place of its agents' own. */
  edits: z.array(editedTurnSchema).optional(),
  /** Resolved, with personas in place and no secret. Absent when the run used a graph of the user's own. */
  config: object.optional(),
  /** The settings of the roles that the protocol adds to the config's agents. */
  extraRoles: object.optional(),
  /** The model behind each role, in the panel's order. */
  roles: z.array(
    z.object({
      name: z.string(),
      model: z.string(),
      label: z.string(),
      identity: object,
      contextTokens: z.number().optional(),
      maxTokens: z.number().optional(),
      price: price.optional(),
      /** For an embedded model, whether the user chose it. A scan clears no code if this is `false`. */
      named: z.boolean().optional(),
      /** The digest of the text of a strategy that was passed as a function. */
      strategyFunction: z.string().optional(),
      /** In a user's own graph, which has no `config`: the agent's settings, and the bases that it may search. */
      settings: object.optional(),
      knowledge: object.optional(),
    }),
  ),
  /** The digest and settings of each knowledge base. */
  knowledge: object,
  /** Each hint that agents were given, as it was worded then. Absent unless the config sets `hint`. */
  hints: z.array(z.object({ cwe: z.string(), description: z.string().optional() })).optional(),
  inputs: z.object({ count: z.int(), digest: z.string() }),
  /** The command's own settings that shape requests or decisions. */
  settings: object,
  /** Whatever else the command needs to print its result. */
  details: object,
});

/** The content of `run.json`. */
export type Manifest = z.infer<typeof manifestSchema>;

const usage = z.object({ input: z.number(), cachedInput: z.number(), output: z.number() });

export const replySchema = z.object({
  text: z.string(),
  reasoning: z.string().optional(),
  toolCalls: z
    .array(z.object({ id: z.string(), name: z.string(), arguments: z.string(), echo: object.optional() }))
    .optional(),
  echo: object.optional(),
  cutOff: z.boolean().optional(),
  usage: usage.optional(),
  /** The model that the service says it used. */
  model: z.string().optional(),
  notes: z.array(z.string()).optional(),
});

const neighbours = z.array(z.object({ name: z.string(), code: z.string(), path: z.string().optional() }));

const subjectSchema: z.ZodType<Subject> = z.object({
  id: z.string(),
  code: z.string(),
  language: z.string(),
  startLine: z.int().positive(),
  name: z.string().optional(),
  path: z.string().optional(),
  context: z.object({ callers: neighbours, callees: neighbours, definitions: neighbours.optional() }).optional(),
  question: questionSchema.optional(),
});

const review = { subject: z.string(), repeat: z.int().nonnegative() };

const stepEventSchema = z
  .object({
    type: z.literal("step"),
    place: z.object({ ...review, agent: z.string(), round: z.int(), sample: z.int().optional(), step: z.int() }),
    kind: z.enum(["model", "retrieval", "tool"]),
    /** The digest of `request` and `source`, by which a later run finds this answer. */
    key: z.string(),
    request: object,
    /** What was asked: a model's label and identity, a knowledge base's digest, settings and exclusions, or a code map's digest. */
    source: object,
    value: z.unknown().optional(),
    failure: failureSchema.optional(),
    /** Only `live` and `batch` were paid for by this run. */
    origin: z.enum(["live", "batch", "cache", "log", "none"]),
    /** Requests sent, retries included. */
    sent: z.int().optional(),
    ms: z.number().optional(),
    /** The tokens that were billed for attempts that brought no reply. */
    failedUsage: usage.optional(),
    /** US dollars for all attempts, when the price and the usage are known. */
    cost: z.number().optional(),
    /** The version of the package that made the request. The first release didn't write it. */
    version: z.string().optional(),
  })
  .refine(({ kind, value, failure }) =>
    failure ? value === undefined : kind === "model" ? replySchema.safeParse(value).success : value !== undefined,
  );

export const eventSchema = z.discriminatedUnion("type", [
  /** `about` is what the command knows of the function, such as its label. No agent gets it. */
  z.object({
    type: z.literal("subject"),
    subject: subjectSchema,
    about: object.optional(),
    /** Its place in the input, from 0. Only a line that replaces a damaged one has it. */
    position: z.int().nonnegative().optional(),
  }),
  stepEventSchema,
  z.object({ type: z.literal("turn"), ...review, turn: turnSchema }),
  z.object({
    type: z.literal("decision"),
    ...review,
    decision: decisionSchema,
    /** Marks a function that the run gave up on before its graph started. */
    skipped: z.boolean().optional(),
    /** What a task made of the item. A task gives no verdict, so its decision is then `unknown` with basis `done`. */
    output: z.custom<Json>().optional(),
  }),
  /** One request to an embedding service. */
  z.object({
    type: z.literal("embedding"),
    model: z.string(),
    answered: z.boolean(),
    usage: usage.optional(),
    cost: z.number().optional(),
  }),
]);

const textPartSchema = z.union([
  z.string(),
  /** An earlier text: whole, a passage of it, as a JSON string, or with its lines numbered. */
  z.object({
    id: z.string(),
    from: z.int().optional(),
    to: z.int().optional(),
    json: z.boolean().optional(),
    firstLine: z.int().optional(),
  }),
]);

/** Since format 2, a long text has a line of its own. Later lines hold `{"$text": id}` or `{"$json": id}` in its place. */
export const textLineSchema = z.object({ type: z.literal("text"), id: z.string(), parts: z.array(textPartSchema) });

export type TextPart = z.infer<typeof textPartSchema>;
export type TextLine = z.infer<typeof textLineSchema>;

/** One event of `events.jsonl`, with its texts in place. */
export type RunEvent = z.infer<typeof eventSchema>;

/** A model call, retrieval or tool call, with its request and its result. */
export type StepEvent = Extract<RunEvent, { type: "step" }>;
export type EmbeddingEvent = Extract<RunEvent, { type: "embedding" }>;
export type DecisionEvent = Extract<RunEvent, { type: "decision" }>;

/** A function to review. */
export type Item = Omit<Extract<RunEvent, { type: "subject" }>, "type" | "position">;
