import * as Prism from "prismjs/components/prism-core.js";
import "prismjs/components/prism-clike.js";
import "prismjs/components/prism-c.js";
import "prismjs/components/prism-cpp.js";
import { linesOf } from "../../../../core/lines.js";
import type { Subject } from "../../../../core/subject.js";

export type Language = Subject["language"];

/** Longer code is shown plain, as tokenising it would hold up the page. */
const LONGEST = 200_000;

export interface Span {
  readonly text: string;
  /** The token's type, or empty. */
  readonly kind: string;
}

function spansOf(stream: Prism.TokenStream, kind: string): Span[] {
  if (typeof stream === "string") return [{ text: stream, kind }];
  return Array.isArray(stream) ? stream.flatMap((token) => spansOf(token, kind)) : spansOf(stream.content, stream.type);
}

/** Each line's tokens. They are data, and never markup. Only C and C++ are coloured. */
export function highlight(code: string, language: Language): Span[][] {
  const text = linesOf(code).join("\n");
  const grammar = language === "c" || language === "cpp" ? Prism.languages[language] : undefined;
  const tokens = grammar && text.length <= LONGEST ? Prism.tokenize(text, grammar) : text;
  const lines: Span[][] = [[]];
  for (const { text, kind } of spansOf(tokens, "")) {
    for (const [index, part] of text.split("\n").entries()) {
      if (index > 0) lines.push([]);
      if (part) lines.at(-1)?.push({ text: part, kind });
    }
  }
  return lines;
}
