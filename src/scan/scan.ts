import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { type Severity, severities } from "../../core/decision.js";
import { InputError } from "../../core/errors.js";
import { foundLayerForScan } from "../config/find.js";
import type { Components, Role } from "../config/setup/components.js";
import type { FoundConfig } from "../config/setup/options.js";
import { relativePath } from "../inputs/repository/root.js";
import { notifyOnStandardError } from "../io/terminal/status.js";
import { type Item, MANIFEST_FILE, type Manifest } from "../run/log/format.js";
import type { RunLog } from "../run/log/log.js";
import { notRun, openRun, type Run, readManifest } from "../run/log/run.js";
import { storedLayer } from "../run/manifest.js";
import type { RunOptions } from "../run/options.js";
import { estimateRun, startRun, type Work } from "../run/start.js";
import { guidanceAtBase, layerAtBase, namedAtBase } from "./at-base.js";
import { checkWritableBaseline, existingBaseline, writeBaseline } from "./gate/baseline.js";
import type { ScanAbout } from "./gate/finding-status.js";
import { movedEntries, moveNote } from "./gate/moves.js";
import { globsOf } from "./globs.js";
import { SCAN_SETTINGS, scanKind } from "./kind.js";
import { type FunctionResult, functionResult, type ScanDetails, type ScanResult, scanResultOf } from "./result.js";
import { baseOf, type Scope, scopeOf } from "./scope.js";
import { type Selection, Sources } from "./sources.js";
import { baselineAt } from "./waivers.js";

/** The flags of `vulmoot scan`. */
export interface ScanOptions extends RunOptions, Selection {
  /** Let the findings decide the exit status, of the scan and of its replay, even if some code can't be reviewed. */
  readonly allowIncomplete?: boolean;
  /** Let a finding pass if every agent that found it states a lower severity than this. */
  readonly failOn?: Severity;
  /** A file of accepted findings, which are reported but don't fail the scan. */
  readonly baseline?: string;
  /** A baseline file to accept this scan's findings into. */
  readonly writeBaseline?: string;
}

/** A resumed run keeps the folder that its paths were relative to, so that its fingerprints don't change. */
function asResumed(scope: Scope, was: Manifest | undefined): Scope {
  return !was || (was.details as ScanDetails).fromWorkingFolder ? scope : { ...scope, origin: scope.root.folder };
}

/** A scan that updates its own baseline has done so when it stopped. It goes on by the baseline as it first read it. */
async function* asFirstAccepted(items: AsyncIterable<Item>, log: RunLog): AsyncGenerator<Item> {
  for await (const item of items) {
    const { inBaseline, fingerprint }: ScanAbout = (log.has(item.subject.id) && log.item(item.subject.id).about) || {};
    yield inBaseline === undefined || !fingerprint
      ? item
      : { ...item, about: { ...item.about, inBaseline, fingerprint } };
  }
}

function loggedWithoutQuestion({ out, resume }: ScanOptions): Set<string> {
  if (!resume || out === undefined || !existsSync(join(out, MANIFEST_FILE))) return new Set();
  return new Set(
    [...openRun(out, () => {}).decisions()].flatMap(({ subject }) => (subject.question ? [] : [subject.id])),
  );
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
    onlyIntroduced,
    allowIncomplete,
    failOn,
    baseline,
    writeBaseline: written,
    ...rest
  } = options;
  if (onlyIntroduced && diff === undefined)
    throw new InputError("--only-introduced needs a change to judge by: give --diff REF.");
  if (written !== undefined && options.dryRun)
    throw new InputError("--write-baseline needs verdicts, and a dry run has none.");
  if (written !== undefined) await checkWritableBaseline(written);
  const notify = options.notify ?? notifyOnStandardError();
  if (failOn !== undefined && !severities.includes(failOn))
    throw new InputError(`failOn must be one of ${severities.join(", ")}, not ${failOn}.`);
  const base = await baseOf([paths].flat(), diff);
  const rethrow = (error: unknown): never => {
    throw base ? namedAtBase(error, base) : error;
  };
  const finding = rest.findConfig && rest.config === undefined && !rest.graph;
  const found = finding ? await (base ? layerAtBase(base, notify) : foundLayerForScan()).catch(rethrow) : undefined;
  const runOptions = { ...rest, notify, findConfig: async () => structuredClone(found) };
  const folder = options.resume && options.out && existsSync(join(options.out, MANIFEST_FILE)) ? options.out : "";
  const was = folder ? readManifest(folder) : undefined;
  const globs = await globsOf({ include, exclude }, runOptions, was && storedLayer(folder, was)).catch(rethrow);
  const selection = { ...options, ...globs };
  const scope = asResumed(await scopeOf([paths].flat(), selection, base), was);
  const accepted = baseline === undefined ? undefined : await baselineAt(baseline, base, notify);
  const sources = new Sources(scope, selection, notify, accepted);
  if (base) sources.logged = loggedWithoutQuestion(options);
  const placed = <Entry extends { readonly path: string }>(one: Entry): Entry => {
    const repositoryPath = relativePath(scope.origin, one.path);
    return one.path === "-" || repositoryPath === one.path ? one : { ...one, repositoryPath };
  };
  const moves = accepted ? await movedEntries(scope, accepted) : [];
  const unreviewed = (): Pick<ScanResult, "skipped" | "notes"> => {
    const notes = [...sources.notes, ...moves.map((move) => moveNote(scope, move))].map(placed);
    return { skipped: sources.skipped.map(placed), ...(notes.length > 0 && { notes }) };
  };
  const settings = was?.settings ?? SCAN_SETTINGS;
  const updatesBaseline = baseline !== undefined && written !== undefined && resolve(baseline) === resolve(written);
  const work: Work = {
    ...scanKind(settings),
    ...(base && { readGuidance: (path) => guidanceAtBase(path, base, notify) }),
    settings,
    items: (components, resumed) => {
      if (!options.dryRun && components) for (const role of components.roles) checkGateModel(components, role, options);
      const items = sources.items(
        components ? components.roles.some(({ context }) => context) : options.context !== false,
      );
      return resumed && updatesBaseline ? asFirstAccepted(items, resumed) : items;
    },
    isUnedited: ({ subject }) => sources.holds(subject),
    checkAgent: (components, role) => checkGateModel(components, role, options),
    codeMaps: (item) => sources.codeMapOf(item),
    details: (): ScanDetails => ({
      ...unreviewed(),
      allowIncomplete,
      failOn,
      diff,
      ...(scope.origin !== scope.root.folder && { fromWorkingFolder: true }),
    }),
  };
  if (!options.dryRun) {
    const run = await startRun(work, runOptions).catch(rethrow);
    const result = scanResultOf(run);
    if (written !== undefined)
      await writeBaseline(written, result, notify, await movedEntries(scope, await existingBaseline(written)));
    return { result, run };
  }
  const results: FunctionResult[] = [];
  const decision = notRun("This was a dry run.");
  const estimate = await estimateRun(work, runOptions, ({ subject, about }) =>
    results.push(functionResult(subject, decision, [], about)),
  ).catch(rethrow);
  return { result: { run: null, results, ...unreviewed(), ...(diff !== undefined && { diff }), estimate } };
}

/**
 * Reviews every function in the files and folders of `paths`, which may be empty with `diff`, and records the run. Bad
 * input is an `InputError`, before anything is spent.
 */
export async function scan(paths: string | readonly string[], options: ScanOptions = {}): Promise<ScanResult> {
  return (await runScan(paths, options)).result;
}
