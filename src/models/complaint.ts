import { isRecord } from "../../core/json.js";

/** What a service said was wrong, from any of the shapes that services use. */
export interface Complaint {
  /** The status inside the body, if a 200 carried an error. */
  readonly status: number;
  readonly message: string;
  /** The error's code, type and status words, joined. */
  readonly codes: string;
  readonly parameter?: string;
  /** The names of the quotas that Google's services say were exceeded, joined. */
  readonly quotas?: string;
  /** The body was a web page or other text, so it probably came from something in front of the service. */
  readonly isText?: boolean;
  /** The wait that the headers or the body ask for. */
  readonly retryAfterMs?: number;
}

const LONGEST_MESSAGE = 400;

/** How much of a message is searched for its meaning. Some services echo the whole request after it. */
const LONGEST_READ = 4000;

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

const MILLISECONDS: Record<string, number> = { h: 3_600_000, m: 60_000, s: 1000, ms: 1 };

/** The wait in words such as `"retryDelay":"37s"`, "try again in 1m2.5s" or "retry after 6 seconds". */
function delayIn(text: string): number | undefined {
  const duration = /(?:retryDelay\W+|(?:retry|try again) (?:in|after) )((?:[\d.]+ ?(?:ms|[hms])){1,3})/i.exec(
    text,
  )?.[1];
  const parts = [...(duration?.toLowerCase() ?? "").matchAll(/([\d.]+) ?(ms|[hms])/g)];
  const total = parts.reduce((sum, [, count, unit = ""]) => sum + Number(count) * (MILLISECONDS[unit] ?? 0), 0);
  return total > 0 ? total : undefined;
}

/** `retryAfterMs` is the wait that the answer's headers ask for. */
export function complaintOf(status: number, body: unknown, retryAfterMs?: number): Complaint {
  const outer: unknown = Array.isArray(body) ? body[0] : body;
  const error = isRecord(outer) && outer.error ? outer.error : outer;
  if (!isRecord(error)) {
    const text = typeof error === "string" ? error : "";
    const message = /<title>([^<]{1,200})</i.exec(text)?.[1] ?? text.slice(0, LONGEST_READ);
    return { status, message, codes: "", isText: text !== "" && error === body, retryAfterMs };
  }
  // OpenRouter keeps the words of the service behind it in `metadata.raw`.
  const upstream = isRecord(error.metadata) ? error.metadata.raw : undefined;
  const strings = (...values: unknown[]): string[] => values.filter((value) => typeof value === "string");
  const inner = Number(strings(error.code)[0] ?? [error.code, error.status].find((code) => typeof code === "number"));
  const message = strings(error.message, describeDetail(error.detail), upstream).join(": ").slice(0, LONGEST_READ);
  const details = JSON.stringify(error.details ?? "");
  return {
    status: status < 300 && inner >= 400 && inner < 600 ? inner : status,
    message,
    codes: strings(error.code, error.type, error.status).join(" "),
    parameter: strings(error.param)[0],
    quotas: details.match(/"quotaId":"[^"]*"/g)?.join(" "),
    retryAfterMs: retryAfterMs ?? delayIn(`${details} ${message}`),
  };
}

/** The wait that `retry-after-ms` or `Retry-After` (seconds or a date) asks for. */
export function retryAfterOf(headers: Readonly<Record<string, unknown>>): number | undefined {
  const [milliseconds, after] = [headers["retry-after-ms"], headers["retry-after"]].map((value) =>
    String([value].flat()[0] ?? "").trim(),
  ) as [string, string];
  const number = /^\d+(\.\d+)?$/;
  if (number.test(milliseconds)) return Number(milliseconds);
  if (number.test(after)) return Number(after) * 1000;
  const date = /GMT$/.test(after) ? Date.parse(after) : Number.NaN;
  return Number.isNaN(date) ? undefined : Math.max(0, date - Date.now());
}
