import { createReadStream, statSync } from "node:fs";
import type { CodeMap } from "../../core/code-map.js";
import { InputError } from "../../core/errors.js";
import { digest } from "../../core/json.js";
import type { Notify } from "../../core/notices.js";
import type { Context, Subject } from "../../core/subject.js";
import { withDefinitions } from "../inputs/context/definitions.js";
import { DeclarationIndex } from "../inputs/repository/declarations.js";
import { bytesOf, sourceBytesIn, sourceOf } from "../inputs/repository/files.js";
import { openRepository, type Repository, type SourceFile } from "../inputs/repository/repository.js";
import { relativePath } from "../inputs/repository/root.js";
import { blankComments } from "../inputs/source/comments.js";
import { labelOf, type SourceFunction } from "../inputs/source/functions.js";
import { decodeText } from "../io/files/decode.js";
import { suggestion } from "../io/files/validate.js";
import type { Item } from "../run/log/format.js";
import type { ChangeNote } from "./change/notes.js";
import { ChangePlan, type Planned } from "./change/plan.js";
import { repositoryCodeMap } from "./code-map.js";
import type { Baseline } from "./gate/baseline.js";
import { type EarlierDecoding, earlierDecoding, earlierText } from "./gate/earlier-decoding.js";
import type { ScanAbout } from "./gate/finding-status.js";
import { fingerprintOf } from "./gate/fingerprint.js";
import { type Suppression, suppressionOf, warnOfUnattached } from "./gate/suppression.js";
import type { Scope, ScopeOptions, Skipped } from "./scope.js";

export type { Skipped } from "./scope.js";

export interface Selection extends ScopeOptions {
  /** Review only the functions of this name, or of these. */
  readonly function?: string | readonly string[];
  /** What the path `-` stands for. */
  readonly stdin?: string | Uint8Array;
  /** Show agents spaces in place of comments. Unless set, only with `diff`. */
  readonly blankComments?: boolean;
  /** With `diff`: a finding doesn't fail the scan if the agents say that it was there before the change. */
  readonly onlyIntroduced?: boolean;
}

function idOf(path: string, { startLine, name, macroName = name }: SourceFunction): string {
  return `${path}:${startLine}:${macroName}`;
}

/** Standard input and pipes are in no tree, so their functions are shown only their own file's definitions. */
function contextWithin({ text, declarations }: SourceFile): (one: SourceFunction) => Context {
  const file = { path: "-", declarations, slice: (start: number, end: number) => text.slice(start, end) };
  const index = new DeclarationIndex([file]);
  return (one) => withDefinitions({ callers: [], callees: [] }, one, file, index);
}

