import { realpathSync } from "node:fs";
import { join } from "node:path";
import picomatch from "picomatch";
import { InputError } from "../../../core/errors.js";
import type { Notify } from "../../../core/notices.js";
import { foundLayerForScan } from "../../config/find.js";
import type { Components, Role } from "../../config/setup/components.js";
import type { FoundConfig } from "../../config/setup/options.js";
import { matcherFrom } from "../../inputs/repository/globs.js";
import { openRepository } from "../../inputs/repository/repository.js";
import { isFolder } from "../../inputs/repository/root.js";
import { suggestion } from "../../io/files/validate.js";
import { notifyOnStandardError } from "../../io/terminal/status.js";
import { notRun } from "../../run/log/run.js";
import type { RunOptions } from "../../run/options.js";
import { estimateRun, startRun, type Work } from "../../run/start.js";
import { repositoryCodeMap } from "../code-map.js";
import { triageKind } from "./kind.js";
import { type ReadAlert, readAlerts } from "./read-alerts.js";
import {
  type AlertResult,
  alertResult,
  sortedAndCounted,
  type TriageDetails,
  type TriageResult,
  triageResultOf,
} from "./result.js";
import { type Level, levels, readInputs, type SarifInput } from "./sarif-log.js";
import { AlertSubjects } from "./subjects.js";

/** The flags of `vulmoot triage`. */
export interface TriageOptions extends RunOptions {
  /** The tree that the alerts are about. No file outside it is read. The working folder unless set. */
  readonly root?: string;
  /** Triage only the alerts of this rule, or of these. Each is an id, a name or a glob. */
  readonly rule?: string | readonly string[];
  /** Triage only the alerts of at least this level. */
  readonly level?: Level;
  /** Globs of files whose alerts are left as they are, and that are left out of the call graph. */
  readonly exclude?: readonly string[];
}

function checkNamedModel(components: Components, role: Role): void {
  if (!components.isUnnamed(role.modelName)) return;
  throw new InputError(
    `A triage needs a model that you name, and ${role.name} has none: give --model, such as ollama:phi4:14b, or --model embedded to accept a small model's weak verdicts.`,
  );
}

function ofRules(alerts: readonly ReadAlert[], rules: readonly string[], notify: Notify): readonly ReadAlert[] {
  const chosen = new Set(
    rules.flatMap((wanted) => {
      if (wanted === "") throw new InputError("--rule is empty.");
      const matches = picomatch(wanted, { bash: true, dot: true });
      const some = alerts.filter(({ rule, ruleName = "" }) => matches(rule) || matches(ruleName));
      if (some.length === 0) {
        const hint = suggestion(wanted, [...new Set(alerts.map(({ rule }) => rule))]);
        notify({ kind: "warning", message: `No alert has the rule "${wanted}". ${hint}`.trim() });
      }
      return some;
    }),
  );
  return rules.length === 0 ? alerts : alerts.filter((alert) => chosen.has(alert));
}

/** `triage`, also giving the files as they were read. */
export async function runTriage(
  files: string | readonly string[],
  { root = ".", rule = [], level = "none", exclude, ...options }: TriageOptions & FoundConfig,
): Promise<{ result: TriageResult; inputs: readonly SarifInput[] }> {
  if (!levels.includes(level)) throw new InputError(`level must be one of ${levels.join(", ")}, not ${level}.`);
  if (!isFolder(root)) throw new InputError(`--root: ${root} is not a folder.`);
  const folder = realpathSync(root);
  const notify = options.notify ?? notifyOnStandardError();
  const inputs = await readInputs([files].flat());
  const { alerts, results } = readAlerts(inputs, notify);
  const repository = openRepository(folder, { exclude, notify });
  const subjects = new AlertSubjects(repository);
  const isExcluded = matcherFrom([folder, process.cwd()], exclude);
  const chosen = ofRules(alerts, [rule].flat(), notify).filter(
    (alert) =>
      levels.indexOf(alert.level) >= levels.indexOf(level) &&
      !isExcluded(join(folder, subjects.locate(alert.place).path)),
  );
  const details = (): TriageDetails => ({ inputs, skipped: subjects.skipped, leftOut: results - chosen.length });
  const work: Work = {
    ...triageKind,
    items: (components) => {
      if (!options.dryRun && components) for (const role of components.roles) checkNamedModel(components, role);
      return subjects.items(
        chosen,
        components ? components.roles.some(({ context }) => context) : options.context !== false,
      );
    },
    checkAgent: checkNamedModel,
    codeMaps: ({ subject }) => repositoryCodeMap(repository, subject, subject.path ?? ""),
    details,
  };
  const found = options.findConfig && options.config === undefined && !options.graph && (await foundLayerForScan());
  const runOptions = { ...options, notify, findConfig: async () => structuredClone(found || undefined) };
  if (!options.dryRun) return { result: triageResultOf(await startRun(work, runOptions)), inputs };
  const planned: AlertResult[] = [];
  const decision = notRun("This was a dry run.");
  const estimate = await estimateRun(work, runOptions, (item) => planned.push(alertResult(item, decision)));
  return { result: { run: null, ...sortedAndCounted(planned, details()), estimate }, inputs };
}

/**
 * Has the agents judge each alert in the SARIF `files`, and records the run. Bad input is an `InputError`, before
 * anything is spent.
 */
export async function triage(files: string | readonly string[], options: TriageOptions = {}): Promise<TriageResult> {
  return (await runTriage(files, options)).result;
}
