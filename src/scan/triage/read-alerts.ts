import { InputError } from "../../../core/errors.js";
import type { Notify } from "../../../core/notices.js";
import { clipped } from "../findings/wording.js";
import {
  type ArtifactLocation,
  type Level,
  runsOf,
  type SarifComponent,
  type SarifInput,
  type SarifLocation,
  type SarifMessage,
  type SarifRegion,
  type SarifResult,
  type SarifRule,
  type SarifRun,
} from "./sarif-log.js";

/** Every request holds an alert whole, so its parts are bounded. Lengths are in characters. */
const [LONGEST_NAME, LONGEST_STEP, LONGEST_MESSAGE] = [200, 300, 2000];
const [MOST_FLOWS, MOST_STEPS] = [4, 30];
const MOST_BASES = 20;

/** A place as the tool wrote it. Nothing says yet that it exists, or may be read. */
export interface Reference {
  /** The URIs that it is relative to, the outermost first, then its own. Empty if it names no file. */
  readonly uris: readonly string[];
  readonly region?: SarifRegion | undefined;
  readonly message?: string | undefined;
}

/** A result that claims something, with its indexes and templates resolved. */
export interface ReadAlert {
  /** Its place among all the results of all the files, from 0. */
  readonly index: number;
  readonly tool: string;
  readonly rule: string;
  readonly ruleName?: string | undefined;
  readonly description?: string | undefined;
  readonly level: Level;
  readonly message: string;
  /** Whether it came with a suppression, other than one of an earlier triage. */
  readonly suppressed: boolean;
  readonly place: Reference;
  readonly flows: readonly (readonly Reference[])[];
  readonly related: readonly Reference[];
  /** The steps and places that are not in `flows` and `related`. */
  readonly omitted: number;
}

/** SARIF writes "no index" as -1. */
function isIndex(index: number | null | undefined): index is number {
  return typeof index === "number" && index >= 0;
}

function own<Value>(record: Record<string, Value> | null | undefined, key: string): Value | undefined {
  return record && Object.hasOwn(record, key) ? record[key] : undefined;
}

/** Cuts the middle out of a long list of steps. */
function shortened<Step>(steps: readonly Step[]): readonly Step[] {
  return steps.length <= MOST_STEPS ? steps : [...steps.slice(0, MOST_STEPS / 2), ...steps.slice(-MOST_STEPS / 2)];
}

function filled(template: string, values: readonly string[], most: number): string {
  let room = most;
  return template.slice(0, 2 * most).replace(/\{\{|\}\}|\{(\d+)\}/g, (match, index?: string) => {
    const value = index === undefined ? match.charAt(0) : (values[Number(index)] ?? match);
    const shown = room < 0 ? "" : value.slice(0, most + 1);
    room -= shown.length;
    return shown;
  });
}

type Found = { readonly component: SarifComponent; readonly rule: SarifRule | undefined; readonly id: string };

/** Reads the results of one run. */
class RunReader {
  readonly #run: SarifRun;
  readonly #rules = new Map<string, Omit<Found, "id">>();
  /** The result that is being read, for errors. */
  #place = "";

  constructor(run: SarifRun) {
    this.#run = run;
    for (const component of [...(run.tool.extensions ?? []), run.tool.driver])
      for (const rule of component.rules ?? []) this.#rules.set(rule.id, { component, rule });
  }

  alertOf(result: SarifResult, index: number, place: string): ReadAlert {
    this.#place = place;
    const found = this.#ruleOf(result);
    const { rule } = found;
    const tool = this.#run.tool.driver.name;
    const locations = result.locations ?? [];
    // Cppcheck lists the steps that lead to a flaw as locations, and the flaw's own place last.
    const listsSteps = /^cppcheck/i.test(tool) && locations.length > 1;
    const codeFlows = (result.codeFlows ?? []).map(({ threadFlows }) =>
      threadFlows.flatMap((thread) => thread.locations).map((step) => this.#locationOf(step)),
    );
    const flows = listsSteps ? [locations, ...codeFlows] : codeFlows;
    const related = [...(listsSteps ? [] : locations.slice(1)), ...(result.relatedLocations ?? [])];
    const shown = (list: readonly SarifLocation[]): Reference[] =>
      shortened(list).map((location) => this.#referenceOf(location, found));
    const kept = { flows: flows.slice(0, MOST_FLOWS).map(shown), related: shown(related) };
    const target = { physicalLocation: { artifactLocation: result.analysisTarget } };
    const description = rule?.fullDescription?.text || rule?.shortDescription?.text;
    const isFailure = (result.kind ?? "fail") === "fail";
    return {
      index,
      tool: clipped(tool, LONGEST_NAME),
      rule: clipped(found.id, LONGEST_NAME),
      ruleName: rule?.name ?? undefined,
      description: description ? clipped(description, LONGEST_MESSAGE) : undefined,
      level: result.level ?? (isFailure ? (rule?.defaultConfiguration?.level ?? "warning") : "none"),
      message: this.#textOf(result.message, found, LONGEST_MESSAGE) ?? this.#refuse("its message has no text"),
      suppressed: (result.suppressions ?? []).some(
        ({ status, properties }) => (status ?? "accepted") === "accepted" && !properties?.vulmoot,
      ),
      place: this.#referenceOf(locations.at(listsSteps ? -1 : 0) ?? target, found),
      ...kept,
      omitted: flows.flat().length + related.length - kept.flows.flat().length - kept.related.length,
    };
  }

  #refuse(problem: string): never {
    throw new InputError(`${this.#place}: ${problem}.`);
  }

  #entry<Entry>(list: readonly Entry[] | null | undefined, index: number, name: string): Entry {
    return list?.[index] ?? this.#refuse(`it refers to ${name}.${index}, which doesn't exist`);
  }

