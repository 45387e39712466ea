import { statSync } from "node:fs";
import { readFile } from "node:fs/promises";
import type { CodeMap } from "../../core/code-map.js";
import { InputError } from "../../core/errors.js";
import type { Notify } from "../../core/notices.js";
import type { Subject } from "../../core/subject.js";
import { bytesOf, sourceOf } from "../inputs/repository/files.js";
import { openRepository, type Refusal, type Repository, type SourceFile } from "../inputs/repository/repository.js";
import { relativePath } from "../inputs/repository/root.js";
import { blankComments } from "../inputs/source/comments.js";
import { labelOf, type SourceFunction } from "../inputs/source/functions.js";
import { decodeText } from "../io/files/decode.js";
import { suggestion } from "../io/files/validate.js";
import type { Item } from "../run/log/format.js";
import { repositoryCodeMap } from "./code-map.js";
import type { Baseline } from "./gate/baseline.js";
import { type EarlierDecoding, earlierDecoding, earlierText } from "./gate/earlier-decoding.js";
import type { ScanAbout } from "./gate/finding-status.js";
import { fingerprintOf } from "./gate/fingerprint.js";
import { type Suppression, suppressionOf, warnOfUnattached } from "./gate/suppression.js";
import type { Scope, ScopeOptions, Skipped, Target } from "./scope.js";
import { touchedIn } from "./touched.js";
import { earlierSuppressions } from "./waivers.js";

export type { Skipped } from "./scope.js";

export interface Selection extends ScopeOptions {
  /** Review only the functions of this name, or of these. */
  readonly function?: string | readonly string[];
  /** What the path `-` stands for. */
  readonly stdin?: string | Uint8Array;
  /** Show agents spaces in place of comments. Unless set, only with `diff`. */
  readonly blankComments?: boolean;
}

/** Turns a scope's files into the functions to review. */
export class Sources {
  /** Complete once `items` has been read. */
  readonly skipped: Skipped[];
  readonly #scope: Scope;
  readonly #selection: Selection;
  readonly #notify: Notify;
  readonly #baseline: Baseline | undefined;
  readonly #blanks: boolean;
  readonly #repository: Repository;
  readonly #otherNames = new Set<string>();
  /** The names in `function` that no function has had so far. */
  readonly #unmatched: Set<string>;
  readonly #streams = new Set<string>();
  #linesOutside = 0;
  #isBlank = true;

  constructor(scope: Scope, selection: Selection, notify: Notify, baseline?: Baseline) {
    this.#baseline = baseline;
    this.skipped = [...scope.skipped];
    this.#scope = scope;
    this.#selection = selection;
    this.#notify = notify;
    this.#unmatched = new Set([selection.function ?? []].flat());
    this.#blanks = selection.blankComments ?? scope.base !== undefined;
    this.#repository = openRepository(scope.root, { blankComments: this.#blanks, exclude: selection.exclude, notify });
  }

