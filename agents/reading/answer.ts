import { normalizeCwe } from "../../core/cwe.js";
import { type Severity, severities } from "../../core/decision.js";
import { isRecord } from "../../core/json.js";
import type { Subject } from "../../core/subject.js";
import { type Reply, readReply } from "./reply.js";
import { readRisk } from "./risk.js";

/** What a model says of a function. Its citations are as the model gave them, not yet checked. */
export interface Answer {
  verdict: "vulnerable" | "benign";
  explanation: string;
  /** From 0 to 100. */
  risk?: number | undefined;
  /** Whether the change under review brought the flaw. */
  introduced?: boolean | undefined;
  severity?: Severity | undefined;
  fix?: string | undefined;
  cwe: string[];
  lines: number[];
  /** Ids of rules or precedents. */
  cites: string[];
}

/** A longer range is read as its two ends. */
const LONGEST_RANGE = 200;
const MOST_ITEMS = 1000;
const LONGEST_ITEM = 2000;
const LONGEST_ID = 200;

const YES_OR_NO = new Map(Object.entries({ yes: true, true: true, no: false, false: false }));

const RANGE =
  /^(?:(?:lines?|l)[ .:#]{0,2})?(\d{1,9})(?: ?(?:[-–—]|\.{2,3}|to|through) ?(?:line |l)?(\d{1,9}))?(?:$|[:|]| [(-])/i;

/** The strings and numbers of a field, be it one value, a list, or a list of objects that hold them under `keys`. */
function itemsOf(values: unknown[], keys: readonly string[]): string[] {
  return values
    .flat(2)
    .slice(0, MOST_ITEMS)
    .map((item) => (isRecord(item) ? unwrap(item, keys) : item))
    .filter((item) => typeof item === "string" || typeof item === "number")
    .map((item) => String(item).slice(0, LONGEST_ITEM).trim());
}

function unwrap(item: Record<string, unknown>, keys: readonly string[]): unknown {
  if (typeof item.start === "number" && typeof item.end === "number") return `${item.start}-${item.end}`;
  return keys.map((key) => item[key]).find((value) => value !== undefined);
}

function cwesIn(item: string): string[] {
  const parts = /^[\d,; ]+$/.test(item) ? item.split(/[,; ]/) : item.split(/(?=\bCWE)/i);
  return parts.flatMap((part) => normalizeCwe(part) ?? []);
}

function linesIn(item: string): number[] {
  // What follows "12:" or "12|" is code, whose numbers are not lines.
  const list = item.replace(/(?<=\d)(?:[:|]| \().*/s, "").replace(/[[\]]/g, "");
  return [...new Set(list.split(/[,;&]|\band\b/))].flatMap((part) => {
    const match = RANGE.exec(part.trim());
    if (!match) return [];
    const ends = [Number(match[1]), Number(match[2] ?? match[1])];
    const first = Math.min(...ends);
    const length = Math.max(...ends) - first + 1;
    return length > LONGEST_RANGE ? ends : Array.from({ length }, (_, index) => first + index);
  });
}

function idsIn(item: string): string[] {
  return item
    .split(/[,;\n]/)
    .map((part) => part.trim().replace(/^[[`"']|[\]`"']$/g, ""))
    .filter((id) => id.length <= LONGEST_ID && !/^(?:|none|n\/a|null|\.\.\.)$/i.test(id));
}

function distinct<T>(items: readonly string[], read: (item: string) => T[]): T[] {
  const found = new Set<T>();
  for (const item of new Set(items)) {
    if (found.size >= MOST_ITEMS) break;
    for (const value of read(item)) found.add(value);
  }
  return [...found].slice(0, MOST_ITEMS);
}

/** A severity counts only as one of the four words, so that "low to high" passes no gate. */
function ratingIn([stated, suggested]: readonly unknown[]): Pick<Answer, "severity" | "fix"> {
  const severity = severities.find((level) => typeof stated === "string" && stated.trim().toLowerCase() === level);
  const fix = typeof suggested === "string" ? suggested.trim() : "";
  return { ...(severity && { severity }), ...(!/^(?:|none|n\/a|null)$/i.test(fix) && { fix }) };
}

/**
 * Reads a model's verdict on a function, or gives `undefined` if the reply has no clear one of its own.
 * An odd `risk`, `cwe`, `lines` or `cites` is read as far as it can be, and never costs the verdict.
 */
export function readAnswer(reply: Reply, subject?: Subject): Answer | undefined {
  const reading = readReply(reply, "verdict", subject);
  if (!reading) return undefined;
  const field = (...names: string[]): unknown[] => names.map((name) => reading.fields.get(name));
  const lines = itemsOf(field("lines", "line", "linenumbers"), ["line", "number"]);
  const verdict = reading.yes ? "vulnerable" : "benign";
  const risk = readRisk(reading.risks, verdict);
  const introduced = YES_OR_NO.get(String(reading.fields.get("introduced")).trim().toLowerCase());
  return {
    verdict,
    explanation: reading.explanation,
    ...(risk !== undefined && { risk }),
    ...(introduced !== undefined && { introduced }),
    ...(reading.yes && ratingIn(field("severity", "fix"))),
    cwe: distinct(itemsOf(field("cwe", "cwes", "cweid", "cweids"), ["id", "cwe"]), cwesIn),
    lines: distinct(lines, linesIn).filter((line) => line > 0),
    cites: distinct(itemsOf(field("cites", "cite", "citations"), ["id"]), idsIn),
  };
}
