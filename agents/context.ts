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

function definitionsReference(definitions: readonly Neighbour[], language: string): Reference[] {
  if (definitions.length === 0) return [];
  const code = quote(definitions.map((one) => one.code).join("\n"), language);
  return [{ id: "definitions", text: `Macros, types and globals that the function under review uses:\n${code}` }];
}

/**
 * A function's definitions, then its callers and callees by turns, so that the most similar of either list are given
 * room first.
 */
export function contextReferences({ context, language }: Subject): Reference[] {
  if (!context) return [];
  const lists = [referencesTo("callee", context.callees, language), referencesTo("caller", context.callers, language)];
  const ranks = Math.max(context.callers.length, context.callees.length);
  const neighbours = Array.from({ length: ranks }, (_, rank) => lists.flatMap((list) => list[rank] ?? []));
  return [...definitionsReference(context.definitions ?? [], language), ...neighbours.flat()];
}

/** Definitions, then callers, then callees. */
export function inShownOrder(references: readonly Reference[]): Reference[] {
  const placeOf = ({ id }: Reference): number => (id === "definitions" ? 0 : id.startsWith("caller:") ? 1 : 2);
  return references.toSorted((a, b) => placeOf(a) - placeOf(b));
}
