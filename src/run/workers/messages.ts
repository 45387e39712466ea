import { z } from "zod";
import { decisionSchema, failureSchema, turnSchema } from "../../../core/decision.js";
import { eventSchema, type Manifest, manifestSchema } from "../log/format.js";

const [subjectEventSchema, stepEventSchema, , , embeddingEventSchema] = eventSchema.options;
const reviewId = z.int();
const dollars = z.number().nonnegative();
const name = z.string().max(300);

/** What a run tells workers of itself. Keep `manifest.version` where it is: other versions refuse by it. */
export const announcementSchema = z.object({
  manifest: manifestSchema.extend({ command: z.enum(["scan", "triage", "eval"]) }),
  cache: z.boolean(),
  limitsCost: z.boolean(),
  embeddingPrice: z.object({ input: dollars }).optional(),
});

export type Announcement = Omit<z.infer<typeof announcementSchema>, "manifest"> & { readonly manifest: Manifest };

/** What a worker asks of the coordinator. Keep `refuse` and the envelope as they are: other versions send them. */
export const requestSchema = z.discriminatedUnion("type", [
  z.object({ type: z.literal("refuse"), name, reason: z.string() }),
  z.object({ type: z.literal("join"), name, concurrency: z.int().positive() }),
  z.object({ type: z.literal("heartbeat") }),
  z.object({ type: z.literal("leave"), fault: z.string().optional() }),
  z.object({ type: z.literal("claim"), reviewId }),
  z.object({ type: z.literal("step"), reviewId, event: stepEventSchema }),
  z.object({ type: z.literal("turn"), reviewId, turn: turnSchema }),
  z.object({ type: z.literal("digest"), reviewId }),
  z.object({
    type: z.literal("lookUp"),
    reviewId,
    query: z.object({ want: z.enum(["callers", "callees", "body"]), name: z.string(), most: z.int().nonnegative() }),
  }),
  z.object({ type: z.literal("decide"), reviewId, decision: decisionSchema }),
  /** `failed` says that the worker's server failed this very review. */
  z.object({ type: z.literal("handBack"), reviewId, failed: z.boolean() }),
  /** The review threw, which stops the run as it would in one process. */
  z.object({ type: z.literal("crash"), reviewId, message: z.string() }),
  z.object({ type: z.literal("reserve"), reservation: z.int(), most: dollars }),
  z.object({ type: z.literal("settle"), reservation: z.int(), cost: dollars }),
  z.object({ type: z.literal("countCall") }),
  z.object({ type: z.literal("embedding"), event: embeddingEventSchema }),
]);

export type Request = z.infer<typeof requestSchema>;

/**
 * Wraps each request. `shift` is the id of the worker's lease. `floor` is the lowest request id that the worker still
 * waits for, so the coordinator can forget its replies to those below.
 */
export const envelopeSchema = z.object({ shift: z.uuid(), id: z.int(), floor: z.int(), request: z.unknown() });

export const replySchema = z.object({
  id: z.int().optional(),
  value: z.unknown().optional(),
  failure: failureSchema.optional(),
  /** Why the run sends nothing more. */
  stopped: failureSchema.optional(),
  /** The lease is revoked: whatever the worker sends under it is ignored. */
  revoked: z.boolean().optional(),
});

export type Reply = z.infer<typeof replySchema>;

/** The answer to a claim that succeeds: the review, and what the log holds of it. */
export const claimedReviewSchema = z.object({
  item: subjectEventSchema.pick({ subject: true, about: true }),
  repeat: z.int().nonnegative(),
  hint: z.object({ cwe: z.string(), description: z.string().optional() }).optional(),
  hasCodeMap: z.boolean(),
  history: z.object({ steps: z.array(stepEventSchema).readonly(), turns: z.array(turnSchema).readonly() }),
  /** The review has failed several times, so the next failure is final: the worker doesn't hand it back. */
  lastTry: z.boolean(),
});

export type ClaimedReview = z.infer<typeof claimedReviewSchema>;

export const codeAnswerSchema = z.discriminatedUnion("kind", [
  z.object({
    kind: z.literal("found"),
    functions: z.array(z.object({ name: z.string(), path: z.string().optional(), code: z.string().optional() })),
    total: z.int(),
  }),
  z.object({ kind: z.literal("unknown"), nearest: z.array(z.string()) }),
  z.object({ kind: z.literal("unrecorded") }),
]);

/** A job only names a review, which the worker must then claim from the coordinator. So a duplicate does no harm. */
export const jobSchema = z.object({ reviewId });
