import { type Behaviour, behavioursOf, withoutComments } from "./behaviour.js";
import { Bm25Index } from "./bm25.js";
import type { Rule } from "./entries.js";
import { bestPositions, type Ranker } from "./ranking.js";

// These three were chosen on the tuning sets of bench/rules.mjs. Keep its held-out set out of any new choice.
const PREVALENCE_WEIGHT = 0.7;
const TEXT_WEIGHT = 2;
/** The length of code at which prevalence counts half: a few lines show their one concern, a long function has many. */
const HALF_PREVALENCE_LENGTH = 500;

/** Added to the code's length, so that one sighting in a tiny fragment isn't boundless evidence. */
const PADDING = 200;
/** What the best text match earns in place of signals: about as much as one unusual call in a short function. */
const STAND_IN_WEIGHT = 2.5;
const PREVALENCE = { rare: 0, low: 1, medium: 2, high: 4 };

/** Nearly every function does these, every few lines. */
const EVERYDAY = new Set<Behaviour>([
  "dereference",
  "index",
  "add",
  "null-pointer",
  "loop",
  "unsigned",
  "take-address",
  "uninitialised",
  "mask",
]);
/** Many functions do these. Any other behaviour is unusual. */
const COMMON = new Set<Behaviour>([
  "allocate",
  "free",
  "count-references",
  "unlink",
  "defer",
  "look-up",
  "copy",
  "measure-string",
  "format",
  "read-input",
  "lock",
  "assert",
  "jump-to-cleanup",
  "switch",
  "sizeof",
  "float",
  "step-pointer",
  "multiply",
  "divide",
  "shift",
  "cast",
  "cast-pointer",
  "local-array",
]);

/** Roughly how many characters of ordinary code lie between two sightings of a behaviour. */
function spacing(behaviour: Behaviour): number {
  return EVERYDAY.has(behaviour) ? 200 : COMMON.has(behaviour) ? 1000 : 5000;
}

/** Grows with how much more often the code shows the signals than ordinary code of its length would. */
function evidence(signals: readonly Behaviour[], counts: ReadonlyMap<Behaviour, number>, length: number): number {
  let excess = 0;
  for (const signal of signals) excess += ((counts.get(signal) ?? 0) * spacing(signal)) / length;
  return Math.log1p(excess);
}

/** Ranks rules by what the code does, by how often each is broken, and by the words that they share with the code. */
export function ruleRanker(rules: readonly Rule[]): Ranker {
  const index = new Bm25Index(
    rules.map(({ title, description, looksLike = "" }) => `${title}\n${description}\n${looksLike}`),
  );
  return async (query, top, allowed) => {
    const code = withoutComments(query);
    const counts = behavioursOf(code);
    const length = code.length + PADDING;
    const prevalenceWeight = (PREVALENCE_WEIGHT * length) / (length + HALF_PREVALENCE_LENGTH);
    const textScores = index.scores(code);
    const bestText = textScores.reduce((best, score) => Math.max(best, score), 0) || 1;
    const scores = textScores.map((score, position) => {
      const { signals, prevalence = "low" } = rules[position] as Rule;
      const match = score / bestText;
      // Cubed, so that among many rules without signals only those close to the best match gain.
      const shown = signals ? evidence(signals, counts, length) : STAND_IN_WEIGHT * match ** 3;
      return shown + prevalenceWeight * PREVALENCE[prevalence] + TEXT_WEIGHT * match;
    });
    // A rule with nothing but a default prevalence has no rank to bring to a fusion.
    const ranked = (position: number): boolean =>
      textScores[position] !== 0 || rules[position]?.signals !== undefined || rules[position]?.prevalence !== undefined;
    return bestPositions(scores, top, (position) => ranked(position) && allowed(position));
  };
}
