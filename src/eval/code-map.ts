import type { CodeAnswer, CodeMap, CodeQuery, MappedFunction } from "../../core/code-map.js";
import { digest } from "../../core/json.js";
import { nearestNames } from "../inputs/context/nearest-names.js";
import { leadingName } from "../inputs/datasets/language.js";
import type { Item } from "../run/log/format.js";
import { aboutOf } from "./about.js";
import { fingerprintOf } from "./leak-guard.js";

function unqualified(name: string): string {
  return name.split("::").at(-1) ?? name;
}

/** What the record says of the code around this half alone. It lists only the function's own callers and callees. */
export function recordedCodeMap(item: Item): CodeMap | undefined {
  const { surroundings, fingerprints } = aboutOf(item);
  if (!surroundings) return undefined;
  const { code } = item.subject;
  const own = [item.subject.name, leadingName(code)].filter((name) => name !== undefined);

  const answer = ({ want, name: asked, most }: CodeQuery): CodeAnswer => {
    const found = (functions: readonly MappedFunction[]): CodeAnswer => ({
      kind: "found",
      functions: functions.slice(0, most),
      total: functions.length,
    });
    const names = [
      ...own,
      ...surroundings.callers,
      ...surroundings.callees,
      ...surroundings.bodies.map(({ name }) => name),
    ];
    const name = names.includes(asked) ? asked : names.find((other) => unqualified(other) === unqualified(asked));
    if (name === undefined) return { kind: "unknown", nearest: nearestNames(asked, names) };
    if (own.includes(name))
      return found(want === "body" ? [{ name, code }] : surroundings[want].map((name) => ({ name })));
    if (want !== "body") return { kind: "unrecorded" };
    // A record may hold the function itself under another name, and in either half's version.
    const bodies = surroundings.bodies.filter(
      (body) => body.name === name && !fingerprints.includes(fingerprintOf(body.code)),
    );
    return bodies.length > 0 ? found(bodies.map(({ name, code }) => ({ name, code }))) : { kind: "unrecorded" };
  };
  return { digest: async () => digest([code, own, surroundings]), lookUp: async (query) => answer(query) };
}
