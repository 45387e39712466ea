export type Tokenizer = (text: string) => string[];

const WORD = /[\p{L}\p{M}\p{N}_]+/gu;
const ASCII_WORD = /\w+/g;
const NOT_ASCII = /[\u0080-\uffff]/;
const COMPOUND = /[A-Z_]/;
const PART = /[A-Z]+\d*(?![a-z])|[A-Z]?[^A-Z_]+/g;

/** The words of a text, as they are written. */
export function wordsIn(text: string): string[] {
  return text.match(NOT_ASCII.test(text) ? WORD : ASCII_WORD) ?? [];
}

/** A word in lower case and then, for an identifier, its parts: `skbLen` is `skblen`, `skb`, `len`. */
export function tokensOfWord(word: string): string[] {
  const tokens = [word.toLowerCase()];
  if (!COMPOUND.test(word)) return tokens;
  for (const part of word.match(PART) ?? []) {
    if (part.length < word.length) tokens.push(part.toLowerCase());
  }
  return tokens;
}

export function tokenizeCode(text: string): string[] {
  const tokens: string[] = [];
  for (const word of wordsIn(text)) for (const token of tokensOfWord(word)) tokens.push(token);
  return tokens;
}
