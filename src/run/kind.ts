import type { CodeMap } from "../../core/code-map.js";
import type { ListedBase } from "../../core/seam.js";
import type { Item, Manifest } from "./log/format.js";
import type { Run } from "./log/run.js";
import type { Task } from "./task.js";

/** The ids that a function's searches must leave out. */
export type Exclusions = (item: Item, base: ListedBase) => Promise<readonly string[]>;

/** What a function's tools answer from, if anything. It must do no work until it is asked. */
export type CodeMaps = (item: Item) => CodeMap | undefined;

/** What sets one command's runs apart. The command defines it, so the code that carries out runs names no command. */
export interface RunKind {
  /** Stored in `run.json`. */
  readonly command: string;
  /** What is done with each item in place of a review. */
  readonly task?: Task | undefined;
  /** Whether the protocol may write a report on each finding. */
  readonly reports?: boolean | undefined;
  /** Whether agents are asked for a severity and a fix. */
  readonly rates?: boolean | undefined;
  /** Reads the file that the config's `guidance` names. A kind without this gives its agents no guidance. */
  readonly readGuidance?: ((path: string) => Promise<string | undefined>) | undefined;
  readonly exclusions?: Exclusions | undefined;
  readonly codeMaps?: CodeMaps | undefined;
  /** The CWE that `hint: truth` gives the agents. Only a benchmark knows one. */
  readonly trueCwe?: ((item: Item) => string | undefined) | undefined;
  /** Writes the command's own files into the folder of a run that has ended. */
  readonly finish?: ((run: Run) => Promise<void>) | undefined;
}

/** Finds the kind of a run that is stored, or announced to workers. */
export type KindOf = (manifest: Pick<Manifest, "command" | "settings">) => Promise<RunKind>;
