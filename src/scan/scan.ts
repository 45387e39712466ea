import { existsSync } from "node:fs";
import { join } from "node:path";
import { InputError } from "../../core/errors.js";
import { foundLayerForScan } from "../config/find.js";
import type { Components, Role } from "../config/setup/components.js";
import type { FoundConfig } from "../config/setup/options.js";
import { relativePath } from "../inputs/repository/root.js";
import { notifyOnStandardError } from "../io/terminal/status.js";
import { MANIFEST_FILE } from "../run/log/format.js";
import { notRun, type Run, readManifest } from "../run/log/run.js";
import type { RunOptions } from "../run/options.js";
import { estimateRun, startRun, type Work } from "../run/start.js";
import { layerAtBase, namedAtBase } from "./at-base.js";
import { checkWritableBaseline, writeBaseline } from "./gate/baseline.js";
import { scanKind } from "./kind.js";
import { type FunctionResult, functionResult, type ScanDetails, type ScanResult, scanResultOf } from "./result.js";
import { type Scope, scopeOf } from "./scope.js";
import { type Selection, Sources } from "./sources.js";
import { baselineAt } from "./waivers.js";

/** The flags of `vulmoot scan`. */
export interface ScanOptions extends RunOptions, Selection {
  /** Let the findings decide the exit status, of the scan and of its replay, even if some code can't be reviewed. */
  readonly allowIncomplete?: boolean;
  /** A file of accepted findings, which are reported but don't fail the scan. */
  readonly baseline?: string;
  /** A baseline file to accept this scan's findings into. */
  readonly writeBaseline?: string;
}

/** A resumed run keeps the folder that its paths were relative to, so that its fingerprints don't change. */
function asResumed(scope: Scope, { out, resume }: ScanOptions): Scope {
  if (!resume || out === undefined || !existsSync(join(out, MANIFEST_FILE))) return scope;
  return (readManifest(out).details as ScanDetails).fromWorkingFolder ? scope : { ...scope, origin: scope.root.folder };
}

/** A gate or a baseline decides what code is accepted, so it needs a model that the user named. */
function checkGateModel(components: Components, role: Role, { diff, baseline, writeBaseline }: ScanOptions): void {
  const flags = Object.entries({ "--diff": diff, "--baseline": baseline, "--write-baseline": writeBaseline });
  const [flag] = flags.find(([, value]) => value !== undefined) ?? [];
  if (!flag || !components.isUnnamed(role.modelName)) return;
  throw new InputError(
    `${flag} needs a model that you name, and ${role.name} has none: give --model, such as ollama:phi4:14b, or --model embedded to accept a small model's weak verdicts.`,
  );
}

/** `scan`, also giving the run. A dry run has none. */
export async function runScan(
  paths: string | readonly string[],
  options: ScanOptions & FoundConfig,
): Promise<{ result: ScanResult; run?: Run }> {
  const {
    function: _,
    stdin,
    include,
    exclude,
    diff,
    blankComments,
    allowIncomplete,
    baseline,
    writeBaseline: written,
    ...rest
  } = options;
  if (written !== undefined && options.dryRun)
    throw new InputError("--write-baseline needs verdicts, and a dry run has none.");
  if (written !== undefined) await checkWritableBaseline(written);
  const notify = options.notify ?? notifyOnStandardError();
  const scope = asResumed(await scopeOf([paths].flat(), options), options);
  const { base } = scope;
  const findConfig =
    rest.findConfig && (base ? (): ReturnType<typeof layerAtBase> => layerAtBase(base, notify) : foundLayerForScan);
  const runOptions = { ...rest, notify, findConfig };
  const accepted = baseline === undefined ? undefined : await baselineAt(baseline, base, notify);
  const sources = new Sources(scope, options, notify, accepted);
  const skipped = (): ScanResult["skipped"] =>
    sources.skipped.map((one) => {
      const repositoryPath = relativePath(scope.origin, one.path);
      return one.path === "-" || repositoryPath === one.path ? one : { ...one, repositoryPath };
    });
  const work: Work = {
    ...scanKind,
    items: (components) => {
      if (!options.dryRun && components) for (const role of components.roles) checkGateModel(components, role, options);
      return sources.items(components ? components.roles.some(({ context }) => context) : options.context !== false);
    },
    checkAgent: (components, role) => checkGateModel(components, role, options),
    codeMaps: (item) => sources.codeMapOf(item),
    details: (): ScanDetails => ({
      skipped: skipped(),
      allowIncomplete,
      diff,
      ...(scope.origin !== scope.root.folder && { fromWorkingFolder: true }),
    }),
  };
  const rethrow = (error: unknown): never => {
    throw base ? namedAtBase(error, base) : error;
  };
  if (!options.dryRun) {
    const run = await startRun(work, runOptions).catch(rethrow);
    const result = scanResultOf(run);
    if (written !== undefined) await writeBaseline(written, result, notify);
    return { result, run };
  }
  const results: FunctionResult[] = [];
  const decision = notRun("This was a dry run.");
  const estimate = await estimateRun(work, runOptions, ({ subject, about }) =>
    results.push(functionResult(subject, decision, [], about)),
  ).catch(rethrow);
  return { result: { run: null, results, skipped: skipped(), ...(diff !== undefined && { diff }), estimate } };
}

/**
 * Reviews every function in the files and folders of `paths`, which may be empty with `diff`, and records the run. Bad
 * input is an `InputError`, before anything is spent.
 */
export async function scan(paths: string | readonly string[], options: ScanOptions = {}): Promise<ScanResult> {
  return (await runScan(paths, options)).result;
}
