import { posix } from "node:path";
import { append } from "../../../core/append.js";
import type { Declaration } from "../source/declarations.js";
import { isHeaderPath } from "../source/language.js";
import { countUpTo } from "../source/lines.js";
import { nearest } from "./graph.js";

/** For how many files the set of all that they include is kept. */
const MOST_KEPT = 2000;

export interface DeclaringFile {
  /** Relative to the root. */
  readonly path: string;
  readonly declarations: readonly Declaration[];
  slice(start: number, end: number): string;
}

/** A declaration, and its file. */
export interface Placed {
  readonly file: DeclaringFile;
  readonly declaration: Declaration;
}

export function textOf({ file, declaration }: Placed): string {
  return file.slice(declaration.start, declaration.end);
}

function byName(files: readonly DeclaringFile[]): Map<string, Placed[]> {
  const named = new Map<string, Placed[]>();
  for (const file of files) {
    for (const declaration of file.declarations) {
      if (!/^(?:macro|type|global)$/.test(declaration.kind)) continue;
      const placed = { file, declaration };
      for (const name of declaration.names) append(named, name, placed);
    }
  }
  return named;
}

/** A tree's macros, types and globals. Which of them a file sees is told from its `#include` lines, without a build. */
export class DeclarationIndex {
  readonly #named: Map<string, Placed[]>;
  readonly #byFileName = new Map<string, DeclaringFile[]>();
  readonly #byPath = new Map<string, DeclaringFile>();
  /** Each path's place among the files, by which the definitions of a name are sorted. */
  readonly #ranks: ReadonlyMap<string, number>;
  readonly #includes = new WeakMap<DeclaringFile, DeclaringFile[]>();
  readonly #reach = new Map<DeclaringFile, Set<string>>();
  /** The declarations of files that are not in the tree, such as standard input. */
  readonly #outside = new WeakMap<DeclaringFile, Map<string, Placed[]>>();
  /** A scan goes through one file's functions at a time, and they use the same names. */
  #latest: { readonly file: DeclaringFile; readonly meanings: Map<string, Placed[]> } | undefined;

  constructor(files: readonly DeclaringFile[]) {
    this.#named = byName(files);
    this.#ranks = new Map(files.map(({ path }, rank) => [path, rank]));
    for (const file of files) {
      append(this.#byFileName, posix.basename(file.path), file);
      this.#byPath.set(file.path, file);
    }
  }

  /** Whether `file` is the one at `path`, or includes it, directly or not. */
  includes(file: DeclaringFile, path: string): boolean {
    return this.#reachOf(file).has(path);
  }

  #reachOf(file: DeclaringFile): ReadonlySet<string> {
    let reach = this.#reach.get(file);
    if (!reach) {
      const files = new Set([file]);
      for (const one of files) for (const included of this.#includesOf(one)) files.add(included);
      reach = new Set(Array.from(files, (one) => one.path));
      if (this.#reach.size >= MOST_KEPT) this.#reach.clear();
      this.#reach.set(file, reach);
    }
    return reach;
  }

  /** The definitions of a name in these files. Thousands of others may define it too, and are not gone through. */
  #definitionsIn(name: string, paths: ReadonlySet<string>): Placed[] {
    const all = this.#named.get(name) ?? [];
    if (all.length <= paths.size) return all.filter((one) => paths.has(one.file.path));
    const rankOf = (path: string): number => this.#ranks.get(path) ?? -1;
    const upTo = (rank: number): number => countUpTo(all, rank, (one) => rankOf(one.file.path));
    return Array.from(paths, rankOf)
      .sort((a, b) => a - b)
      .flatMap((rank) => all.slice(upTo(rank - 1), upTo(rank)));
  }

  /** The definitions of a name in the file itself, then those in what it includes. */
  visible(name: string, file: DeclaringFile): Placed[] {
    const all = this.#definitionsIn(name, this.#reachOf(file));
    const isInTree = this.#byPath.get(file.path) === file;
    if (isInTree && all.length < 2) return all;
    const included = all.filter((one) => one.file !== file);
    if (isInTree) return [...all.filter((one) => one.file === file), ...included];
    if (!this.#outside.has(file)) this.#outside.set(file, byName([file]));
    return [...(this.#outside.get(file)?.get(name) ?? []), ...included];
  }

  /** What a name most likely means in a file. A build may include a header by itself, so one in no `#include` counts last. */
  meant(name: string, file: DeclaringFile): Placed[] {
    if (this.#latest?.file !== file) this.#latest = { file, meanings: new Map() };
    let meaning = this.#latest.meanings.get(name);
    if (!meaning) {
      meaning = this.#lookUp(name, file);
      this.#latest.meanings.set(name, meaning);
    }
    return meaning;
  }

  #lookUp(name: string, file: DeclaringFile): Placed[] {
    if (!this.#named.has(name) && this.#byPath.get(file.path) === file) return [];
    const visible = this.visible(name, file);
    const own = visible.filter((one) => one.file === file);
    if (visible.length > 0) return own.length > 0 ? own : visible;
    const all = /^[A-Z_].|_t$/.test(name) ? (this.#named.get(name) ?? []) : [];
    return all.every((one) => one.file === all[0]?.file && isHeaderPath(one.file.path)) ? all : [];
  }

  /** Whether a name in `file` may mean its definition at `path`, which may have been removed. */
  mayMean(name: string, file: DeclaringFile, { path, isExternal }: { path: string; isExternal: boolean }): boolean {
    const definer = this.#byPath.get(path);
    if (this.includes(file, path) || (definer && this.includes(definer, file.path))) return true;
    if (!isExternal && !isHeaderPath(path)) return false;
    const visible = this.visible(name, file);
    if (isExternal) return visible.some((one) => /\bextern\b/.test(textOf(one)));
    return visible.length === 0;
  }

  #includesOf(file: DeclaringFile): DeclaringFile[] {
    const included =
      this.#includes.get(file) ??
      file.declarations.flatMap(({ kind, start, end }) => {
        const [, name] = (kind === "directive" && /include\w*\s*["<]([^">]+)/.exec(file.slice(start, end))) || [];
        if (name === undefined) return [];
        const beside = this.#byPath.get(posix.join(posix.dirname(file.path), name));
        const ending = `/${name.replace(/^(?:\.\.?\/)+/, "")}`;
        const namesakes = beside ? [] : (this.#byFileName.get(posix.basename(name)) ?? []);
        return (
          beside ??
          nearest(
            namesakes.filter(({ path }) => `/${path}`.endsWith(ending)),
            file.path,
          )
        );
      });
    this.#includes.set(file, included);
    return included;
  }
}
