import { append } from "../../../core/append.js";
import { type LineDiff, lineDiff } from "../../../core/line-diff.js";
import type { SourceFile } from "../repository/files.js";
import type { UnreadRegion } from "../source/functions.js";
import { countUpTo } from "../source/lines.js";
import { meaningOf } from "./meaning.js";
import { type Part, partsOf } from "./parts.js";
import { pairSimilar } from "./similar.js";

/** A part that was added, removed or edited. */
export interface Edit {
  readonly before?: Part | undefined;
  readonly now?: Part | undefined;
  /** Its own tokens are as they were: only the conditions around it differ. */
  readonly isSame?: boolean;
}

/** How two versions of a file differ, comments and layout aside. */
export interface Comparison {
  readonly edits: Edit[];
  /** Parts that only changed places. */
  readonly moved: Edit[];
  /** Code that can't be parsed, and is new or edited. */
  readonly unread: UnreadRegion[];
  /** The changed lines that belong to no part, and the removed lines of code that couldn't be parsed. */
  readonly rest: Pick<LineDiff, "added" | "removed">;
}

/** Pairs the items that have one key, in order, and takes them out of both sets. */
export function takePairs<T>(before: Set<T>, now: Set<T>, keyOf: (item: T) => string): { before: T; now: T }[] {
  if (before.size === 0 || now.size === 0) return [];
  const waiting = new Map<string, T[]>();
  for (const one of [...before].reverse()) {
    const key = keyOf(one);
    append(waiting, key, one);
  }
  return [...now].flatMap((one) => {
    const other = waiting.get(keyOf(one))?.pop();
    return other !== undefined && before.delete(other) && now.delete(one) ? [{ before: other, now: one }] : [];
  });
}

export function conditionsOf({ branches }: Part): string {
  return branches.map(({ meaning }) => meaning).join("\n");
}

/** The fewest pairs without which the others keep their order. */
function outOfOrder<Pair extends { before: Part; now: Part }>(pairs: Pair[]): Pair[] {
  type Chain = { pair: Pair; previous: Chain | undefined };
  const chains: Chain[] = [];
  for (const pair of pairs.sort((a, b) => a.now.start - b.now.start)) {
    const length = countUpTo(chains, pair.before.start, (chain) => chain.pair.before.start);
    chains[length] = { pair, previous: chains[length - 1] };
  }
  const moved = new Set(pairs);
  for (let chain = chains.at(-1); chain; chain = chain.previous) moved.delete(chain.pair);
  return [...moved];
}

function unreadOf(file: SourceFile | undefined): Set<UnreadRegion & { text: string }> {
  const lines = file?.unread.length ? file.text.split("\n") : [];
  return new Set(file?.unread.map((one) => ({ ...one, text: lines.slice(one.startLine - 1, one.endLine).join("\n") })));
}

/**
 * Whole parts are compared, not hunks: a line diff can't tell whether a deletion between two functions belonged to one
 * of them.
 */
export function compareFiles(earlier: SourceFile | undefined, later: SourceFile | undefined): Comparison {
  const none = { parts: [], rest: "" };
  const [old, current] = [earlier ? partsOf(earlier) : none, later ? partsOf(later) : none];
  const [before, now] = [new Set<Part>(old.parts), new Set<Part>(current.parts)];
  // A file repeats its conditionals, which are told apart by what follows them.
  const followers = new Map(
    [old.parts, current.parts].flatMap((parts) => parts.map((one, at) => [one, parts[at + 1]?.name] as const)),
  );
  const place = (one: Part): string => `${conditionsOf(one)} ${one.kind === "condition" ? followers.get(one) : ""}`;
  const name = (one: Part): string => `${one.kind} ${one.function ? one.name : (one.names[0] ?? "")}`;
  const meaning = (one: Part): string => `${name(one)}\n${meaningOf(one.text)}`;
  const take = (keyOf: (part: Part) => string): { before: Part; now: Part }[] => takePairs(before, now, keyOf);
  const unchanged = [
    ...take((one) => `${place(one)}\n${name(one)}\n${one.text}`),
    ...take((one) => `${place(one)}\n${meaning(one)}`),
    ...take((one) => `${conditionsOf(one)}\n${meaning(one)}`),
  ];
  const edits: Edit[] = [
    ...take(meaning).map((pair) => ({ ...pair, isSame: true })),
    ...take((one) => `${place(one)}\n${name(one)}\n${one.kind === "condition" || one.name}`),
    ...take((one) => `${one.kind} ${/^(?:directive|expansion)$/.test(one.kind) ? one.name.split("(")[0] : one.name}`),
  ];
  const functionsIn = (parts: Set<Part>): Part[] => [...parts].filter((one) => one.function);
  for (const [one, other] of pairSimilar(functionsIn(now), functionsIn(before)))
    if (now.delete(one) && before.delete(other)) edits.push({ before: other, now: one });
  const [wasUnread, unread] = [unreadOf(earlier), unreadOf(later)];
  takePairs(wasUnread, unread, ({ text }) => text);
  const { added, removed } =
    meaningOf(old.rest) === meaningOf(current.rest)
      ? { added: [], removed: [] }
      : lineDiff({ text: old.rest, startLine: 1 }, { text: current.rest, startLine: 1 });
  const gone = [...wasUnread].flatMap((one) => lineDiff(one, undefined).removed);
  return {
    edits: [...edits, ...Array.from(now, (one) => ({ now: one })), ...Array.from(before, (one) => ({ before: one }))],
    moved: outOfOrder(unchanged),
    unread: [...unread],
    rest: { added, removed: [...removed, ...gone] },
  };
}
