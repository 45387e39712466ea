import type { CodeAnswer, CodeMap, CodeQuery } from "../../core/code-map.js";
import { digest } from "../../core/json.js";
import type { Subject } from "../../core/subject.js";
import { nearestNames } from "../inputs/context/nearest-names.js";
import type { Repository } from "../inputs/repository/repository.js";

/** The tree's call graph, with names resolved from the subject's file. `path` is relative to the root. */
export function repositoryCodeMap(repository: Repository, subject: Subject, path: string): CodeMap {
  const own = subject.name ?? "";

  async function lookUp({ want, name, most }: CodeQuery): Promise<CodeAnswer> {
    const definitions = await repository.definitionsOf(name, path);
    // A file that was named although it is ignored or excluded is not in the graph.
    if (name === own && !definitions.some((one) => one.path === path)) {
      if (want !== "body") return { kind: "unrecorded" };
      return { kind: "found", functions: [{ name, path, code: subject.code }], total: 1 };
    }
    if (definitions.length === 0)
      return { kind: "unknown", nearest: nearestNames(name, [own, ...(await repository.names())]) };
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
