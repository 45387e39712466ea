import { z } from "zod";
import type { ChatReply, Usage } from "../../core/chat.js";
import { CallError, type Failure, failureOf } from "../../core/errors.js";
import { isRecord } from "../../core/json.js";
import { readChatResponse } from "./chat-format.js";
import { faultOf } from "./faults.js";
import { scrubJson } from "./secrets.js";

/** A line of OpenAI's batch output or error file, or of the output of `vllm run-batch`. */
export const batchLineSchema = z
  .object({
    custom_id: z.string(),
    response: z.looseObject({ status_code: z.int().optional(), body: z.unknown().optional() }).nullish(),
    error: z.unknown().optional(),
  })
  .refine(({ response, error }) => !!response || !!error);

export type BatchLine = z.infer<typeof batchLineSchema>;
export type BatchOutcome = { readonly value: ChatReply } | { readonly failure: Failure; readonly usage?: Usage };

/** The reply in a line, or why it has none. It is read as a live answer is, with `secrets` scrubbed first. */
export function readBatchLine(line: BatchLine, secrets: readonly string[]): BatchOutcome {
  const status = line.response?.status_code;
  const error = scrubJson(line.error, secrets);
  if (error) {
    // vLLM puts a whole error answer here, and OpenAI only the error, with no status if the request never ran.
    const fault = faultOf(status ?? 400, isRecord(error) && error.error ? error : { error });
    const message = status === undefined ? fault.message.replace("HTTP 400", "Batch error") : fault.message;
    return { failure: { reason: fault.reason, message } };
  }
  // Early releases of vLLM give the completion itself as the response.
  const body = status === undefined && line.response?.choices ? line.response : line.response?.body;
  try {
    return { value: readChatResponse(status ?? 200, scrubJson(body, secrets)) };
  } catch (fault) {
    if (fault instanceof CallError) return { failure: failureOf(fault), ...(fault.usage && { usage: fault.usage }) };
    throw fault;
  }
}
