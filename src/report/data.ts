// What the page is given. The page imports only these types, so nothing of Node's gets into it.
import type { Decision, Turn } from "../../core/decision.js";
import type { TurnId } from "../../core/place.js";
import type { Subject } from "../../core/subject.js";
import type { Ruling } from "../eval/judge/rulings.js";
import type { Truth } from "../inputs/datasets/sample.js";
import type { StepEvent } from "../run/log/format.js";
import type { Spending } from "../run/log/spending.js";
import type { Names } from "../run/print/names.js";
import type { FindingStatus } from "../scan/gate/finding-status.js";
import type { Suppression } from "../scan/gate/suppression.js";
import type { AlertResult } from "../scan/triage/result.js";
import type { FigureData } from "./figures-data.js";

/** A model call, retrieval or tool call, with its request and result exactly as logged. */
export interface Step
  extends Pick<StepEvent, "kind" | "request" | "value" | "failure" | "origin" | "ms" | "cost">,
    TurnId {
  readonly model?: string | undefined;
  /** Its name in its method's paper. */
  readonly title?: string | undefined;
}

/** All of one review. The page unpacks it when it is opened. */
export interface Debate {
  readonly subject: Omit<Subject, "context">;
  readonly decision: Decision;
  readonly turns: readonly Turn[];
  readonly steps: readonly Step[];
  readonly names: Names;
  readonly truth?: Truth | undefined;
  readonly ruling?: Pick<Ruling, "counts" | "reason" | "by"> | undefined;
  readonly suppression?: Suppression | undefined;
}

/** What the list shows and filters by. */
export interface Row extends Pick<Decision, "verdict" | "risk" | "severity" | "introduced">, Pick<Names, "basis"> {
  readonly id: string;
  readonly repeat: number;
  readonly name: string;
  readonly path?: string | undefined;
  readonly startLine: number;
  readonly status: FindingStatus;
  /** The decision's CWEs and, in a benchmark, the true ones. */
  readonly cwe: readonly string[];
  /** How the explanation begins or, for an alert, the tool's message. */
  readonly preview: string;
  /** The verdicts of each round. */
  readonly rounds: readonly { readonly name: string; readonly verdicts: readonly Decision["verdict"][] }[];
  /** Whether an agent changed its mind. */
  readonly moved: boolean;
  /** Whether a call failed. */
  readonly failed: boolean;
  /** Whether an opinion was replaced. */
  readonly edited: boolean;
  /** Only in a triage. Its verdicts are then about the alert's claim. */
  readonly alert?: Pick<AlertResult, "status" | "tool" | "rule" | "line"> | undefined;
  /** Only in a benchmark. `label` is whether the function is vulnerable. */
  readonly known?: { readonly pair: string; readonly label: boolean; readonly wrong: boolean } | undefined;
  /** The chunk that holds the debate, and its place there. */
  readonly at: readonly [chunk: number, position: number];
}

/** What a reader must know before trusting a run. */
export interface Warning {
  readonly kind: "unfinished" | "failed" | "unnamed" | "edited" | "hinted";
  readonly title: string;
  readonly details: readonly string[];
}

/** Something that no agent was shown, and why or what it is. */
export interface Unseen {
  readonly path: string;
  readonly text: string;
}

export interface RunIndex {
  /** Unique in the report. It is never a whole path, as the page may be mailed. */
  readonly name: string;
  readonly command: string;
  readonly createdAt: string;
  readonly roles: readonly { readonly name: string; readonly label: string }[];
  readonly repeats: number;
  readonly spending: Spending;
  readonly warnings: readonly Warning[];
  /** What couldn't be read. */
  readonly skipped: readonly Unseen[];
  /** What else a change did. */
  readonly notes: readonly Unseen[];
  /** The level that `scan --fail-on` named. */
  readonly failOn?: Decision["severity"];
  /** The ref that `scan --diff` named. */
  readonly diff?: string | undefined;
  readonly rows: readonly Row[];
  /** The chunks that, one after another, hold the searchable words of each row. */
  readonly words: readonly number[];
}

/** All that the page unpacks before it shows anything. */
export interface ReportIndex {
  readonly version: string;
  readonly runs: readonly RunIndex[];
  /** A study's variants that have no run yet. */
  readonly notStarted: readonly string[];
  readonly figures?: FigureData | undefined;
}

/**
 * A JSON text cut into distinct `pieces`. To rebuild it, start at index -1, add each of `steps`, and append that
 * piece.
 */
export interface Packed {
  readonly pieces: readonly string[];
  readonly steps: readonly number[];
}
