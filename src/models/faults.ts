import type { Usage } from "../../core/chat.js";
import { CallError, type FailureReason } from "../../core/errors.js";
import { isRecord } from "../../core/json.js";
import { type Complaint, complaintOf, oneLine } from "./complaint.js";

interface Meaning {
  /** A fault of any kind may instead be mended, if it names a part of the request that can change: see `Dialect`. */
  readonly action: "retry" | "fail" | "stop";
  /** The basis of the function's `unknown`. Default: `failed`. */
  readonly reason?: FailureReason;
  readonly advice?: string;
}

/** What becomes of each kind of fault: the call is tried again, its function fails, or the run stops. */
const FAULTS = {
  quota: { action: "stop", advice: "Add credit or raise the quota, then use --resume." },
  key: { action: "stop", advice: "Check the key." },
  account: { action: "stop", advice: "Check the account. If its key needs a header, set it in headers." },
  model: { action: "stop", advice: "Check the model's name and baseUrl." },
  cap: { action: "stop", advice: "Lower maxTokens." },
  redirect: { action: "stop", advice: "Redirects aren't followed: set baseUrl to the final address." },
  insecure: { action: "stop", advice: "Check baseUrl; NODE_EXTRA_CA_CERTS adds a private authority." },
  unreachable: { action: "retry", advice: "Start the server, or check baseUrl and the network." },
  timeout: { action: "retry", advice: "Raise timeoutSeconds, or lower concurrency." },
  limited: { action: "retry", advice: "Lower concurrency or requestsPerMinute." },
  temporary: { action: "retry" },
  empty: { action: "retry" },
  refused: { action: "fail", reason: "refused" },
  long: {
    action: "fail",
    reason: "too-long",
    advice: "Set contextTokens to the model's window, or use a model with a larger one.",
  },
  truncated: { action: "fail", reason: "too-long" },
  blocked: { action: "fail", advice: "A firewall or proxy on the way may take this code for an attack." },
  oversized: { action: "fail" },
  invalid: { action: "fail" },
} as const satisfies Record<string, Meaning>;

export type FaultKind = keyof typeof FAULTS;

/** A sentence without its full stop, so that more can follow. */
export function withoutFullStop(text: string): string {
  return text.replace(/\.$/, "");
}

/** One request's failure. The retry policy turns it into the error that callers see. */
export class Fault extends CallError {
  constructor(
    readonly kind: FaultKind,
    /** The message without its advice. */
    readonly detail: string,
    readonly complaint?: Complaint,
    usage?: Usage,
  ) {
    const { action, reason = "failed", advice }: Meaning = FAULTS[kind];
    const options = { transient: action === "retry", fatal: action === "stop", usage };
    super(reason, `${withoutFullStop(detail)}.${advice ? ` ${advice}` : ""}`, options);
  }
}

const SPENT =
  /insufficient[_ ](quota|balance|credits|funds)|billing_(hard_limit|not_active)|credit balance is too low|specified (API|workspace API) usage limits|budget_exceeded|(exceeded|reached).{0,30}spend(ing)? (cap|limit)/i;
const DAILY = /per[ -]day|\bdaily\b|\b[RT]PD\b/i;
const FIREWALL = /firewall|\bWAF\b|cloudflare|mod_?security|security (policy|rule)|request (was )?blocked/i;
const FILTERED =
  /content_filter|content_policy|cyber_policy|invalid_prompt|ResponsibleAI|PROHIBITED_CONTENT|data_inspection_failed|content (management|filtering) policy|content exists risk|(was|been) flagged|usage polic/i;
