/** A question about the code around the function under review. */
export interface CodeQuery {
  readonly want: "callers" | "callees" | "body";
  /** A function's name, as a model wrote it. */
  readonly name: string;
  /** The most functions to give. */
  readonly most: number;
}

/** `code` is given only when the body was asked for. */
export interface MappedFunction {
  readonly name: string;
  readonly path?: string | undefined;
  readonly code?: string | undefined;
}

export type CodeAnswer =
  /** `total` also counts those beyond the query's `most`. */
  | { readonly kind: "found"; readonly functions: readonly MappedFunction[]; readonly total: number }
  /** The map has no function of that name. */
  | { readonly kind: "unknown"; readonly nearest: readonly string[] }
  /** The map knows the function, but not this about it. That is not the same as there being none. */
  | { readonly kind: "unrecorded" };

/** The program around one function under review. Questions and answers are JSON, so they can cross a network. */
export interface CodeMap {
  /** Changes whenever an answer could. */
  digest(): Promise<string>;
  lookUp(query: CodeQuery): Promise<CodeAnswer>;
}
