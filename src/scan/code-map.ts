import type { CodeAnswer, CodeMap, CodeQuery, MappedFunction } from "../../core/code-map.js";
import { digest } from "../../core/json.js";
import type { Subject } from "../../core/subject.js";
import { nearestNames } from "../context/nearest-names.js";
import type { Repository } from "../repository/repository.js";

/** How many of a function's neighbours lend their own neighbours' names as suggestions. */
const NEIGHBOURS_SEARCHED = 50;

/** The tree's call graph, with names meaning what they do in the subject's file. `path` is relative to the root. */
export function repositoryCodeMap(repository: Repository, subject: Subject, path: string): CodeMap {
  const own = subject.name ?? "";
  const around = async (name: string, from: string): Promise<MappedFunction[]> => [
    ...(await repository.calleesOf(name, from)),
    ...(await repository.callersOf(name, from)),
  ];

  /** An agent learns of names from the function, and from the callers and callees that it looks at. */
  async function namesNearby(): Promise<string[]> {
    const first = await around(own, path);
    const second = await Promise.all(
      first.slice(0, NEIGHBOURS_SEARCHED).map((one) => around(one.name, one.path ?? path)),
    );
    return [own, ...[...first, ...second.flat()].map(({ name }) => name)];
  }

  async function lookUp({ want, name, most }: CodeQuery): Promise<CodeAnswer> {
    const definitions = await repository.definitionsOf(name, path);
    // A file that was named although it is ignored or excluded is not in the graph.
    if (name === own && !definitions.some((one) => one.path === path)) {
      if (want !== "body") return { kind: "unrecorded" };
      return { kind: "found", functions: [{ name, path, code: subject.code }], total: 1 };
    }
    if (definitions.length === 0) return { kind: "unknown", nearest: nearestNames(name, await namesNearby()) };
    const found =
      want === "body" ? definitions : await repository[want === "callers" ? "callersOf" : "calleesOf"](name, path);
    const functions = found
      .slice(0, most)
      .map((one) => ({ name: one.name, path: one.path, ...(want === "body" && { code: one.code }) }));
    // A file that has changed since it was parsed gives no code.
    if (functions.some(({ code }) => code === "")) return { kind: "unrecorded" };
    return { kind: "found", functions, total: found.length };
  }

  return { digest: async () => digest([await repository.digest(), path, subject.code]), lookUp };
}
