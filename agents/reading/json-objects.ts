import { jsonrepair } from "jsonrepair";
import { isRecord } from "../../core/json.js";

/** A stretch of text that is written as a JSON object. */
export interface ObjectSpan {
  readonly start: number;
  readonly end: number;
  readonly closed: boolean;
  /** Absent when the object never closes or is beyond repair. */
  readonly value?: Record<string, unknown>;
  /** Its own members whose values are strings, repeated keys included: parsing keeps only the last of those. */
  readonly strings: readonly (readonly [key: string, value: string])[];
}

/** jsonrepair backtracks, so it only gets text of a bounded size. */
const LONGEST_REPAIR = 32_000;
/** How many times over the text may be scanned for objects that turn out never to close. */
const RESCANS = 8;

const OPENING =
  /\{\s{0,200}(?:\/\/[^\n]{0,200}\n\s{0,200})?(?:("(?:[^"\\\n]|\\.){0,200}"|['“][^"'“”\n]{1,80}['”])|[a-z_]\w{0,40}) {0,8}:(?!:)/gi;
const CLOSING_QUOTE: Readonly<Record<string, string>> = { '"': '"', "'": "'", "“": "”" };
/** Models leave the quotes of C code unescaped, so a quote ends a string only if JSON goes on after it. */
const JSON_GOES_ON =
  /\s*(?:$|[:}\]]|\/[/*]|"\w{1,40}"\s*:|,\s*(?:$|["'“{}[\]\d-]|\/[/*]|true\b|false\b|null\b|\.\.\.|\w{1,40} ?:))/y;
/** After an odd number of such quotes the next most likely closes a quotation, so it takes more to end the string. */
const MEMBER_ENDS = /\s*(?:,\s*"\w{1,40}"\s*:|\}[ \t\r]*(?:$|\n))/y;
const COMMENT = /\/\/[^\n]{0,300}(?=\n)|\/\*[^*]{0,300}\*\//y;

/** Whether a sticky pattern matches at an offset. */
export function matchesAt(pattern: RegExp, text: string, at: number): boolean {
  pattern.lastIndex = at;
  return pattern.test(text);
}

function endOfString(text: string, start: number, quote: string): number | undefined {
  let inInnerQuotes = false;
  for (let at = start + 1; at < text.length; at++) {
    if (text[at] === "\\") at++;
    else if (text[at] === quote) {
      if (matchesAt(inInnerQuotes ? MEMBER_ENDS : JSON_GOES_ON, text, at + 1)) return at;
      inInnerQuotes = quote === '"' && !inInnerQuotes;
    }
  }
  return undefined;
}

/** Keeps a backslash that JSON doesn't know, as in `'\0'`. */
function unescaped(content: string): string {
  return content.replace(/\\(?:["'\\/bfnrt]|u[\da-fA-F]{4})/g, (found) =>
    found === "\\'" ? "'" : (JSON.parse(`"${found}"`) as string),
  );
}

function parsed(json: string): Record<string, unknown> | undefined {
  for (const repair of json.length > LONGEST_REPAIR ? [false] : [false, true]) {
    try {
      const value: unknown = JSON.parse(repair ? jsonrepair(json) : json);
      return isRecord(value) ? value : undefined;
    } catch {
      // Text that only looks like JSON is common in a reply about code.
    }
  }
  return undefined;
}

/** Finds the object's end, and rewrites its strings as valid JSON so that repair never has to guess at them. */
function closedObjectAt(text: string, start: number): ObjectSpan | undefined {
  const parts: string[] = [];
  const strings: [string, string][] = [];
  let copied = start;
  let depth = 0;
  let previous = "";
  let key = "";
  for (let at = start; at < text.length; at++) {
    const character = text.charAt(at);
    if (character <= " ") continue;
    const quote = CLOSING_QUOTE[character];
    if (character === "/" && matchesAt(COMMENT, text, at)) {
      at = COMMENT.lastIndex - 1;
      continue;
    }
    if (quote && (character === '"' || "{[,:".includes(previous))) {
      const end = endOfString(text, at, quote);
      if (end === undefined) return undefined;
      const content = unescaped(text.slice(at + 1, end));
      if (depth === 1 && previous === ":") strings.push([key, content]);
      key = previous === ":" ? "" : content;
      parts.push(text.slice(copied, at), JSON.stringify(content));
      copied = end + 1;
      at = end;
    } else if (character === "{") depth++;
    else if (character === "}" && --depth === 0) {
      const value = parsed(parts.join("") + text.slice(copied, at + 1));
      return { start, end: at + 1, closed: true, strings, ...(value && { value }) };
    }
    previous = character;
  }
  return undefined;
}

/**
 * The outermost objects of a text, in order. One that has a quoted key and never closes takes the rest of the text,
 * since whatever follows may be the inside of one of its strings.
 */
export function objectSpansIn(text: string): ObjectSpan[] {
  const spans: ObjectSpan[] = [];
  const opening = new RegExp(OPENING);
  let rescans = 0;
  for (let match = opening.exec(text); match; match = opening.exec(text)) {
    const span = closedObjectAt(text, match.index);
    // With a bare key, it is as likely a C block that starts with a label.
    const surelyJson = match[1] !== undefined || /explanation|verdict|answer/i.test(match[0]);
    if (span) {
      if (span.value || surelyJson) spans.push(span);
      opening.lastIndex = span.end;
    } else if (surelyJson || ++rescans > RESCANS) {
      spans.push({ start: match.index, end: text.length, closed: false, strings: [] });
      break;
    }
  }
  return spans;
}

/** The text with each span overwritten by `filler`, a single character, so that offsets still hold. */
export function blanked(text: string, spans: readonly ObjectSpan[], filler: string): string {
  let result = "";
  for (const { start, end } of spans) result += text.slice(result.length, start) + filler.repeat(end - start);
  return result + text.slice(result.length);
}

/** The outermost JSON objects in a text: bare, in prose or in fences, and repaired if they are closed but broken. */
export function jsonObjectsIn(text: string): Record<string, unknown>[] {
  return objectSpansIn(text).flatMap(({ value }) => (value ? [value] : []));
}
