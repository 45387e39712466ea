import { lazy } from "./lazy.js";
import type { Tokenizer } from "./tokenize.js";

const STOP_WORDS: ReadonlySet<string> = new Set(
  `a about after all also am an and any are as at be because been before being both but by can could did do does during
  each for from had has have he her his how i if in into is it its may might more most must no nor not of on once only
  or other our out over she should so some such than that the their them then there these they this those through to
  under until up was we were what when where whether which while who will with would you your`.split(/\s+/),
);

const MOST_KNOWN = 50_000;

/** Words in lower case. An identifier stays whole. */
export function lowerCaseWords(text: string): string[] {
  return text.toLowerCase().match(/[\p{L}\p{M}\p{N}_]+/gu) ?? [];
}

/** Lower-case lemmas less stop words. The lexicon is large, so it is loaded by the first search that needs it. */
export const loadLemmas: () => Promise<Tokenizer> = lazy(async () => {
  const { verb, noun, adjective } = (await import("wink-lemmatizer")).default;
  // No part of speech is known, so the first reading that changes the word is taken.
  const reduced = (word: string): string =>
    [verb, noun, adjective].reduce((lemma, reduce) => (lemma === word ? reduce(word) : lemma), word);
  // A base repeats a few words very often, and calls wait while it is indexed.
  const known = new Map<string, string>();
  const lemmaOf = (word: string): string => {
    let lemma = known.get(word);
    if (lemma === undefined) {
      if (known.size === MOST_KNOWN) known.clear();
      lemma = reduced(word);
      known.set(word, lemma);
    }
    return lemma;
  };
  return (text) => lowerCaseWords(text).flatMap((word) => (STOP_WORDS.has(word) ? [] : lemmaOf(word)));
});
