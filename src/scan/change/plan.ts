import { join } from "node:path";
import { append } from "../../../core/append.js";
import { digest } from "../../../core/json.js";
import { lineDiff } from "../../../core/line-diff.js";
import type { Change, ChangedDefinition } from "../../../core/question.js";
import { compareFiles, type Edit, takePairs } from "../../inputs/change/compare.js";
import type { Part } from "../../inputs/change/parts.js";
import { type Use, Users } from "../../inputs/change/users.js";
import type { Base } from "../../inputs/git/base.js";
import { type SourceFile, type StoredFunction, sourceOf } from "../../inputs/repository/files.js";
import type { Repository } from "../../inputs/repository/repository.js";
import { relativePath } from "../../inputs/repository/root.js";
import { blankComments } from "../../inputs/source/comments.js";
import type { SourceFunction } from "../../inputs/source/functions.js";
import type { Scope, Skipped } from "../scope.js";
import { type ChangedSource, type DefinitionEdit, type Differ, definitionEditsOf } from "./definitions.js";
import { Notes, usersMessage } from "./notes.js";
import { standingAlone } from "./standing-alone.js";

/** How many unchanged users of one changed definition are reviewed. */
const MOST_USERS = 10;
/** The characters of changed definitions that are shown beside one function. */
const ROOM = 12_000;
/** Of users that are equally near, those with more of these come first. */
const RISKY = /\[|\b\w*(?:alloc|free|mem(?:cpy|move|set)|strn?c(?:py|at)|printf|scanf|gets|read|recv)\w*\s*\(/g;

/** Code to review, and what the change did to it. */
export interface Planned {
  readonly code: SourceFunction;
  readonly question: Change;
  /** Identifies the changed definitions that it depends on, if there are any. */
  readonly dependencies?: string | undefined;
}

export interface PlanOptions {
  readonly blanksComments: boolean;
  readonly isChosen: (one: { readonly name: string }) => boolean;
  /** Whether a baseline holds a function of this name in this file. Such a user is known to be flawed. */
  readonly isAccepted: (subpath: string, name: string) => boolean;
}

/** A function to review, with the changed definitions that it depends on. */
interface Review {
  readonly path: string;
  readonly code: SourceFunction;
  readonly edit?: Edit;
  readonly uses: Map<DefinitionEdit, Use>;
}

function placeOf(subpath: string, { name, startLine, endLine }: Omit<SourceFunction, "code">): string {
  return [subpath, startLine, endLine, name].join("\0");
}

/** Works out what to review of a change, and accounts for the rest of it. */
export class ChangePlan {
  /** By the path that is shown to the user. */
  readonly planned = new Map<string, Planned[]>();
  readonly skipped: Skipped[] = [];
  readonly notes = new Notes();
  readonly #scope: Scope;
  readonly #base: Base;
  readonly #repository: Repository;
  readonly #options: PlanOptions;
  readonly #reviews = new Map<string, Review[]>();

  private constructor(scope: Scope, base: Base, repository: Repository, options: PlanOptions) {
    this.#scope = scope;
    this.#base = base;
    this.#repository = repository;
    this.#options = options;
  }

  static async of(scope: Scope, base: Base, repository: Repository, options: PlanOptions): Promise<ChangePlan> {
    const plan = new ChangePlan(scope, base, repository, options);
    const sources = await plan.#compare();
    plan.#addFunctions(sources);
    const definitions = sources.flatMap((source) => definitionEditsOf(source, plan.#differ, plan.notes));
    await plan.#addUsers(definitions, sources);
    plan.#finish(definitions);
    return plan;
  }

  readonly #differ: Differ = ({ before, now }) => {
    const shown = (part?: Part): Part | undefined =>
      part && this.#options.blanksComments ? { ...part, text: blankComments(part.text) } : part;
    return lineDiff(shown(before), shown(now));
  };

  #shown(subpath: string): string {
    return relativePath(process.cwd(), join(this.#base.root, subpath));
  }

  async #atBase(was: string | undefined): Promise<SourceFile | undefined> {
    const bytes = was && (await this.#base.read(was));
    const file = bytes ? await sourceOf(bytes, was) : undefined;
    return file && "text" in file ? file : undefined;
  }

  async #compare(): Promise<ChangedSource[]> {
    const { targets, removed = [] } = this.#scope;
    const all = [...targets, ...removed.map((was) => ({ path: this.#shown(was), was }))];
    await this.#base.preload(all.flatMap(({ was }) => was ?? []));
    const sources: ChangedSource[] = [];
    for (const [index, { path, was }] of all.entries()) {
      const file = index < targets.length ? await this.#repository.read(path) : undefined;
      if (file && "refused" in file) {
        this.skipped.push({ path, reason: file.refused });
        continue;
      }
      const { edits, moved, unread, rest } = compareFiles(await this.#atBase(was), file);
      sources.push({ path, subpath: relativePath(this.#base.root, path), file, edits });
      for (const { startLine, endLine, reason } of unread)
        this.skipped.push({ path, reason: `lines ${startLine} to ${endLine}: ${reason}` });
      if (!file) this.notes.add(path, "the file was removed", {});
      for (const edit of moved) this.notes.add(path, "code moved within the file, and is not reviewed", edit);
      const other = "dead code or other text outside definitions changed, which is not reviewed";
      for (const line of rest.added) this.notes.add(path, other, { now: { startLine: line, endLine: line } });
      for (const line of rest.removed) this.notes.add(path, other, { before: { startLine: line, endLine: line } });
    }
    return sources;
  }

  #add(subpath: string, code: SourceFunction, edit?: Edit): void {
    const review = { path: this.#shown(subpath), code, ...(edit && { edit }), uses: new Map() };
    append(this.#reviews, placeOf(subpath, code), review);
  }

  #addFunctions(sources: readonly ChangedSource[]): void {
    const edits = sources.flatMap(({ edits }) => edits.filter(({ now, before }) => (now ?? before)?.function));
    // A function that went to another file is compared with what it was there.
    const [removed, added] = [new Set(edits.filter(({ now }) => !now)), new Set(edits.filter(({ before }) => !before))];
    const pairs = takePairs(removed, added, ({ now, before }) => (now ?? before)?.name ?? "");
    const earlier = new Map(pairs.map(({ now, before }) => [now, before.before]));
    for (const { path, subpath, edits } of sources) {
      for (const edit of edits) {
        const { now, before = earlier.get(edit), isSame } = edit;
        if (!now && before?.function) this.notes.add(path, `function ${before.name} was removed`, edit);
        if (now?.function && !isSame && this.#options.isChosen(now)) this.#add(subpath, now.function, { now, before });
      }
    }
  }

  async #usersOf(
    definitions: readonly DefinitionEdit[],
    sources: readonly ChangedSource[],
  ): Promise<Map<DefinitionEdit, Map<StoredFunction, Use>>> {
    let found = new Map<DefinitionEdit, Map<StoredFunction, Use>>();
    if (definitions.some(({ sought }) => sought.length > 0)) {
      const { files, declarations } = await this.#repository.tree(sources.map(({ subpath }) => subpath));
      const users = new Users<DefinitionEdit>(files, declarations);
      for (const definition of definitions) users.seek(definition, definition.sought);
      found = users.find();
      const { absent = 0 } = this.#scope;
      if (absent > 0)
        this.notes.add(
          this.#shown(".") || ".",
          `users of changed definitions were not sought in files that are not checked out: ${absent}`,
          {},
        );
    }
    for (const definition of definitions.filter(({ enclosed }) => enclosed.length > 0)) {
      const users = found.get(definition) ?? new Map<StoredFunction, Use>();
      const starts = new Set(definition.enclosed.map(({ start }) => start));
      for (const one of await this.#repository.functionsOf(definition.source.subpath))
        if (starts.has(one.start)) users.set(one, { distance: 0 });
      found.set(definition, users);
    }
    return found;
  }

  /** The unchanged users that are likeliest to be harmed: those known to be flawed, then the nearest, then the riskiest. */
  #likeliest(users: Map<StoredFunction, Use>, isChanged: (one: StoredFunction) => boolean): StoredFunction[] {
    const { isChosen, isAccepted } = this.#options;
    return [...users]
      .filter(([one]) => !isChanged(one) && this.#scope.covers?.(one.path) && isChosen(one))
      .map(([one, { distance }]) => ({
        one,
        distance: isAccepted(one.path, one.name) ? -1 : distance,
        risk: one.code.match(RISKY)?.length ?? 0,
      }))
      .sort((a, b) => a.distance - b.distance || b.risk - a.risk)
      .slice(0, MOST_USERS)
      .map(({ one }) => one);
  }

  async #addUsers(definitions: readonly DefinitionEdit[], sources: readonly ChangedSource[]): Promise<void> {
    const found = await this.#usersOf(definitions, sources);
    const place = ({ path, outline }: StoredFunction): string => placeOf(path, outline);
    const changed = new Set(this.#reviews.keys());
    const chosen = [...found.values()].flatMap((users) => this.#likeliest(users, (one) => changed.has(place(one))));
    for (const one of new Set(chosen)) if (one.code !== "") this.#add(one.path, { ...one.outline, code: one.code });
    for (const [definition, users] of found) {
      let reviewed = 0;
      for (const [one, use] of users) {
        const reviews = this.#reviews.get(place(one)) ?? [];
        for (const review of reviews) review.uses.set(definition, use);
        if (reviews.length > 0) reviewed++;
      }
      const counts = { reviewed, unreviewed: users.size - reviewed };
      if (counts.unreviewed > 0)
        this.notes.add(definition.source.path, usersMessage(definition.name, counts), { now: definition.now }, counts);
    }
  }

  /** A definition that is shown beside no user is reviewed as it stands. */
  #finish(definitions: readonly DefinitionEdit[]): void {
    const unseen = new Set(definitions);
    for (const { path, code, edit, uses } of [...this.#reviews.values()].flat()) {
      const nearestFirst = [...uses].sort(([, a], [, b]) => a.distance - b.distance);
      let room = ROOM;
      const shown = nearestFirst.flatMap(([definition, { through }]): ChangedDefinition[] => {
        const { name, source, now, diff } = definition;
        const isOwn =
          edit &&
          source.path === path &&
          now &&
          edit.now &&
          now.start >= edit.now.start &&
          now.end <= edit.now.end &&
          !definition.enclosed.length;
        const fits = diff.text.length <= room;
        if (fits || isOwn) unseen.delete(definition);
        if (isOwn) return [];
        if (fits) room -= diff.text.length;
        const lines = now && { startLine: now.startLine, endLine: now.endLine };
        return [
          { name, path: source.subpath, ...lines, ...(through && { through }), ...(fits && { diff: diff.text }) },
        ];
      });
      const own = edit?.before && this.#differ(edit);
      const isNew = edit && !edit.before && { isNew: true };
      const question: Change = {
        kind: "change",
        ...isNew,
        diff: own?.text ?? "",
        lines: own?.touched ?? [],
        definitions: shown,
      };
      const dependencies = shown.length > 0 ? digest([...uses.keys()].map((one) => one.digest).sort()) : undefined;
      append(this.planned, path, { code, question, dependencies });
    }
    for (const one of unseen) if (!one.now) this.notes.add(one.source.path, `${one.name} was removed`, one);
    for (const { path, ...planned } of standingAlone([...unseen]))
      if (this.#options.isChosen(planned.code)) append(this.planned, path, planned);
    for (const list of this.planned.values()) list.sort((a, b) => a.code.startLine - b.code.startLine);
  }
}
