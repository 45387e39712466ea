import { CallError, codeOf, InputError, messageOf } from "../../core/errors.js";
import { isRecord } from "../../core/json.js";
import { oneLine, retryAfterOf } from "./complaint.js";
import { connectionFault, Fault, faultOf } from "./faults.js";
import { scrub, scrubJson } from "./secrets.js";

/** The error and its causes, outermost first. */
function chainOf(error: unknown, depth = 0): Record<string, unknown>[] {
  return isRecord(error) && depth < 5 ? [error, ...chainOf(error.cause, depth + 1)] : [];
}

/** An error of a provider's SDK as the fault of the answer or connection behind it. Our own errors stay as they are. */
export function faultBehind(error: unknown, secrets: readonly string[]): Error {
  if (error instanceof CallError || error instanceof InputError) return error;
  const chain = chainOf(error);
  // LangChain appends a link to its troubleshooting pages.
  const message = scrub(messageOf(error), secrets).replace(/\s*Troubleshooting URL:.*/s, "");
  const codes = chain.flatMap((link) => [link.code, link.type]).filter((code) => typeof code === "string");
  const status = chain
    .flatMap((link) => [
      link.status,
      link.statusCode,
      link.status_code,
      isRecord(link.response) && link.response.status,
    ])
    .find((value) => typeof value === "number" && value >= 300);
  const words = message.replace(/^\d{3} /, "");
  const { details, param } = chain.map((link) => link.error).find(isRecord) ?? {};
  const body = { error: scrubJson({ message: words, code: codes.join(" "), details, param }, secrets) };
  if (typeof status === "number") {
    return faultOf(status, words.startsWith("<") ? words : body, retryAfterOf(headersOf(error)));
  }
  if (chain.some(({ name }) => /ContextOverflow/.test(String(name)))) return new Fault("long", oneLine(message));
  if (chain.some(({ name }) => /Timeout/.test(String(name)))) return new Fault("timeout", oneLine(message));
  // LangChain trips like this over a 200 that has no choices, and loses the error that it may have held.
  if (error instanceof TypeError && message.includes("undefined (reading 'message')")) {
    return new Fault("empty", "the answer held no reply");
  }
  const system = chain
    .map(codeOf)
    .find((code) => code && /^(E[A-Z_]+$|UND_ERR_)|CERT/.test(code) && !/^ERR_/.test(code));
  if (system) return connectionFault(system, message);
  if (error instanceof TypeError && /^(fetch failed|terminated)$/.test(message))
    return connectionFault(undefined, message);
  return new Fault(faultOf(400, body).kind, oneLine(message));
}

function headersOf(error: unknown): Record<string, unknown> {
  const headers = chainOf(error).find((link) => link.headers)?.headers;
  if (headers instanceof Headers) return Object.fromEntries(headers);
  return isRecord(headers) ? headers : {};
}