/** Turns a scope's files into the functions to review. */
export class Sources {
  /** Complete once `items` has been read. */
  readonly skipped: Skipped[];
  notes: ChangeNote[] = [];
  /** The ids of a resumed run's functions that have no question, which stay in it even if only their comments changed. */
  logged: ReadonlySet<string> = new Set();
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
    const planned = await this.#plan();
    for (const path of new Set([...this.#scope.targets.map(({ path }) => path), ...(planned?.keys() ?? [])])) {
      for await (const item of this.#itemsOf(path, withContext, planned && (planned.get(path) ?? []))) {
        found++;
        yield item;
      }
    }
    if ((found === 0 || this.#unmatched.size > 0) && !this.#scope.base) throw new InputError(this.#whyNone());
    for (const wanted of this.#unmatched) {
      const message = `No changed function is named "${wanted}". ${suggestion(wanted, [...this.#otherNames])}`;
      this.#notify({ kind: "warning", message: message.trim() });
    }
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

  /** In a diff, what to review in each file. */
  async #plan(): Promise<ChangePlan["planned"] | undefined> {
    if (!this.#scope.base) return undefined;
    const accepted = new Set(Array.from(this.#baseline?.values() ?? [], (entry) => `${entry.path}\0${entry.function}`));
    const plan = await ChangePlan.of(this.#scope, this.#scope.base, this.#repository, {
      blanksComments: this.#blanks,
      isChosen: (one) => this.#isChosen(one),
      isAccepted: (subpath, name) => accepted.has(`${subpath}\0${name}`),
    });
    this.skipped.push(...plan.skipped);
    this.notes = plan.notes.list();
    return plan.planned;
  }

  /** What is to be reviewed in a file: all its chosen functions or, in a diff, what is `planned`. */
  #chosenIn(
    path: string,
    file: SourceFile,
    planned?: readonly Planned[],
  ): (Partial<Planned> & Pick<Planned, "code">)[] {
    if (!planned) {
      for (const { startLine, endLine, reason } of file.unread)
        this.skipped.push({ path, reason: `lines ${startLine} to ${endLine}: ${reason}` });
      return file.functions.filter((one) => this.#isChosen(one)).map((code) => ({ code }));
    }
    const ids = new Set(planned.map(({ code }) => idOf(path, code)));
    const kept = file.functions.filter((one) => this.logged.has(idOf(path, one)) && !ids.has(idOf(path, one)));
    return [...planned, ...kept.map((code) => ({ code }))];
  }

  async *#itemsOf(path: string, withContext: boolean, planned?: readonly Planned[]): AsyncGenerator<Item> {
    const stream = await this.#streamAt(path);
    if (stream) this.#streams.add(path);
    const file = await (stream ? sourceOf(stream, path) : this.#repository.read(path));
    if ("refused" in file) {
      if (planned?.length !== 0) this.skipped.push({ path, reason: file.refused });
      return;
    }
    this.#isBlank &&= file.text.trim() === "";
    warnOfUnattached(file.text, file.functions, path, this.#notify);
    const repositoryPath = stream ? path : relativePath(this.#scope.origin, path);
    const earlier = earlierDecoding(path, stream);
    const seen = new Map<string, number>();
    const contextOf = stream ? contextWithin(file) : (one: SourceFunction) => this.#repository.contextOf(path, one);
    for (const { code: one, question, dependencies } of this.#chosenIn(path, file, planned)) {
      const { name, startLine } = one;
      const place = idOf(path, one);
      const count = (seen.get(place) ?? 0) + 1;
      seen.set(place, count);
      const id = count > 1 ? `${place}#${count}` : place;
      const code = this.#blanks ? blankComments(one.code) : one.code;
      const subject: Subject = {
        id,
        code,
        language: file.language,
        startLine,
        name,
        path,
        ...(question && { question }),
      };
      const context = withContext ? await contextOf(one) : undefined;
      const hasContext = context && Object.values(context).some((list) => list.length > 0);
      const fingerprint = (await this.#acceptedFingerprintOf(path, one, earlier)) ?? fingerprintOf(repositoryPath, one);
      const suppression = this.#suppressionOf(path, file, one);
      const changeFingerprint = dependencies && digest([fingerprint, dependencies]);
      const about: ScanAbout = {
        repositoryPath,
        fingerprint,
        ...(changeFingerprint && { changeFingerprint }),
        ...(this.#selection.onlyIntroduced && { onlyIntroduced: true }),
        ...(suppression && { suppression }),
        ...(this.#baseline && { inBaseline: this.#baseline.has(changeFingerprint ?? fingerprint) }),
      };
      yield { subject: hasContext ? { ...subject, context } : subject, about };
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

  /** In a diff none counts: what is reviewed there has changed, or depends on what has. */
  #suppressionOf(path: string, { text }: SourceFile, one: SourceFunction): Suppression | undefined {
    const suppression = suppressionOf(text, one, { path, notify: this.#notify });
    if (!suppression || !this.#scope.base) return suppression;
    const message = `${path}, line ${suppression.line}: this suppression is not at the merge base, or the code of ${one.name} or a definition that it uses has changed since, so it doesn't count.`;
    this.#notify({ kind: "warning", message });
    return undefined;
  }

  /** The bytes of standard input or a named pipe, which can be read only once. */
  async #streamAt(path: string): Promise<Buffer | undefined> {
    const { stdin } = this.#selection;
    if (path !== "-") {
      const isPipe = !this.#scope.base && statSync(path, { throwIfNoEntry: false })?.isFIFO();
      return isPipe ? sourceBytesIn(createReadStream(path)) : undefined;
    }
    if (stdin === undefined) throw new InputError("The path - needs the option stdin.");
    return Buffer.from(stdin);
  }

  #isChosen({ name }: { readonly name: string }): boolean {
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
