const STATE = Symbol("lazy members");

interface State {
  readonly stored: Record<string, unknown>;
  readonly values: Record<string, unknown>;
  readonly read: (stored: unknown) => unknown;
}

/** Shared, because V8 frees an object that has its own accessors only in a full garbage collection. */
const accessors = new Map<string, PropertyDescriptor>();

function accessorOf(key: string): PropertyDescriptor {
  return {
    enumerable: true,
    get(this: { [STATE]: State }): unknown {
      const { stored, values, read } = this[STATE];
      if (!(key in values)) values[key] = read(stored[key]);
      return values[key];
    },
    set(this: { [STATE]: State }, value: unknown): void {
      this[STATE].values[key] = value;
    },
  };
}

/** Adds each member of `stored` to `target`, as what `read` makes of it when it is first used. */
export function withLazyMembers(target: object, stored: State["stored"], read: State["read"]): object {
  Object.defineProperty(target, STATE, { value: { stored, values: {}, read } satisfies State });
  for (const key of Object.keys(stored)) {
    if (!accessors.has(key)) accessors.set(key, accessorOf(key));
    Object.defineProperty(target, key, accessors.get(key) as PropertyDescriptor);
  }
  return target;
}
