import { pairReference, ruleReference } from "../../agents/strategies.js";
import type { Reference } from "../../core/decision.js";
import { InputError } from "../../core/errors.js";
import type { Notify } from "../../core/notices.js";
import { loadConfig } from "../config/load.js";
import { Components } from "../config/setup/components.js";
import { type ConfigOptions, type FoundConfig, splitOptions } from "../config/setup/options.js";
import { codeIn } from "../inputs/datasets/cells.js";
import { BUILT_IN, describeBase } from "../inputs/knowledge/store.js";
import { recordsIn } from "../io/files/records.js";
import { notifyOnStandardError } from "../io/terminal/status.js";
import { scopeOf } from "../scan/scope.js";
import { type Selection, Sources } from "../scan/sources.js";

export interface Query {
  readonly place: string;
  readonly code: string;
}

export interface Lookup {
  readonly place: string;
  /** Best first, in the words that an agent is shown. */
  readonly references: readonly Reference[];
}

export async function* queriesIn(path: string): AsyncGenerator<Query> {
  for await (const row of recordsIn(path, { columns: ["code"] })) yield { place: row.place, code: codeIn(row, "code") };
}

/** One query for each function, as in a scan. */
export async function* functionQueries(paths: string[], selection: Selection, notify: Notify): AsyncGenerator<Query> {
  const sources = new Sources(await scopeOf(paths, selection), selection, notify);
  for await (const { subject } of sources.items(false)) {
    yield { place: `${subject.path}:${subject.startLine} ${subject.name}`, code: subject.code };
  }
  for (const { path, reason } of sources.skipped) notify({ kind: "warning", message: `${path}: ${reason}.` });
}

async function kindOf(name: string): Promise<keyof typeof BUILT_IN> {
  if (name === BUILT_IN.rules) return "rules";
  if (name === BUILT_IN.pairs) return "pairs";
  const { kind } = await describeBase(name);
  if (kind === "weaknesses") throw new InputError(`"${name}" holds weaknesses. Agents search only rules and pairs.`);
  return kind;
}

/** What an agent would be given from the base `name` for each query, under a config's retrieval settings. */
export async function lookUp(
  name: string,
  queries: AsyncIterable<Query> | Iterable<Query>,
  { top, ...options }: ConfigOptions & FoundConfig & { readonly top?: number | undefined } = {},
): Promise<Lookup[]> {
  const kind = await kindOf(name);
  const set = [...(options.set ?? []), `knowledge.${kind}=${JSON.stringify(name)}`];
  const { sources, supplied } = await splitOptions({ ...options, set });
  const components = new Components(await loadConfig(sources), supplied, {
    notify: options.notify ?? notifyOnStandardError(),
  });
  const reader = Object.values(components.config.agents).find(({ strategy }) => strategy === kind);
  const wanted = { top: top ?? reader?.top ?? (kind === "rules" ? 5 : 1) };
  const { rules, pairs } = components.knowledge;
  const results: Lookup[] = [];
  for await (const { place, code } of queries) {
    const references =
      kind === "rules"
        ? (await rules.search(code, wanted)).map((rule) => ruleReference(rule))
        : (await pairs.search(code, wanted)).map((pair) => pairReference(pair));
    results.push({ place, references });
  }
  return results;
}
