import { append } from "../../../core/append.js";
import { isHeaderPath } from "../source/language.js";
import { countUpTo } from "../source/lines.js";
import type { StoredFunction } from "./files.js";

/** One call resolves to at most this many definitions of each linkage, which keeps the graph linear in size. */
const MOST_TARGETS = 8;

/** Where a name is used. */
export interface CallSite {
  readonly path: string;
  /** The function that uses it, whose scopes are searched first. */
  readonly name: string;
}

function sharedFolders(left: string, right: string): number {
  let count = 0;
  for (let at = 0; at < left.length && left[at] === right[at]; at++) if (left[at] === "/") count++;
  return count;
}

/** Definitions by a name, each list in the order of paths. */
class DefinitionIndex {
  readonly #external = new Map<string, StoredFunction[]>();
  readonly #inline = new Map<string, StoredFunction[]>();
  readonly #private = new Map<string, StoredFunction[]>();

  add(name: string, one: StoredFunction): void {
    append(!one.outline.isStatic ? this.#external : isHeaderPath(one.path) ? this.#inline : this.#private, name, one);
  }

  keys(): string[] {
    return [this.#external, this.#inline, this.#private].flatMap((kind) => [...kind.keys()]);
  }

  all(name: string): StoredFunction[] {
    return [this.#external, this.#inline, this.#private].flatMap((kind) => kind.get(name) ?? []);
  }

  /** The definitions in the file `path` or, if it has none, the external and header ones in the nearest folders. */
  visibleFrom(path: string, name: string): StoredFunction[] {
    const [external, inline, hidden] = [this.#external, this.#inline, this.#private].map((kind) =>
      around(kind.get(name), path),
    ) as [StoredFunction[], StoredFunction[], StoredFunction[]];
    const own = [...hidden, ...inline, ...external].filter((one) => one.path === path);
    return own.length > 0 ? own : [...nearest(external, path), ...nearest(inline, path)];
  }
}

/** The part of a list sorted by path that lies around `path`. It holds the definitions in the nearest folders. */
function around(sorted: StoredFunction[] | undefined, path: string): StoredFunction[] {
  if (!sorted || sorted.length <= MOST_TARGETS) return sorted ?? [];
  const after = countUpTo(sorted, 0, (one) => (one.path <= path ? 0 : 1));
  return sorted.slice(Math.max(0, after - MOST_TARGETS), after + MOST_TARGETS);
}

/** Those that share the most folders with `path`. */
export function nearest<T extends { readonly path: string }>(some: T[], path: string): T[] {
  if (some.length < 2) return some;
  const most = Math.max(...some.map((one) => sharedFolders(one.path, path)));
  return some.filter((one) => sharedFolders(one.path, path) === most).slice(0, MOST_TARGETS);
}

/** Who calls whom, by names alone. */
export class CallGraph {
  readonly #byFullName = new DefinitionIndex();
  /** `a::B::f` is here as `B::f` and as `f`. */
  readonly #bySuffix = new DefinitionIndex();
  readonly #callers = new Map<StoredFunction, StoredFunction[]>();

  /** `functions` are in the order of their paths. */
  constructor(functions: readonly StoredFunction[]) {
    for (const one of functions) {
      // A region calls functions, but no call leads to it.
      if (one.outline.isRegion) continue;
      this.#byFullName.add(one.name, one);
      for (let at = one.name.indexOf("::"); at >= 0; at = one.name.indexOf("::", at + 2)) {
        this.#bySuffix.add(one.name.slice(at + 2), one);
      }
    }
    for (const one of functions) for (const callee of this.calleesOf(one)) append(this.#callers, callee, one);
  }

  callersOf(one: StoredFunction): readonly StoredFunction[] {
    return this.#callers.get(one) ?? [];
  }

  calleesOf(one: StoredFunction, calls: readonly string[] = one.outline.calls): StoredFunction[] {
    const methods = new Set(one.outline.methodCalls);
    const callees = new Set<StoredFunction>();
    for (const name of calls) {
      const targets = methods.has(name) ? this.#bySuffix.visibleFrom(one.path, name) : this.resolve(name, one);
      for (const target of targets) callees.add(target);
    }
    return [...callees];
  }

  /** The qualified name of every function. */
  names(): string[] {
    return this.#byFullName.keys();
  }

  /** Every function of this name, in any scope or file. */
  named(name: string): StoredFunction[] {
    return [...this.#byFullName.all(name), ...this.#bySuffix.all(name)];
  }

  /** What a name means at a site: the enclosing scopes outwards, then any scope, as a base class or `using` allows. */
  resolve(name: string, site: CallSite): StoredFunction[] {
    for (let end = site.name.lastIndexOf("::"); end > 0; end = site.name.lastIndexOf("::", end - 1)) {
      const scoped = this.#byFullName.visibleFrom(site.path, site.name.slice(0, end + 2) + name);
      if (scoped.length > 0) return scoped;
    }
    const exact = this.#byFullName.visibleFrom(site.path, name);
    if (exact.length > 0 || /\.c$/i.test(site.path)) return exact;
    const anywhere = this.#bySuffix.visibleFrom(site.path, name);
    // Under `using namespace a`, the method `a::B::f` is defined as `B::f`.
    const shorter = name.slice(name.indexOf("::") + 2);
    return anywhere.length === 0 && shorter.includes("::") && shorter !== name ? this.resolve(shorter, site) : anywhere;
  }
}
