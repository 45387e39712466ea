import { existsSync, readFileSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { type Decision, type Turn, unknownDecision } from "../../../core/decision.js";
import { InputError } from "../../../core/errors.js";
import { isRecord, type Json } from "../../../core/json.js";
import type { Notify } from "../../../core/notices.js";
import { turnKey } from "../../../core/place.js";
import type { Subject } from "../../../core/subject.js";
import { systemReason } from "../../io/files/read.js";
import { parseJson } from "../../io/files/structured.js";
import { validate } from "../../io/files/validate.js";
import { notifyOnStandardError } from "../../io/terminal/status.js";
import {
  EVENTS_FILE,
  FORMAT_VERSION,
  type Item,
  MANIFEST_FILE,
  type Manifest,
  manifestSchema,
  STUDY_FILE,
  type StepEvent,
} from "./format.js";
import { RunLog } from "./log.js";
import type { SpendingReport } from "./spending.js";

/** A function and what was decided about it. */
export interface Decided extends Item {
  readonly repeat: number;
  readonly decision: Decision;
  /** In a run that reviews nothing, such as that of `distill`: what was made of the item, unless that failed. */
  readonly output?: Json;
}

/** One function's whole debate. */
export interface LoggedReview extends Decided {
  /** By round, then in the panel's order. */
  readonly turns: readonly Turn[];
  readonly steps: readonly StepEvent[];
}

/** A stored run. Its methods read from disk as they go, so a run of any size can be iterated. */
export interface Run {
  readonly folder: string;
  readonly manifest: Manifest;
  /** In the order of the input. A function that the run didn't finish is `unknown`, with basis `not-run`. */
  decisions(): Generator<Decided>;
  reviews(): Generator<LoggedReview>;
  turns(): Generator<Turn & { readonly subject: Subject; readonly repeat: number }>;
  spending(): SpendingReport;
}

export function notRun(message = "The run ended before this function was decided."): Decision {
  return unknownDecision({ reason: "not-run", message });
}

export class StoredRun implements Run {
  constructor(
    readonly folder: string,
    readonly manifest: Manifest,
    readonly log: RunLog,
  ) {}

  /** The id and repeat of every review of the run, decided or not. */
  *reviewIds(): Generator<[id: string, repeat: number]> {
    for (const id of this.log.ids()) {
      const repeats = Math.max(this.manifest.repeats, this.log.repeatsOf(id));
      for (let repeat = 0; repeat < repeats; repeat++) yield [id, repeat];
    }
  }

  *decisions(): Generator<Decided> {
    for (const [id, repeat] of this.reviewIds()) {
      const { decision = notRun(), output } = this.log.decision(id, repeat) ?? {};
      yield { ...this.log.item(id), repeat, decision, ...(output !== undefined && { output }) };
    }
  }

  *reviews(): Generator<LoggedReview> {
    const seat = (agent: string): number => this.manifest.roles.findIndex(({ name }) => name === agent);
    for (const decided of this.decisions()) {
      const { steps, turns } = this.log.history(decided.subject.id, decided.repeat);
      yield { ...decided, steps, turns: turns.toSorted((a, b) => a.round - b.round || seat(a.agent) - seat(b.agent)) };
    }
  }

  *turns(): Generator<Turn & { readonly subject: Subject; readonly repeat: number }> {
    for (const { subject, repeat, turns } of this.reviews())
      for (const turn of turns) yield { ...turn, subject, repeat };
  }

  spending(): SpendingReport {
    return this.log.spendingTally.report();
  }
}

/** The JSON file whose presence makes a folder a run or a study. */
export function readMarker(folder: string, file: string, kind: "run" | "study"): unknown {
  const path = join(folder, file);
  let text: string;
  try {
    text = readFileSync(path, "utf8");
  } catch (cause) {
    throw new InputError(`${folder} is not a ${kind}: ${file}: ${systemReason(cause)}.`, { cause });
  }
  return parseJson(text.replace(/^\uFEFF/, ""), path);
}

/** The strategy that the first release called `pairs` is today's `whole-pairs`. */
function withTodaysStrategies(manifest: Manifest): Manifest {
  const agents = manifest.startedWith ? undefined : manifest.config?.agents;
  for (const agent of isRecord(agents) ? Object.values(agents) : [])
    if (isRecord(agent) && agent.strategy === "pairs") Object.assign(agent, { strategy: "whole-pairs" });
  return manifest;
}

export function readManifest(folder: string): Manifest {
  const path = join(folder, MANIFEST_FILE);
  const manifest = readMarker(folder, MANIFEST_FILE, "run");
  if (isRecord(manifest) && typeof manifest.format === "number" && manifest.format > FORMAT_VERSION) {
    throw new InputError(
      `${path}: format ${manifest.format}, written by vulmoot ${manifest.version}, is newer than format ${FORMAT_VERSION}, which this version reads. Upgrade vulmoot.`,
    );
  }
  return withTodaysStrategies(validate(manifestSchema, manifest, path));
}

/** Whoever makes or reads an edited run is told so, since its decisions are not the models' alone. */
export function warnOfEdits({ folder, manifest, log }: StoredRun, notify: Notify): void {
  for (const { subject, repeat, turn } of manifest.edits ?? []) {
    const isTaken = log.history(subject, repeat).turns.some((logged) => turnKey(logged) === turnKey(turn));
    const what = `the opinion of ${turn.agent} in round ${turn.round} on ${subject}`;
    const message = `${folder} was edited: ${what} was replaced${isTaken ? "" : ", but the debate never reached that turn"}.`;
    notify({ kind: "warning", message });
  }
}

export function openRun(path: string, notify: Notify): StoredRun {
  const folder = resolve([MANIFEST_FILE, EVENTS_FILE].includes(basename(path)) ? dirname(path) : path);
  if (existsSync(join(folder, STUDY_FILE)) && !existsSync(join(folder, MANIFEST_FILE)))
    throw new InputError(`${folder} is a study. Name one of the runs in it: each variant has a folder.`);
  const manifest = readManifest(folder);
  if (manifest.inputs.count > 0 && !existsSync(join(folder, EVENTS_FILE))) {
    throw new InputError(`${folder}: the run's ${EVENTS_FILE} is missing.`);
  }
  const run = new StoredRun(folder, manifest, new RunLog(folder, notify, manifest.format));
  warnOfEdits(run, notify);
  return run;
}

/** Refuses a run whose log has lost a function's `subject` line, since its results would leave that function out. */
export function openWholeRun(path: string, notify: Notify): StoredRun {
  const run = openRun(path, notify);
  const lost = run.manifest.inputs.count - run.log.size;
  if (lost > 0) {
    throw new InputError(`${run.log.path}: ${lost} of its functions are lost to damaged lines. Mend it with --resume.`);
  }
  return run;
}

/** Opens a run's folder. A damaged line is skipped, with a warning to `notify`. */
export async function loadRun(folder: string, options: { readonly notify?: Notify } = {}): Promise<Run> {
  return openWholeRun(folder, options.notify ?? notifyOnStandardError());
}
