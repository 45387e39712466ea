import { resolve } from "node:path";
import { setImmediate } from "node:timers/promises";
import { digest } from "../../../core/json.js";
import type { Notify } from "../../../core/notices.js";
import type { Context, Neighbour } from "../../../core/subject.js";
import { withDefinitions } from "../context/definitions.js";
import { nearestContext } from "../context/nearest.js";
import type { SourceFunction } from "../source/functions.js";
import { countUpTo } from "../source/lines.js";
import { DeclarationIndex } from "./declarations.js";
import { Files, type ParsedFile, type Refusal, type SourceFile, type StoredFunction } from "./files.js";
import { CallGraph } from "./graph.js";
import { isFolder, type Root, relativePath } from "./root.js";
import { sourceFilesIn } from "./walk.js";

export type { Refusal, SourceFile } from "./files.js";

/** From this many files on, reading the call graph takes long enough to say how to shorten it. */
const MANY_FILES = 3000;

export interface RepositoryOptions {
  /** Blanks the comments of neighbours and definitions. `read` still gives a file as it is written. */
  readonly blankComments?: boolean | undefined;
  /** Globs of what to leave out of the call graph. */
  readonly exclude?: readonly string[] | undefined;
  readonly notify?: Notify | undefined;
}

/** A function in the tree. Its path is relative to the root, and its code is read when it is asked for. */
export type Definition = Neighbour & { readonly path: string; readonly outline: { readonly startLine: number } };

/** Every file that could be read, and what they declare. */
type Tree = { readonly files: readonly ParsedFile[]; readonly declarations: DeclarationIndex };
type Index = Tree & { readonly graph: CallGraph; readonly digests: ReadonlyMap<string, string> };

/** Opens a tree without reading any of it yet. */
export function openRepository(root: Root | string, options: RepositoryOptions = {}): Repository {
  return new Repository(typeof root === "string" ? { folder: resolve(root) } : root, options);
}

/** A tree's source files and, built on first use, their call graph. */
export class Repository {
  readonly root: Root;
  readonly #options: RepositoryOptions;
  readonly #files: Files;
  readonly #graphsOfExcludedFiles = new Map<string, CallGraph>();
  #indexing: Promise<Index> | undefined;

  constructor(root: Root, options: RepositoryOptions) {
    this.root = root;
    this.#options = options;
    this.#files = new Files(root.folder, options.blankComments ?? false);
  }

  /** `path` is absolute or relative to the working folder. */
  read(path: string): Promise<SourceFile | Refusal> {
    return this.#files.read(relativePath(this.root.folder, path));
  }

