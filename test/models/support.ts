import { onTestFinished } from "vitest";
import type { CallContext, ChatModel, ChatRequest } from "../../core/chat.js";
import { CallError } from "../../core/errors.js";
import type { Notice } from "../../core/notices.js";
import { withRetries } from "../../core/retry.js";
import { createModel } from "../../src/models/models.js";
import type { ModelSettings } from "../../src/models/settings.js";
import {
  type Service,
  type ServiceAnswer,
  type ServiceHandler,
  type ServiceOptions,
  startService,
} from "../support/service.js";

export const call: CallContext = { place: { subject: "a.c:f", repeat: 0, agent: "deductive", round: 0, step: 0 } };

export const request: ChatRequest = {
  messages: [
    { role: "system", content: "Answer in JSON." },
    { role: "user", content: "1| void f(char *b) { gets(b); }" },
  ],
  format: {
    name: "opinion",
    schema: {
      type: "object",
      properties: { verdict: { type: "string" } },
      required: ["verdict"],
      additionalProperties: false,
    },
  },
};

/** Gives the answers in turn, and then the last one for good. */
export function inTurn(...answers: ServiceAnswer[]): ServiceHandler {
  return () => (answers.length > 1 ? answers.shift() : answers[0]) as ServiceAnswer;
}

export function error(status: number, message: string, more: object = {}): ServiceAnswer {
  return { status, body: { error: { message, ...more } } };
}

export function choice(message: object, finish = "stop", more: object = {}): { body: object } {
  return { body: { choices: [{ message, finish_reason: finish }], ...more } };
}

/** A service that closes when the test ends. */
export async function serve(handler: ServiceHandler, options?: ServiceOptions): Promise<Service> {
  const service = await startService(handler, options);
  onTestFinished(() => service.close());
  return service;
}

export function settingsFor(service: Service, more: Partial<ModelSettings> = {}): ModelSettings {
  return { provider: "openai-compatible", name: "m", baseUrl: service.url, retryDelayMs: 1, ...more };
}

/** The model with the retries that its callers give it. */
export function retried(model: ChatModel): ChatModel {
  const complete: ChatModel["complete"] = (asked, given) =>
    withRetries(model, () => model.complete(asked, given), given.signal);
  return { ...model, complete };
}

export async function modelOn(
  handler: ServiceHandler,
  more?: Partial<ModelSettings>,
  options?: ServiceOptions,
): Promise<{ model: ChatModel; service: Service; notices: Notice[] }> {
  const service = await serve(handler, options);
  const notices: Notice[] = [];
  return {
    model: retried(createModel(settingsFor(service, more), (notice) => notices.push(notice))),
    service,
    notices,
  };
}

export async function failure(work: Promise<unknown>): Promise<CallError> {
  const outcome = await work.catch((thrown: unknown) => thrown);
  if (!(outcome instanceof CallError)) throw new Error(`Expected a CallError, got ${outcome}`, { cause: outcome });
  return outcome;
}
