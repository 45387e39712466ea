import { count, oneLine, table } from "../io/terminal/text.js";
import { number } from "../io/wording.js";
import type { FetchResult } from "./fetch.js";
import type { ImportResult } from "./import.js";
import type { ListedKnowledge } from "./list.js";

const NOUNS = { rules: "rule", pairs: "pair", weaknesses: "weakness" } as const;

export function importText({ name, kind, size, read, added, updated, leftOut }: ImportResult): string {
  const updates = updated > 0 ? `, updated ${number(updated)}` : "";
  const lines = [
    `${name}: read ${count(read, NOUNS[kind], kind)}, added ${number(added)}${updates}. It now holds ${number(size)}.`,
    ...leftOut.map(({ reason, count, first }) => `  Left out ${count}: ${reason} (first: ${oneLine(first)})`),
    ...(kind === "weaknesses" ? [] : [`  Use it with --set knowledge.${kind}=${name}`]),
  ];
  return `${lines.join("\n")}\n`;
}

export function fetchText({ bases, testSet }: FetchResult): string {
  return bases.map(importText).join("") + (testSet ? `Test set, for "vulmoot eval": ${oneLine(testSet)}\n` : "");
}

function some([first = "not stated", ...others]: readonly string[]): string {
  return others.length > 0 ? `${first} and ${others.length} more` : first;
}

export function listText(bases: readonly ListedKnowledge[]): string {
  const rows = bases.map((base) => [base.name, base.kind, String(base.size), some(base.licences), some(base.sources)]);
  return `${table([["Name", "Kind", "Entries", "Licence", "Source"], ...rows], 5)}\n`;
}