/** llama-server says this when the requests in flight together fill its cache. */
const CACHE_FULL = /context size has been exceeded/i;
const TOO_LONG =
  /context_length_exceeded|exceed_context_size|maximum context length|(exceed|overflow|greater|larger|longer).{0,60}context[ _](length|size|window|limit)|context[ _](length|size|window).{0,40}(exceed|overflow)|context overflow|(prompt|input|request)( \(.{0,20}\))?( is| was)? too (long|large)|max_tokens must be at least 1, got -|input token count.{0,40}exceeds|max_tokens_per_request|string_above_max_length|cannot exceed \d+ tokens|max_new_tokens` must be <=/i;
const ACCOUNT =
  /(organi[sz]ation|account|workspace|project|subscription)\b.{0,40}\b(disabled|deactivated|suspended|archived|not active|be verified|good standing)|account_deactivated|Arrearage|(workspace|organization|project)[-_ ]id|header.{0,40}(required|missing)|missing.{0,40}header|location is not supported|unsupported_country|enable billing/i;
const BAD_KEY =
  /invalid_api_key|authentication_error|API_KEY_INVALID|(invalid|incorrect|valid) (x-)?api.key|api key (not valid|expired)/i;
const NO_MODEL =
  /model_not_found|model_decommissioned|DeploymentNotFound|model\b.{0,100}\b(not found|(does )?not exist)|(unknown|invalid|not a valid|no such) model|no models loaded|unexpected endpoint/i;
const CAP_TOO_HIGH = /max_?(completion_|output_?)?tokens.{0,80}(too large|range|at most|less than|maximum|exceed)/i;

type Rule = readonly [FaultKind, (complaint: Complaint, words: string) => boolean];

/** How each kind is recognised. The first rule that fits decides. `words` are the error's codes and message. */
const RULES: readonly Rule[] = [
  ["redirect", ({ status }) => status >= 300 && status < 400],
  // OpenRouter holds credit for the requests in flight, and says when it will be free.
  ["limited", ({ status, retryAfterMs }) => status === 402 && retryAfterMs !== undefined],
  ["quota", ({ status }, words) => status === 402 || SPENT.test(words)],
  // Gemini suggests a delay of seconds even when the quota is back only tomorrow.
  ["quota", ({ status, quotas }, words) => status === 429 && /PerDay|per_day/.test(`${quotas} ${words}`)],
  ["quota", ({ status, retryAfterMs }, words) => status === 429 && DAILY.test(words) && retryAfterMs === undefined],
  ["key", ({ status }) => status === 401],
  ["refused", (_, words) => FILTERED.test(words)],
  [
    "blocked",
    ({ status, isText }, words) =>
      (status === 403 || status === 406) && (isText || FIREWALL.test(words)) && !BAD_KEY.test(words),
  ],
  ["temporary", ({ codes, message }) => CACHE_FULL.test(message) && !TOO_LONG.test(codes)],
  ["long", ({ status }, words) => status === 413 || TOO_LONG.test(words)],
  ["limited", ({ status }) => status === 429],
  ["temporary", ({ status }) => status === 408 || status === 409 || (status >= 500 && status !== 501)],
  ["account", (_, words) => ACCOUNT.test(words)],
  ["key", ({ status }, words) => status === 403 || status === 407 || BAD_KEY.test(words)],
  ["model", ({ status }, words) => status === 404 || status === 405 || NO_MODEL.test(words)],
  ["cap", (_, words) => CAP_TOO_HIGH.test(words)],
  ["temporary", ({ status }) => status < 300],
];

/** The meaning of an error status, or of a 200 that holds an error. `retryAfterMs` is what its headers asked for. */
export function faultOf(status: number, body: unknown, retryAfterMs?: number): Fault {
  const complaint = complaintOf(status, body, retryAfterMs);
  const [kind = "invalid"] = RULES.find(([, fits]) => fits(complaint, `${complaint.codes} ${complaint.message}`)) ?? [];
  const code = complaint.codes.split(" ", 1)[0];
  const words = oneLine(complaint.message);
  const detail = `HTTP ${complaint.status}${code ? ` (${oneLine(code)})` : ""}${words && `: ${words}`}`;
  return new Fault(kind, detail, complaint);
}

/** The JSON object of a successful answer. Throws the fault of any other. */
export function successOf(status: number, body: unknown, retryAfterMs?: number): Record<string, unknown> {
  const outer: unknown = Array.isArray(body) ? body[0] : body;
  if (status >= 300 || (isRecord(outer) && (outer.error || outer.object === "error"))) {
    throw faultOf(status, body, retryAfterMs);
  }
  if (isRecord(body)) return body;
  if (!body) throw new Fault("empty", "the answer was empty");
  throw new Fault("temporary", `the answer is not a JSON object: ${oneLine(JSON.stringify(body))}`);
}

const UNREACHABLE = /^(ECONNREFUSED|ENOTFOUND|EAI_AGAIN|E(HOST|NET)UNREACH|EADDRNOTAVAIL|UND_ERR_CONNECT_TIMEOUT)$/;

/** The meaning of a system error's code, for a request that got no answer. */
export function connectionFault(code: string | undefined, message: string): Fault {
  if (code && UNREACHABLE.test(code)) return new Fault("unreachable", `can't connect (${code})`);
  if (/^Proxy (response \(4|Authentication)/.test(message)) return new Fault("unreachable", oneLine(message));
  if (code && /CERT|SIGNATURE|WRONG_VERSION|PACKET_LENGTH|^EPROTO$/.test(code)) {
    return new Fault("insecure", `no secure connection (${code})`);
  }
  return new Fault("temporary", `the connection broke (${oneLine(message) || code})`);
}
