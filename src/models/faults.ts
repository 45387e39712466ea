import { CallError, type CallErrorOptions, type FailureReason } from "../../core/errors.js";
import { isRecord } from "../../core/json.js";

interface Meaning extends CallErrorOptions {
  readonly reason: FailureReason;
  readonly advice?: string;
}

const FAULTS = {
  quota: { reason: "failed", fatal: true, advice: "Add credit or raise the quota, then use --resume." },
  key: { reason: "failed", fatal: true, advice: "Check the key." },
  model: { reason: "failed", fatal: true, advice: "Check the model's name and baseUrl." },
  cap: { reason: "failed", fatal: true, advice: "Lower maxTokens." },
  redirect: { reason: "failed", fatal: true, advice: "Redirects aren't followed: set baseUrl to the final address." },
  insecure: { reason: "failed", fatal: true, advice: "Check baseUrl; NODE_EXTRA_CA_CERTS adds a private authority." },
  unreachable: { reason: "failed", transient: true, advice: "Start the server, or check baseUrl and the network." },
  timeout: { reason: "failed", transient: true, advice: "Raise timeoutSeconds, or lower concurrency." },
  limited: { reason: "failed", transient: true, advice: "Lower concurrency or requestsPerMinute." },
  passing: { reason: "failed", transient: true },
  empty: { reason: "failed", transient: true },
  refused: { reason: "refused" },
  long: { reason: "too-long", advice: "Set contextTokens to the model's window, or use a model with a larger one." },
  invalid: { reason: "failed" },
} as const satisfies Record<string, Meaning>;

export type FaultKind = keyof typeof FAULTS;

/** What a service said was wrong, from any of the shapes that services use. */
export interface Complaint {
  /** The status inside the body, if a 200 carried an error. */
  readonly status: number;
  readonly message: string;
  /** The error's code, type and status words, joined. */
  readonly codes: string;
  readonly parameter?: string;
}

/** A sentence of a service's, without its full stop, so that more can follow. */
export function unstopped(text: string): string {
  return text.replace(/\.$/, "");
}

/** One request's failure. The retry policy decides what becomes of it. */
export class Fault extends CallError {
  constructor(
    readonly kind: FaultKind,
    /** The message without its advice. */
    readonly detail: string,
    readonly complaint?: Complaint,
  ) {
    const { reason, advice, ...options }: Meaning = FAULTS[kind];
    super(reason, `${unstopped(detail)}.${advice ? ` ${advice}` : ""}`, options);
  }
}

const LONGEST_MESSAGE = 400;

/** A service's words as one short line with no control characters. Scrub first: half a key can't be found. */
export function oneLine(text: string): string {
  const line = text.replace(/[\s\p{Cc}\p{Cf}]+/gu, " ").trim();
  return line.length > LONGEST_MESSAGE ? `${line.slice(0, LONGEST_MESSAGE)}...` : line;
}

/** FastAPI lists the fields that it rejects, and echoes the whole request beside each. */
function describeDetail(detail: unknown): unknown {
  if (!Array.isArray(detail)) return detail;
  return detail
    .filter(isRecord)
    .map(({ loc, msg }) => `'${[loc].flat().find((part) => part !== "body")}': ${msg}`)
    .join("; ");
}

function complaintOf(status: number, body: unknown): Complaint {
  const outer: unknown = Array.isArray(body) ? body[0] : body;
  const error = isRecord(outer) && outer.error ? outer.error : outer;
  if (!isRecord(error)) {
    const text = typeof error === "string" ? error : "";
    return { status, message: /<title>([^<]{1,200})</i.exec(text)?.[1] ?? text, codes: "" };
  }
  // OpenRouter keeps the words of the service behind it in `metadata.raw`.
  const upstream = isRecord(error.metadata) ? error.metadata.raw : undefined;
  const strings = (...values: unknown[]): string[] => values.filter((value) => typeof value === "string");
  const inner = Number(error.code ?? error.status);
  return {
    status: status < 300 && inner >= 400 && inner < 600 ? inner : status,
    message: strings(error.message, describeDetail(error.detail), upstream).join(": "),
    codes: strings(error.code, error.type, error.status).join(" "),
    parameter: strings(error.param)[0],
  };
}

