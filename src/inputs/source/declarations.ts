import { isName, outerTokens } from "./signature.js";
import { isIdentifier, isMacroCase, operatorWords, type Tokens, wordSet } from "./tokens.js";

/** A declaration outside functions, or a directive anywhere. Lines count from 1 and include both ends. */
export interface Declaration {
  /** An `expansion` is a macro that stands by itself. A `condition` is one `#if`, `#elif`, `#else` or `#endif`. */
  readonly kind: "macro" | "type" | "global" | "prototype" | "expansion" | "condition" | "directive";
  /**
   * The unqualified names that it defines: for a type, its tag, aliases and enumerators. For a condition, an expansion
   * or `#undef`, the names that it uses.
   */
  readonly names: string[];
  /** Offsets in the file's text. A class includes the methods that are defined in it. */
  readonly start: number;
  readonly end: number;
  readonly startLine: number;
  readonly endLine: number;
  /** Of a condition: the line of its `#endif`. */
  readonly guardedEndLine?: number;
}

export type Declared = Pick<Declaration, "kind" | "names">;

export const tagWords = wordSet("struct union enum class");
const fillers = wordSet("static extern inline typedef using final register restrict __restrict template typename");

/** What a directive declares. `words` follow its `#`. */
export function declaredByDirective(words: readonly string[]): Declared {
  const [name = ""] = words;
  if (name === "define") return { kind: "macro", names: words.slice(1, 2) };
  if (!/^(?:(?:el)?if(?:n?def)?|else|endif)$/.test(name))
    return { kind: "directive", names: name === "undef" ? words.slice(1, 2) : [] };
  return { kind: "condition", names: words.slice(1).filter((word) => isIdentifier(word) && word !== "defined") };
}

/** What the tokens from `from` up to `to` declare. */
export function declaredBy(tokens: Tokens, from: number, to: number): Declared {
  const isDeclarable = (word: string): boolean => isName(word) && !fillers.has(word) && !tagWords.has(word);
  const afterFirst = tokens.word(from + 1) === "(" ? tokens.next(from + 1) : from + 1;
  if (isDeclarable(tokens.word(from)) && (afterFirst >= to || tokens.word(afterFirst) === ";"))
    return { kind: "expansion", names: [...new Set(tokens.slice(from, to).filter(isDeclarable))] };
  const names: string[] = [];
  let kind: Declared["kind"] = "global";
  let tag: string | undefined;
  /** The names of the current declarator so far. Macros may stand on either side of the real one. */
  let seen: string[] = [];
  let isNamed = false;
  const name = (word = seen.findLast((one, at) => at > 0 && !isMacroCase(one)) ?? seen.at(-1)): void => {
    if (!isNamed && word) names.push(word);
    isNamed = true;
  };
  for (const at of outerTokens(tokens, from, to)) {
    const word = tokens.word(at);
    if (word === ",") {
      name();
      [seen, isNamed] = [[], false];
    } else if (word === "typedef" || word === "using") kind = "type";
    else if (tagWords.has(word)) tag ??= word;
    else if (word === "{" && tag) {
      name();
      if (tag === "enum") names.push(...enumerators(tokens, at));
      [kind, tag, seen, isNamed] = ["type", undefined, [], false];
    } else if (word === "(" && !isNamed && !operatorWords.has(tokens.word(at - 1))) {
      const isNested = /^[([]$/.test(tokens.word(tokens.next(at)));
      if (isNested) name(tokens.slice(at, tokens.next(at)).findLast(isDeclarable));
      else if (!isMacroCase(tokens.word(at - 1))) {
        name(seen.at(-1));
        if (kind === "global" && !/^["\d]/.test(tokens.word(at + 1))) kind = "prototype";
      }
    } else if (word === "=" || word === "[" || word === "{" || word === ":") {
      if (seen.length > 0) name();
      if (word === "=") tag = undefined;
    } else if (isDeclarable(word)) seen.push(word);
  }
  const isForward = tag !== undefined && seen.length === 1 && kind === "global";
  name();
  return { kind: isForward ? "prototype" : kind, names };
}

function enumerators(tokens: Tokens, open: number): string[] {
  const names: string[] = [];
  for (let at = open + 1; at < tokens.partner(open); at = tokens.next(at))
    if ((at === open + 1 || tokens.word(at - 1) === ",") && isName(tokens.word(at))) names.push(tokens.word(at));
  return names;
}
