export type LexemeKind = "code" | "comment" | "directive";

const splice = String.raw`(?:\\\r?\n)`;
const word = /[\w$\u00a1-\u2fff\u3001-\ufefe]+/y;
const number = /\d(?:[eEpP][+-]|'\w|[\w.]){0,4096}/y;
const operator = /::|->|&&|\|\||[=!]=|\.\.\./y;
/** The commonest tokens, which need no pattern. */
const SINGLES = new Set(Array.from("(){}[];,*+<>", (sign) => sign.charCodeAt(0)));
const lineComment = new RegExp(`/${splice}{0,64}/`, "y");
const blockComment = new RegExp(`/${splice}{0,64}\\*`, "y");
const blockCommentEnd = new RegExp(`\\*${splice}{0,64}/`, "g");
const rawString = /(?:u8|[uUL])?R"([^\s()\\]{0,16})\(/y;
const headerName = /#[ \t]*(?:include|import)\w*[ \t]*<[^>\n]{0,4096}>/y;

/**
 * Reports each token, comment and whole directive of C or C++ text. The tokens within a directive are not reported;
 * its comments are, before it. Any text is accepted: an unclosed quote ends with its line.
 */
export function lex(text: string, report: (kind: LexemeKind, start: number, end: number) => void): void {
  let directive = -1;
  let atLineStart = true;
  for (let at = 0; at < text.length; ) {
    const code = text.charCodeAt(at);
    if (code === 10) {
      if (directive >= 0 && !isSpliced(text, at)) {
        report("directive", directive, at);
        directive = -1;
      }
      atLineStart = true;
    }
    if (code <= 32 || code === 92 || code === 0xa0 || code === 0x3000 || code === 0xfeff) {
      at++;
      continue;
    }
    let end = code === 47 ? commentEnd(text, at) : 0;
    if (end) report("comment", at, end);
    else if (code === 35 && atLineStart && directive < 0) {
      directive = at;
      end = matchEnd(headerName, text, at) || at + 1;
    } else {
      end = tokenEnd(text, at, code);
      atLineStart = false;
      if (directive < 0) report("code", at, end);
    }
    at = end;
  }
  if (directive >= 0) report("directive", directive, text.length);
}

function matchEnd(pattern: RegExp, text: string, at: number): number {
  pattern.lastIndex = at;
  return pattern.test(text) ? pattern.lastIndex : 0;
}

function isSpliced(text: string, newline: number): boolean {
  return text[newline - (text[newline - 1] === "\r" ? 2 : 1)] === "\\";
}

function commentEnd(text: string, at: number): number {
  const opened = matchEnd(blockComment, text, at);
  if (opened) return matchEnd(blockCommentEnd, text, opened) || text.length;
  if (!matchEnd(lineComment, text, at)) return 0;
  let end = text.indexOf("\n", at);
  while (end >= 0 && isSpliced(text, end)) end = text.indexOf("\n", end + 1);
  return end < 0 ? text.length : end;
}

function tokenEnd(text: string, at: number, code: number): number {
  if (code === 34 || code === 39) return quoteEnd(text, at, code);
  if (code >= 48 && code <= 57) return matchEnd(number, text, at);
  if (SINGLES.has(code)) return at + 1;
  const end = matchEnd(word, text, at);
  if (!end) return matchEnd(operator, text, at) || at + 1;
  if (text[end] !== '"') return end;
  rawString.lastIndex = at;
  const raw = rawString.exec(text);
  if (!raw) return end;
  const closer = `)${raw[1]}"`;
  const close = text.indexOf(closer, rawString.lastIndex);
  return close < 0 ? text.length : close + closer.length;
}

function quoteEnd(text: string, start: number, quote: number): number {
  for (let at = start + 1; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code === quote) return at + 1;
    if (code === 10 && !isSpliced(text, at)) return at;
    if (code === 92) at++;
  }
  return text.length;
}
