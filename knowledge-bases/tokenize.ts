export type Tokenizer = (text: string) => string[];

const WORD = /[\p{L}\p{M}\p{N}_]+/gu;
const COMPOUND = /[A-Z_]/;
const PART = /[A-Z]+\d*(?![a-z])|[A-Z]?[^A-Z_]+/g;

/** Lower-case words. An identifier gives itself and then its parts: `skbLen` is `skblen`, `skb`, `len`. */
export function tokenizeCode(text: string): string[] {
  const tokens: string[] = [];
  for (const word of text.match(WORD) ?? []) {
    const whole = word.toLowerCase();
    tokens.push(whole);
    if (!COMPOUND.test(word)) continue;
    for (const part of word.match(PART) ?? []) {
      if (part.length < word.length) tokens.push(part.toLowerCase());
    }
  }
  return tokens;
}