  /** The definitions that code in the file `path` uses and, if it is one of its functions, its nearest callers and callees. */
  async contextOf(
    path: string,
    own: Pick<SourceFunction, "name" | "code" | "startLine" | "endLine">,
  ): Promise<Context> {
    const subpath = relativePath(this.root.folder, path);
    const [neighbours, file] = [await this.#neighboursOf(subpath, own), await this.#files.parse(subpath)];
    return "refused" in file ? neighbours : withDefinitions(neighbours, own, file, (await this.#index()).declarations);
  }

  /** The tree's files, with any of `subpaths` that it ignores. */
  async tree(subpaths: readonly string[]): Promise<Tree> {
    const { files, declarations } = await this.#index();
    const named = await Promise.all(subpaths.map((subpath) => this.#files.parse(subpath)));
    return {
      files: [...new Set([...files, ...named.flatMap((one) => ("refused" in one ? [] : [one]))])],
      declarations,
    };
  }

  async #neighboursOf(
    subpath: string,
    { name, startLine }: Pick<SourceFunction, "name" | "startLine">,
  ): Promise<Context> {
    const { graph, digests } = await this.#index();
    const functions = await this.functionsOf(subpath);
    let at = countUpTo(functions, startLine - 1, ({ outline }) => outline.startLine);
    while (functions[at]?.outline.startLine === startLine && functions[at]?.name !== name) at++;
    const one = functions[at];
    if (one?.outline.startLine !== startLine) return { callers: [], callees: [] };
    const all = digests.has(subpath)
      ? { callers: graph.callersOf(one), callees: graph.calleesOf(one) }
      : this.#contextInExcludedFile(one, functions, graph);
    const { callers, callees } = nearestContext(one.code, all, one);
    const plain = (some: readonly Neighbour[]): Neighbour[] =>
      some.map(({ name, code, path }) => ({ name, code, path })).filter(({ code }) => code !== "");
    return { callers: plain(callers), callees: plain(callees) };
  }

  /**
   * What `name` means in the file `fromPath`, which is absolute or relative to the root. Without a file, or if it can
   * reach none, every function of that name.
   */
  async definitionsOf(name: string, fromPath?: string): Promise<Definition[]> {
    return this.#lookUp((await this.#index()).graph, name, fromPath);
  }

  async callersOf(name: string, fromPath?: string): Promise<Definition[]> {
    const { graph } = await this.#index();
    return [...new Set(this.#lookUp(graph, name, fromPath).flatMap((one) => graph.callersOf(one)))];
  }

  async calleesOf(name: string, fromPath?: string): Promise<Definition[]> {
    const { graph } = await this.#index();
    return [...new Set(this.#lookUp(graph, name, fromPath).flatMap((one) => graph.calleesOf(one)))];
  }

  async names(): Promise<string[]> {
    return (await this.#index()).graph.names();
  }

  /** Changes whenever an answer about the graph could. It doesn't depend on where the root is. */
  async digest(): Promise<string> {
    return digest([this.#options.blankComments ?? false, [...(await this.#index()).digests]]);
  }

  #lookUp(graph: CallGraph, name: string, fromPath: string | undefined): StoredFunction[] {
    const { folder } = this.root;
    const seen = fromPath
      ? graph.resolve(name, { path: relativePath(folder, resolve(folder, fromPath)), name: "" })
      : [];
    return seen.length > 0 ? seen : graph.named(name);
  }

  /**
   * For a named file that the graph leaves out: callees come from the whole tree, callers only from the file itself.
   */
  #contextInExcludedFile(one: StoredFunction, functions: StoredFunction[], graph: CallGraph): Context {
    const own = this.#graphsOfExcludedFiles.get(one.path) ?? new CallGraph(functions);
    this.#graphsOfExcludedFiles.set(one.path, own);
    const others = one.outline.calls.filter((name) => own.calleesOf(one, [name]).length === 0);
    return { callers: own.callersOf(one), callees: [...own.calleesOf(one), ...graph.calleesOf(one, others)] };
  }

  async functionsOf(subpath: string): Promise<StoredFunction[]> {
    const parsed = await this.#files.parse(subpath);
    return "refused" in parsed ? [] : parsed.functions;
  }

  #index(): Promise<Index> {
    this.#indexing ??= this.#buildIndex();
    return this.#indexing;
  }

  async #buildIndex(): Promise<Index> {
    const { root } = this;
    const { exclude, notify } = this.#options;
    const paths = (root.only ?? [root.folder]).flatMap((path) =>
      isFolder(path) ? sourceFilesIn(path, { exclude, root }).files : [path],
    );
    const subpaths = [...new Set(paths.map((path) => relativePath(root.folder, path)))].sort();
    if (subpaths.length >= MANY_FILES) {
      const message = `The call graph covers ${subpaths.length} files. --exclude leaves folders out of it, and --no-context skips it.`;
      notify?.({ kind: "info", message });
    }
    const digests = new Map<string, string>();
    const files: ParsedFile[] = [];
    for (const [index, subpath] of subpaths.entries()) {
      const parsed = await this.#files.parse(subpath);
      if (!("refused" in parsed)) {
        files.push(parsed);
        if (parsed.functions.length > 0) digests.set(subpath, parsed.digest);
      }
      // A small tree needs no progress line. In a large one, yielding lets signal handlers run.
      if (subpaths.length < 200) continue;
      notify?.({ kind: "progress", message: "Reading the call graph", done: index + 1, total: subpaths.length });
      await setImmediate();
    }
    const graph = new CallGraph(files.flatMap(({ functions }) => functions));
    return { graph, digests, files, declarations: new DeclarationIndex(files) };
  }
}
