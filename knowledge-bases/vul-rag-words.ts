import { lazy } from "./lazy.js";
import type { Tokenizer } from "./tokenize.js";

const STOP_WORDS: ReadonlySet<string> = new Set(
  `a about after all also am an and any are as at be because been before being both but by can could did do does during
  each for from had has have he her his how i if in into is it its may might more most must no nor not of on once only
  or other our out over she should so some such than that the their them then there these they this those through to
  under until up was we were what when where whether which while who will with would you your`.split(/\s+/),
);

/** Words in lower case. An identifier stays whole. */
export function lowerCaseWords(text: string): string[] {
  return text.toLowerCase().match(/[\p{L}\p{M}\p{N}_]+/gu) ?? [];
}

/** Lower-case lemmas less stop words. The lexicon is large, so it is loaded by the first search that needs it. */
export const loadLemmas: () => Promise<Tokenizer> = lazy(async () => {
  const { verb, noun, adjective } = (await import("wink-lemmatizer")).default;
  // No part of speech is known, so the first reading that changes the word is taken.
  const lemmaOf = (word: string): string =>
    [verb, noun, adjective].reduce((lemma, reduce) => (lemma === word ? reduce(word) : lemma), word);
  return (text) => lowerCaseWords(text).flatMap((word) => (STOP_WORDS.has(word) ? [] : lemmaOf(word)));
});
