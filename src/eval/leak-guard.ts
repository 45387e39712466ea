import { append } from "../../core/append.js";
import { digest, isRecord } from "../../core/json.js";
import { isCFamily } from "../../core/language.js";
import { attempt, type ListedBase } from "../../core/seam.js";
import { comparableCode } from "../inputs/source/any-comments.js";
import { indexNearCopies } from "../inputs/source/near-copies.js";
import type { Exclusions } from "../run/kind.js";
import type { Item, StepEvent } from "../run/log/format.js";
import { isFromOtherRelease } from "../run/log/history.js";
import type { LoggedReview, Run } from "../run/log/run.js";
import { type About, aboutOf, type EvalSettings } from "./about.js";

const CVE = /CVE[\s_\u2010-\u2015-]?(\d{4})[\s_\u2010-\u2015-](\d{4,})/gi;
/** A hash by itself, or in an address: `/commit/HASH`, `?id=HASH`, `;h=HASH`, `HASH.patch`, `repo@HASH`. */
const COMMIT = /(?<=^|[\s,/=@:])[0-9a-f]{7,64}(?=$|[\s,;&#?^]|\/$|\.patch|\.diff)/g;
/** Git abbreviates a hash to no fewer digits. */
const SHORTEST_HASH = 7;
/** Logged in place of the excluded ids when a base can neither list its entries nor preview a search, so that the log tells it from "none". */
const UNLISTED = "(the base can't list its entries)";

/** What the guard knows of a function under test. */
export interface FunctionUnderTest extends Pick<About, "fingerprints"> {
  readonly truth: Pick<About["truth"], "cve" | "commit">;
  /** The code of its halves, to find their near copies. */
  readonly codes?: readonly string[];
  /** Decides what is a comment, in its code and in the entries'. `c` unless set. */
  readonly language?: string;
}

interface Entry {
  readonly id: string;
}

function underTest(item: Item): FunctionUnderTest {
  const about = aboutOf(item);
  const language = isCFamily(item.subject.language) ? "c" : item.subject.language;
  return { ...about, language, codes: textsIn([item.subject.code, about.otherHalf]) };
}

function entriesIn(value: unknown): Entry[] {
  return [value].flat().filter((entry): entry is Entry => isRecord(entry) && typeof entry.id === "string");
}

/** The digest of code without its white space and comments. */
export function fingerprintOf(code: string, language = "c"): string {
  return digest(comparableCode(code, language).replace(/\\\r?\n|\s+/g, ""));
}

function textsIn(value: unknown): string[] {
  return [value].flat().filter((text) => typeof text === "string");
}

function cvesIn(value: unknown): string[] {
  return textsIn(value).flatMap((text) => Array.from(text.matchAll(CVE), ([, year, number]) => `${year}-${number}`));
}

function commitsIn(value: unknown): string[] {
  return textsIn(value).flatMap((text) => text.trim().toLowerCase().match(COMMIT) ?? []);
}

/**
 * The keys under which a function is indexed. A commit's key is its shortest abbreviation, with the full `hash`
 * beside it.
 */
function leakKeysOf({
  truth,
  fingerprints,
}: Pick<FunctionUnderTest, "fingerprints"> & { truth: Record<string, unknown> }): LeakKey[] {
  return [
    ...cvesIn(truth.cve).map((cve) => ({ key: `cve ${cve}`, hash: "" })),
    ...commitsIn(truth.commit).map((hash) => ({ key: `commit ${hash.slice(0, SHORTEST_HASH)}`, hash })),
    ...fingerprints.map((fingerprint) => ({ key: `code ${fingerprint}`, hash: "" })),
  ];
}

interface LeakKey {
  readonly key: string;
  readonly hash: string;
}

/**
 * Indexes entries by whichever fields of a pair or a rule they have. The function that it gives lists the ids that
 * share a CVE or a fixing commit with a function under test, or hold a copy or a near copy of either half's code.
 */
export function indexLeaks(entries: readonly Entry[], language = "c"): (tested: FunctionUnderTest) => string[] {
  const index = new Map<string, { id: string; hash: string }[]>();
  const halves: { id: string; code: string }[] = [];
  for (const entry of entries) {
    const { id, cve, title, description, source, commit, vulnerable, fixed } = entry as Entry & Record<string, unknown>;
    const codes = textsIn([vulnerable, fixed]);
    halves.push(...codes.map((code) => ({ id, code })));
    const truth = { cve: [cve, id, title, description, source].flat(), commit };
    for (const { key, hash } of leakKeysOf({
      truth,
      fingerprints: codes.map((code) => fingerprintOf(code, language)),
    })) {
      append(index, key, { id, hash });
    }
  }
  const nearCopiesOf = indexNearCopies(
    halves.map(({ code }) => code),
    language,
  );
  return (tested) => {
    const near = (tested.codes ?? []).flatMap(nearCopiesOf).map((position) => halves[position] as Entry);
    const found = leakKeysOf(tested).flatMap(({ key, hash }) =>
      (index.get(key) ?? []).filter((other) => other.hash.startsWith(hash) || hash.startsWith(other.hash)),
    );
    return [...new Set([...found, ...near].map(({ id }) => id))].sort();
  };
}

type LeakIndex = ReturnType<typeof indexLeaks>;

const indexes = new WeakMap<ListedBase, Map<string | undefined, Promise<LeakIndex>>>();

/** Searches again without the leaks that a search brings up, until it brings up no new one. */
async function previewedLeaks(tested: FunctionUnderTest, base: ListedBase): Promise<string[]> {
  const leaks = new Set<string>();
  for (let before = -1; leaks.size > before; ) {
    before = leaks.size;
    for (const id of indexLeaks(entriesIn(await base.preview?.(leaks)), tested.language)(tested)) leaks.add(id);
  }
  return [...leaks].sort();
}

/** The ids in a base that would give a function's answer away, or `undefined` if they can't be found out. */
export async function leaksOf(tested: FunctionUnderTest, base: ListedBase): Promise<string[] | undefined> {
  if (!base.entries) return base.preview && (await attempt(() => previewedLeaks(tested, base))).value;
  const { language } = tested;
  const byLanguage = indexes.get(base) ?? new Map<string | undefined, Promise<LeakIndex>>();
  const index = byLanguage.get(language) ?? base.entries().then((entries) => indexLeaks(entries, language));
  indexes.set(base, byLanguage.set(language, index));
  try {
    return (await index)(tested);
  } catch (error) {
    indexes.delete(base);
    throw error;
  }
}

export const leakExclusions: Exclusions = async (item, base) => (await leaksOf(underTest(item), base)) ?? [UNLISTED];

/** What the leak guard did in a run. */
export interface LeakReport {
  readonly on: boolean;
  /** Functions from whose searches something was excluded. */
  readonly functionsAffected: number;
  /** Distinct entries that were excluded for at least one function. */
  readonly entriesExcluded: number;
  /** Bases that were searched unguarded, because the guard could not see their entries. */
  readonly unguarded: readonly string[];
  /** Functions for which a search did bring up what the guard would have excluded. */
  readonly functionsLeaked: number;
}

/** Makes the report from the reviews that it is shown, so that it can share a pass over the log. */
export function watchLeaks({ manifest }: Run): { see(review: LoggedReview): void; report(): LeakReport } {
  const on = (manifest.settings as Partial<EvalSettings>).leakGuard === true;
  const [affected, entries, unguarded, leaked] = [new Set(), new Set(), new Set<string>(), new Set()];
  /** Even with the guard on: a base of the user's own may ignore exclusions, and a stored run's guard may have missed some. */
  const hasLeaked = (step: StepEvent, excluded: readonly string[], item: Item): boolean => {
    const wasToday = !isFromOtherRelease(step) && (step.origin === "live" || !manifest.forkOf);
    // Today's guard has compared every entry of a base with a digest of its entries, and logged each leak's id.
    if (on && wasToday && typeof step.source.entries === "string" && !excluded.includes(UNLISTED))
      return excluded.length > 0 && entriesIn(step.value).some(({ id }) => excluded.includes(id));
    const tested = underTest(item);
    return indexLeaks(entriesIn(step.value), tested.language)(tested).length > 0;
  };
  const see = (review: LoggedReview): void => {
    for (const step of review.steps) {
      if (step.kind !== "retrieval") continue;
      const excluded = textsIn(step.source.excluded);
      if (excluded.includes(UNLISTED)) unguarded.add(String(step.request.base));
      else if (excluded.length > 0) {
        affected.add(review.subject.id);
        for (const id of excluded) entries.add(JSON.stringify([step.request.base, id]));
      }
      if (hasLeaked(step, excluded, review)) leaked.add(review.subject.id);
    }
  };
  const report = (): LeakReport => ({
    on,
    functionsAffected: affected.size,
    entriesExcluded: entries.size,
    unguarded: [...unguarded].sort(),
    functionsLeaked: leaked.size,
  });
  return { see, report };
}