  /** Outside a diff, it is an error if there is none. */
  async *items(withContext: boolean): AsyncGenerator<Item> {
    let found = 0;
    for (const target of this.#scope.targets) {
      for await (const item of this.#itemsOf(target, withContext)) {
        found++;
        yield item;
      }
    }
    if ((found === 0 || this.#unmatched.size > 0) && !this.#scope.base) throw new InputError(this.#whyNone());
    for (const wanted of this.#unmatched) {
      const message = `No changed function is named "${wanted}". ${suggestion(wanted, [...this.#otherNames])}`;
      this.#notify({ kind: "warning", message: message.trim() });
    }
    if (this.#linesOutside === 0) return;
    const message = `Changed lines outside functions, such as macros and types, are not reviewed: ${this.#linesOutside}.`;
    this.#notify({ kind: "info", message });
  }

  /** Whether a logged function's code still starts on its line of its file, by today's decoding or an earlier one. */
  holds({ path = "-", startLine, code }: Subject): boolean {
    const bytes = path === "-" ? undefined : bytesOf(path);
    if (!bytes || "refused" in bytes) return false;
    return [decodeText(bytes) ?? "", earlierText(bytes)].some((text) => {
      const lines = (this.#blanks ? blankComments(text) : text).split("\n").slice(startLine - 1);
      const at = lines.join("\n").indexOf(code);
      return at >= 0 && at < (lines[0]?.length ?? 0);
    });
  }

  /** The call graph that agents' tools query. Standard input and pipes have none. */
  codeMapOf({ subject }: Item): CodeMap | undefined {
    if (subject.path === undefined || this.#streams.has(subject.path)) return undefined;
    return repositoryCodeMap(this.#repository, subject, relativePath(this.#scope.root.folder, subject.path));
  }

  async *#itemsOf({ path, was }: Target, withContext: boolean): AsyncGenerator<Item> {
    const stream = await this.#streamAt(path);
    if (stream) this.#streams.add(path);
    const file = await (stream ? sourceOf(stream, path) : this.#repository.read(path));
    if ("refused" in file) {
      this.skipped.push({ path, reason: file.refused });
      return;
    }
    this.#isBlank &&= file.text.trim() === "";
    const before = await this.#atBase(was);
    const touched = this.#scope.base ? touchedIn(file, before) : { ...file, linesOutside: 0 };
    this.#linesOutside += touched.linesOutside;
    for (const { startLine, endLine, reason } of touched.unread)
      this.skipped.push({ path, reason: `lines ${startLine} to ${endLine}: ${reason}` });
    const wasAtBase = this.#scope.base && earlierSuppressions(file, before);
    warnOfUnattached(file.text, file.functions, path, this.#notify);
    const repositoryPath = stream ? path : relativePath(this.#scope.origin, path);
    const earlier = earlierDecoding(path, stream);
    const seen = new Map<string, number>();
    for (const one of touched.functions.filter((one) => this.#isChosen(one))) {
      const { name, startLine } = one;
      const place = `${path}:${startLine}:${one.macroName ?? name}`;
      const count = (seen.get(place) ?? 0) + 1;
      seen.set(place, count);
      const id = count > 1 ? `${place}#${count}` : place;
      const code = this.#blanks ? blankComments(one.code) : one.code;
      const subject: Subject = { id, code, language: file.language, startLine, name, path };
      const context = withContext && !stream ? await this.#repository.contextOf(path, one) : undefined;
      const hasNeighbours = context && context.callers.length + context.callees.length > 0;
      const fingerprint = (await this.#acceptedFingerprintOf(path, one, earlier)) ?? fingerprintOf(repositoryPath, one);
      const suppression = this.#suppressionOf(path, file, one, wasAtBase);
      const about: ScanAbout = {
        repositoryPath,
        fingerprint,
        ...(suppression && { suppression }),
        ...(this.#baseline && { inBaseline: this.#baseline.has(fingerprint) }),
      };
      yield { subject: hasNeighbours ? { ...subject, context } : subject, about };
    }
  }

  /**
   * The fingerprint under which the baseline holds a function. In a stored one, paths outside git may start at the
   * folder that was scanned, and non-ASCII text may have been decoded otherwise.
   */
  async #acceptedFingerprintOf(
    path: string,
    one: SourceFunction,
    earlier: EarlierDecoding,
  ): Promise<string | undefined> {
    if (!this.#baseline?.size) return undefined;
    const folders = new Set([this.#scope.origin, this.#scope.root.folder]);
    const paths = this.#streams.has(path) ? [path] : Array.from(folders, (folder) => relativePath(folder, path));
    const accepted = (version: SourceFunction | undefined): string | undefined =>
      version && paths.map((from) => fingerprintOf(from, version)).find((found) => this.#baseline?.has(found));
    return accepted(one) ?? accepted(await earlier(one));
  }

  #suppressionOf(
    path: string,
    { text }: SourceFile,
    one: SourceFunction,
    wasAtBase?: ReturnType<typeof earlierSuppressions>,
  ): Suppression | undefined {
    const suppression = suppressionOf(text, one, { path, notify: this.#notify });
    if (!suppression || !wasAtBase || wasAtBase(one, suppression)) return suppression;
    const message = `${path}, line ${suppression.line}: this suppression is not at the merge base, or the code of ${one.name} has changed since, so it doesn't count.`;
    this.#notify({ kind: "warning", message });
    return undefined;
  }

  /** The bytes of standard input or a named pipe, which can be read only once. */
  async #streamAt(path: string): Promise<Buffer | undefined> {
    const { stdin } = this.#selection;
    if (path !== "-") {
      const isPipe = !this.#scope.base && statSync(path, { throwIfNoEntry: false })?.isFIFO();
      return isPipe ? readFile(path) : undefined;
    }
    if (stdin === undefined) throw new InputError("The path - needs the option stdin.");
    return Buffer.from(stdin);
  }

  async #atBase(path: string | undefined): Promise<SourceFile | undefined> {
    const bytes = path && (await this.#scope.base?.read(path));
    const file: SourceFile | Refusal | undefined = bytes ? await sourceOf(bytes, path) : undefined;
    return file && "text" in file ? file : undefined;
  }

  #isChosen({ name }: SourceFunction): boolean {
    if (this.#selection.function === undefined) return true;
    const matched = [this.#selection.function]
      .flat()
      .filter((wanted) => name === wanted || name.endsWith(`::${wanted}`));
    for (const wanted of matched) this.#unmatched.delete(wanted);
    this.#otherNames.add(name);
    return matched.length > 0;
  }

  #whyNone(): string {
    const [first, ...others] = this.#scope.targets;
    const where = first && others.length === 0 ? labelOf(first.path) : `the ${others.length + 1} files`;
    const [wanted = ""] = this.#unmatched;
    if (this.#otherNames.size > 0)
      return `${where}: no function is named "${wanted}". ${suggestion(wanted, [...this.#otherNames])}`;
    if (this.skipped[0]) return `${labelOf(this.skipped[0].path)}: ${this.skipped[0].reason}.`;
    if (!first) return "No C or C++ file is in the named folders, once ignored and excluded ones are left out.";
    return `${where}: ${this.#isBlank ? "it is empty" : "no C or C++ function is defined there"}.`;
  }
}
