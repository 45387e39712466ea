/** A map that forgets its oldest entries, so that it stays small however long a run is. */
export class RecentMap<Value> extends Map<string, Value> {
  override set(key: string, value: Value): this {
    this.delete(key);
    if (this.size >= 4096) this.delete(this.keys().next().value as string);
    return super.set(key, value);
  }
}

const FRESH_MS = 2000;

/** Shares one look-up among the calls made while it runs and for two seconds after. `lookUp` must not reject. */
export function briefly<Value>(lookUp: () => Promise<Value>): () => Promise<Value> {
  let last: Promise<Value> | undefined;
  let staleAt = 0;
  return () => {
    if (last && performance.now() < staleAt) return last;
    staleAt = Number.POSITIVE_INFINITY;
    last = lookUp().finally(() => {
      staleAt = performance.now() + FRESH_MS;
    });
    return last;
  };
}
