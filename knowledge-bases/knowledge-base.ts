import type { Price, Usage } from "../core/chat.js";
import type { Json, JsonObject } from "../core/json.js";

export interface SearchOptions {
  readonly top: number;
  /** Ids that are left out before the top entries are taken. */
  readonly exclude?: ReadonlySet<string>;
}

/** What an agent looks things up in. Making one is free: nothing is read or embedded until a method is called. */
export interface KnowledgeBase<Entry extends { readonly id: string }> {
  readonly name: string;
  /** All but the query that shapes a result: a digest of the entries, and the settings. Small, with no secret. */
  identity(): Promise<JsonObject>;
  /** Every entry. A store that can't list its entries has no such method. */
  entries?(): Promise<readonly Entry[]>;
  /** The ids of its entries that come with the package. Those are all about C. */
  builtInIds?(): Promise<readonly string[]>;
  /** The entries nearest to `query`, best first. */
  search(query: string, options: SearchOptions): Promise<Entry[]>;
}

/** What a logged search needs: a knowledge base, or another way to rank the entries of one. */
export interface Searchable<Found, Query extends Json = string>
  extends Omit<KnowledgeBase<{ readonly id: string }>, "search"> {
  search(query: Query, options: SearchOptions): Promise<Found[]>;
}

/** Lets a run count and limit the requests behind one `embed`. */
export interface EmbeddingMeter {
  /**
   * Called before each request, retries included, with an estimate of its tokens. It rejects to forbid the request.
   * What it returns is then called once, with whether vectors came back and the usage that the service reported.
   */
  beforeSend(estimatedTokens: number): Promise<(answered: boolean, usage: Usage | undefined) => void>;
}

/** Turns text into vectors. Making one is free: nothing is loaded or called until a method is. */
export interface Embedder {
  /** Names the model and every setting that changes a vector. A stored index is rebuilt when it changes. */
  identity(): Promise<JsonObject>;
  /** The most characters of code that the model takes in at once. Longer text is embedded in pieces. */
  readonly maxCharacters: number;
  readonly price?: Price | undefined;
  /** One vector for each text, all of one length. Throws `CallError` or `InputError`. */
  embed(texts: readonly string[], purpose: "query" | "document", meter?: EmbeddingMeter): Promise<Float32Array[]>;
}