  #ruleOf({ rule: reference, ruleId, ruleIndex }: SarifResult): Found {
    const { driver, extensions } = this.#run.tool;
    const { index: at, name, guid } = reference?.toolComponent ?? {};
    const component = isIndex(at)
      ? this.#entry(extensions, at, "tool.extensions")
      : (extensions?.find((one) => (guid ? one.guid === guid : one.name === name)) ?? driver);
    const index = [reference?.index, ruleIndex].find(isIndex);
    const id = ruleId || reference?.id;
    if (!id) {
      const rule = index === undefined ? undefined : this.#entry(component.rules, index, "rules");
      return { component, rule, id: rule?.id ?? "(no rule)" };
    }
    // An id such as `CA5350/md5` belongs to the rule `CA5350`. Where the index and the id disagree, the id counts.
    const parent = id.slice(0, Math.max(0, id.lastIndexOf("/")));
    const rule = component.rules?.[index ?? -1];
    if (rule && [id, parent].includes(rule.id)) return { component, rule, id };
    return { component, rule: undefined, ...(this.#rules.get(id) ?? this.#rules.get(parent)), id };
  }

  #textOf(message: SarifMessage, { rule, component }: Found, most: number): string | undefined {
    const { id, arguments: values } = message;
    const stored = id ? (own(rule?.messageStrings, id) ?? own(component.globalMessageStrings, id)) : undefined;
    const template = message.text ?? stored?.text ?? message.markdown ?? undefined;
    if (template === undefined) return undefined;
    // Tools that use no templates don't double the braces in their text.
    return clipped(values || stored ? filled(template, values ?? [], most) : template, most);
  }

  #locationOf({ index, location }: NonNullable<SarifRun["threadFlowLocations"]>[number]): SarifLocation {
    if (location || !isIndex(index)) return location ?? {};
    return this.#entry(this.#run.threadFlowLocations, index, "threadFlowLocations").location ?? {};
  }

  #referenceOf({ physicalLocation, message }: SarifLocation, found: Found): Reference {
    return {
      uris: this.#urisOf(physicalLocation?.artifactLocation ?? {}),
      region: physicalLocation?.region ?? undefined,
      message: message ? this.#textOf(message, found, LONGEST_STEP) : undefined,
    };
  }

  #urisOf(given: ArtifactLocation): string[] {
    const { artifacts, originalUriBaseIds: bases } = this.#run;
    const file = given.uri || !isIndex(given.index) ? given : this.#entry(artifacts, given.index, "artifacts").location;
    if (!file?.uri) return [];
    const uris = [file.uri];
    for (let base = own(bases, file.uriBaseId ?? ""); base; base = own(bases, base.uriBaseId ?? "")) {
      if (uris.unshift(base.uri ?? "") > MOST_BASES) this.#refuse("its uriBaseId is defined in terms of itself");
    }
    return uris;
  }
}

/** Results that report a passed check, or a flaw that has gone, claim nothing. */
function isAlert({ kind, baselineState }: SarifResult): boolean {
  return ["fail", "open", "review"].includes(kind ?? "fail") && baselineState !== "absent";
}

/** The alerts of all the files, in their order, and the number of all their results. */
export function readAlerts(inputs: readonly SarifInput[], notify: Notify): { alerts: ReadAlert[]; results: number } {
  const alerts: ReadAlert[] = [];
  let results = 0;
  for (const input of inputs) {
    for (const [runIndex, run] of runsOf(input).entries()) {
      const place = `${input.path}: runs.${runIndex}`;
      if (!run.results || run.invocations?.some(({ executionSuccessful }) => executionSuccessful === false))
        notify({
          kind: "warning",
          message: `${place}: the tool didn't finish its analysis, so alerts may be missing.`,
        });
      const reader = new RunReader(run);
      for (const [index, result] of (run.results ?? []).entries()) {
        if (isAlert(result)) alerts.push(reader.alertOf(result, results, `${place}.results.${index}`));
        results++;
      }
    }
  }
  return { alerts, results };
}
