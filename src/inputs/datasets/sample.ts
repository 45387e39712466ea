import type { Neighbour, Subject } from "../../../core/subject.js";

/** What a dataset knows of a flaw. None of it may reach an agent. */
export interface Truth {
  /** Normalised. Per-CWE tables use the first. */
  readonly cwe: readonly string[];
  readonly cve?: string | undefined;
  /** The fixing commit's hash, in lower case. */
  readonly commit?: string | undefined;
  readonly description?: string | undefined;
  readonly commitMessage?: string | undefined;
  readonly patch?: string | undefined;
  readonly project?: string | undefined;
}

/** The functions around one half of a pair, at that half's commit. */
export interface Surroundings {
  readonly callers: readonly string[];
  readonly callees: readonly string[];
  /** Those whose code the record has. */
  readonly bodies: readonly Neighbour[];
}

export interface LabelledFunction {
  readonly code: string;
  readonly vulnerable: boolean;
  readonly language: Subject["language"];
  readonly name?: string | undefined;
  readonly surroundings?: Surroundings | undefined;
}

export const datasetFormats = ["primevul", "pairvul", "jitvul", "sven", "reposvul", "pairs", "functions"] as const;

export type DatasetFormat = (typeof datasetFormats)[number];

/** A pair, or a single labelled function: the unit that is sampled and scored. */
export interface Sample {
  /** Unique among the samples that are read together, and the same wherever the files lie. */
  readonly id: string;
  /** The file and line of its record, for messages. */
  readonly place: string;
  readonly format: DatasetFormat;
  readonly truth: Truth;
  /** When the flaw was fixed, as the record writes it. */
  readonly date?: string | undefined;
  /** Where the record says that its code comes from, and under what terms. */
  readonly source?: string | undefined;
  readonly licence?: string | undefined;
  /** Of a pair, the vulnerable half and then the fixed one. */
  readonly functions: readonly [LabelledFunction] | readonly [LabelledFunction, LabelledFunction];
}
