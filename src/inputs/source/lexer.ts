export type LexemeKind = "code" | "comment" | "directive";

/**
 * `start` and `end` are offsets in the text as written. `word` is a token as the compiler sees it, with its lines joined
 * and a digraph replaced. `words` are the tokens of a directive, after its `#`.
 */
export type Report = (kind: LexemeKind, start: number, end: number, word: string, words: readonly string[]) => void;

/** Text that compilers, or the modes of one, split into different tokens. */
export interface Ambiguity {
  readonly offset: number;
  readonly what: string;
  /** Every C++ compiler reads it alike. */
  readonly onlyInC: boolean;
}

export const SPLICE = /\\[ \t\f\v]*\r?\n/g;

const splice = new RegExp(SPLICE.source, "y");
const word = /[\w$\u00a1-\u2fff\u3001-\ufefe]+/y;
const number = /\d(?:[eEpP][+-]|'\w|[\w.]){0,4096}/y;
const operator = /::|->|&&|\|\||[=!]=|\.\.\.|<%|%>|<:(?!:[^:>])|:>|%:/y;
const digraphs = new Map(Object.entries({ "<%": "{", "%>": "}", "<:": "[", ":>": "]", "%:": "#" }));
const [SINGLE, LETTER] = [1, 2];
/** The characters of the commonest tokens, which need no pattern. */
const CLASSES = Uint8Array.from({ length: 128 }, (_, code) => {
  const character = String.fromCharCode(code);
  return "(){}[];,*+>".includes(character) ? SINGLE : /[\w$]/.test(character) ? LETTER : 0;
});
const rawString = /(?:u8|[uUL])?R"([^\s()\\]{0,16})\(/y;
const headerName = /<[^>\n]{0,4096}>|"[^"\n]{0,4096}"/y;
const trigraph = /\?\?[=/'<>()]/y;
/** What follows a digit separator on its line, if taking that for a quote would move a comment or a literal. */
const afterSeparator = /[^\n]{0,500}?(?:['"]|\/\*(?![^\n]{0,500}\*\/))/y;
const NONE: readonly string[] = [];

/** A text without its line splices, and the way back to the offsets as written. */
export class JoinedLines {
  readonly text: string;
  /** For each splice, its offset in `text` and the characters removed up to its end. */
  readonly #cuts: number[] = [];
  readonly #removed: number[] = [];
  #passed = 0;

  constructor(written: string) {
    const parts: string[] = [];
    let [from, removed] = [0, 0];
    for (let at = written.indexOf("\\"); at >= 0; at = written.indexOf("\\", at + 1)) {
      const end = matchEnd(splice, written, at);
      if (!end) continue;
      parts.push(written.slice(from, at));
      this.#cuts.push(at - removed);
      removed += end - at;
      this.#removed.push(removed);
      from = end;
    }
    this.text = from === 0 ? written : [...parts, written.slice(from)].join("");
  }

  /** Quick for an offset near the one before. */
  written(offset: number): number {
    const cuts = this.#cuts;
    while (this.#passed < cuts.length && (cuts[this.#passed] as number) <= offset) this.#passed++;
    while (this.#passed > 0 && (cuts[this.#passed - 1] as number) > offset) this.#passed--;
    return this.#passed === 0 ? offset : offset + (this.#removed[this.#passed - 1] as number);
  }
}

/**
 * Reports each token, comment and whole directive of C or C++ text, as gcc reads it by default. The comments within a
 * directive are reported before it. Any text is accepted: an unclosed quote ends with its line.
 */
export function lex(written: string, report: Report, doubt?: (ambiguity: Ambiguity) => void): void {
  const joined = new JoinedLines(written);
  const { text } = joined;
  const hasTrigraphs = text.includes("??");
  let directive = -1;
  let words: string[] = [];
  let atLineStart = true;
  for (let at = 0; at < text.length; ) {
    const code = text.charCodeAt(at);
    if (code === 10) {
      if (directive >= 0) report("directive", directive, joined.written(at), "", words);
      directive = -1;
      atLineStart = true;
    }
    if (code <= 32 || code === 92 || code === 0xa0 || code === 0x3000 || code === 0xfeff) {
      at++;
      continue;
    }
    const start = joined.written(at);
    const comment = code === 47 ? commentEnd(text, at) : 0;
    const header =
      directive >= 0 && (code === 60 || code === 34) && takesHeader(words) && matchEnd(headerName, text, at);
    let end = comment || header || tokenEnd(text, at, code);
    const raw =
      end < text.length && text.charCodeAt(end) === 34 && !comment ? rawStringEnd(written, joined, at, end) : 0;
    if (raw && raw !== quoteEnd(text, end, 34)) doubt?.({ offset: start, what: "a raw string", onlyInC: true });
    end = raw || end;
    const last = joined.written(end - 1) + 1;
    if (hasTrigraphs && !raw && isMovedByTrigraph(text, at, end))
      doubt?.({ offset: start, what: "a trigraph", onlyInC: false });
    if (comment) {
      if (
        last - start > end - at &&
        text[at + 1] === "/" &&
        /\\[ \t]+\r?\n[ \t]*[^\s/]/.test(written.slice(start, last))
      )
        doubt?.({ offset: start, what: "a backslash and a space at the end of a comment", onlyInC: false });
      report("comment", start, last, "", NONE);
      at = end;
      continue;
    }
    let token = text.slice(at, end);
    if (end - at === 2 && (code === 60 || code === 37 || code === 58)) token = digraphs.get(token) ?? token;
    if (code >= 48 && code <= 57 && token.includes("'") && matchEnd(afterSeparator, text, end))
      doubt?.({ offset: start, what: "a digit separator", onlyInC: true });
    if (header && /\/\*|\\"/.test(token)) doubt?.({ offset: start, what: "this header name", onlyInC: false });
    if (directive >= 0) words.push(token);
    else if (atLineStart && token === "#") [directive, words] = [start, []];
    else report("code", start, last, token, NONE);
    atLineStart = false;
    at = end;
  }
  if (directive >= 0) report("directive", directive, written.length, "", words);
}

function matchEnd(pattern: RegExp, text: string, at: number): number {
  pattern.lastIndex = at;
  return pattern.test(text) ? pattern.lastIndex : 0;
}

function takesHeader(words: readonly string[]): boolean {
  if (words.length === 1) return /^(?:include|import|embed)/.test(words[0] ?? "");
  return words.at(-1) === "(" && (words.at(-2) ?? "").startsWith("__has_include");
}

/** Whether a trigraph would be a bracket or a `#`, or would change where this comment or literal ends. */
function isMovedByTrigraph(text: string, at: number, end: number): boolean {
  if (text[at] === "?") return matchEnd(trigraph, text, at) > 0;
  if (text[at] === "/") return /\?\?\/[ \t]*(?:\r?\n|\r?$)/.test(text.slice(at, end));
  return /\?\?(?:\/(?:["'\\?]|\s*$)|'$)/.test(text.slice(at, end));
}

function commentEnd(text: string, at: number): number {
  if (text[at + 1] !== "*" && text[at + 1] !== "/") return 0;
  const isBlock = text[at + 1] === "*";
  const end = text.indexOf(isBlock ? "*/" : "\n", at + 2);
  return end < 0 ? text.length : end + (isBlock ? 2 : 0);
}

function tokenEnd(text: string, at: number, code: number): number {
  if (code === 34 || code === 39) return quoteEnd(text, at, code);
  if (code >= 48 && code <= 57) return matchEnd(number, text, at);
  if (code < 128 && CLASSES[code] === SINGLE) return at + 1;
  let end = at;
  while (end < text.length && text.charCodeAt(end) < 128 && CLASSES[text.charCodeAt(end)] === LETTER) end++;
  if (end === text.length || text.charCodeAt(end) < 128) return end > at ? end : matchEnd(operator, text, at) || at + 1;
  return matchEnd(word, text, at) || at + 1;
}

/** 0 unless a raw string starts at `at`. Lines are not joined within one, so its end is sought in the text as written. */
function rawStringEnd(written: string, joined: JoinedLines, at: number, quote: number): number {
  rawString.lastIndex = at;
  const raw = rawString.exec(joined.text);
  if (!raw) return 0;
  const closer = `)${raw[1]}"`;
  const close = written.indexOf(closer, joined.written(quote));
  if (close < 0) return joined.text.length;
  let end = quote;
  while (joined.written(end) < close) end++;
  return end + closer.length;
}

function quoteEnd(text: string, start: number, quote: number): number {
  for (let at = start + 1; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code === quote) return at + 1;
    if (code === 10) return at;
    if (code === 92 && text[at + 1] !== "\n") at++;
  }
  return text.length;
}
