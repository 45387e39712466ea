import type { Reference } from "../core/decision.js";
import type { Neighbour, Subject } from "../core/subject.js";
import { quote } from "./prompt-text.js";

const HEADINGS = {
  caller: "A caller of the function under review",
  callee: "Called by the function under review",
} as const;

function referencesTo(kind: keyof typeof HEADINGS, neighbours: readonly Neighbour[], language: string): Reference[] {
  return neighbours.map(({ name, code }, rank) => {
    // Static functions of different files may share a name.
    const namesakes = neighbours.slice(0, rank).filter((other) => other.name === name).length;
    const heading = `${HEADINGS[kind]}, and not under review itself: ${JSON.stringify(name)}`;
    return {
      id: `${kind}:${name}${namesakes > 0 ? `#${namesakes + 1}` : ""}`,
      text: code.trim() ? `${heading}\n${quote(code.trimEnd(), language)}` : heading,
    };
  });
}

/** A function's callers and callees by turns, so that the most similar of either list are given room first. */
export function contextReferences({ context, language }: Subject): Reference[] {
  if (!context) return [];
  const lists = [referencesTo("callee", context.callees, language), referencesTo("caller", context.callers, language)];
  const ranks = Math.max(context.callers.length, context.callees.length);
  return Array.from({ length: ranks }, (_, rank) => lists.flatMap((list) => list[rank] ?? [])).flat();
}

/** The order in which they are shown. */
export function callersFirst(references: readonly Reference[]): Reference[] {
  const isCaller = ({ id }: Reference): number => Number(id.startsWith("caller:"));
  return references.toSorted((a, b) => isCaller(b) - isCaller(a));
}