const SPENT =
  /insufficient[_ ](quota|balance|credits|funds)|billing_(hard_limit|not_active)|credit balance is too low/i;
const FILTERED =
  /content_filter|content_policy|cyber_policy|invalid_prompt|ResponsibleAI|PROHIBITED_CONTENT|content (management|filtering) policy|content exists risk|(was|been) flagged|usage polic/i;
const TOO_LONG =
  /context_length_exceeded|exceed_context_size|maximum context length|(exceed|overflow|greater|larger|longer).{0,60}context[ _](length|size|window|limit)|context[ _](length|size|window).{0,40}(exceed|overflow)|context overflow|(prompt|input|request)( \(.{0,20}\))?( is| was)? too (long|large)|max_tokens must be at least 1, got -|input token count.{0,40}exceeds|max_tokens_per_request|string_above_max_length|cannot exceed \d+ tokens/i;
const BAD_KEY =
  /invalid_api_key|authentication_error|API_KEY_INVALID|(invalid|incorrect|valid) (x-)?api.key|api key (not valid|expired)/i;
const NO_MODEL =
  /model_not_found|DeploymentNotFound|model\b.{0,100}\b(not found|(does )?not exist)|(unknown|invalid|not a valid|no such) model|no models loaded|unexpected endpoint/i;
const CAP_TOO_HIGH = /max_?(completion_|output_?)?tokens.{0,80}(too large|range|at most|less than|maximum|exceed)/i;

function kindOf({ status, message, codes }: Complaint): FaultKind {
  const words = `${codes} ${message}`;
  if (status >= 300 && status < 400) return "redirect";
  if (status === 402 || SPENT.test(words)) return "quota";
  if (status === 401) return "key";
  if (FILTERED.test(words)) return "refused";
  if (status === 413 || TOO_LONG.test(words)) return "long";
  if (status === 429) return "limited";
  if (status === 408 || status === 409 || (status >= 500 && status !== 501)) return "passing";
  if (status === 403 || status === 407 || BAD_KEY.test(words)) return "key";
  if (status === 404 || status === 405 || NO_MODEL.test(words)) return "model";
  if (CAP_TOO_HIGH.test(words)) return "cap";
  return status < 300 ? "passing" : "invalid";
}

/** The meaning of an error status, or of a 200 that holds an error. */
export function faultOf(status: number, body: unknown): Fault {
  const complaint = complaintOf(status, body);
  const code = complaint.codes.split(" ", 1)[0];
  const words = oneLine(complaint.message);
  const detail = `HTTP ${complaint.status}${code ? ` (${oneLine(code)})` : ""}${words && `: ${words}`}`;
  return new Fault(kindOf(complaint), detail, complaint);
}

/** The JSON object of a successful answer. Throws the fault of any other. */
export function successOf(status: number, body: unknown): Record<string, unknown> {
  const outer: unknown = Array.isArray(body) ? body[0] : body;
  if (status >= 300 || (isRecord(outer) && (outer.error || outer.object === "error"))) throw faultOf(status, body);
  if (isRecord(body)) return body;
  if (!body) throw new Fault("empty", "the answer was empty");
  throw new Fault("passing", `the answer is not a JSON object: ${oneLine(JSON.stringify(body))}`);
}

const UNREACHABLE = /^(ECONNREFUSED|ENOTFOUND|EAI_AGAIN|E(HOST|NET)UNREACH|EADDRNOTAVAIL|UND_ERR_CONNECT_TIMEOUT)$/;

/** The meaning of a system error's code, for a request that got no answer. */
export function connectionFault(code: string | undefined, message: string): Fault {
  if (code && UNREACHABLE.test(code)) return new Fault("unreachable", `can't connect (${code})`);
  if (/^Proxy response \(4/.test(message)) return new Fault("unreachable", oneLine(message));
  if (code && /CERT|SIGNATURE|WRONG_VERSION|PACKET_LENGTH|^EPROTO$/.test(code)) {
    return new Fault("insecure", `no secure connection (${code})`);
  }
  return new Fault("passing", `the connection broke (${oneLine(message) || code})`);
}
