import { append } from "../../../core/append.js";
import { type DeclarationIndex, type Placed, textOf } from "../repository/declarations.js";
import type { ParsedFile, StoredFunction } from "../repository/files.js";
import { namesIn } from "../source/names.js";

/** A definition whose users are sought. */
export interface Sought {
  /** Relative to the root. */
  readonly path: string;
  readonly kind: string;
  readonly names: readonly string[];
  readonly text: string;
  /** Its lines that matter. A function that uses a member which they declare is a likelier user. */
  readonly focus: string;
}

export interface Use {
  /** Lower is likelier to be affected. */
  readonly distance: number;
  /** The name that the function uses, if it is that of another definition. */
  readonly through?: string | undefined;
}

/** A name that depends on what is sought. A member's starts with a dot. */
type Lead<Key> = { readonly key: Key; readonly path: string; readonly isExternal: boolean; readonly distance: number };

/** The names that lines of a type's body declare. */
function membersIn(lines: string): string[] {
  return Array.from(lines.matchAll(/(?<![\w$])([A-Za-z_$][\w$]*)[ \t]*(?=[;,[:=()}]|$)/gm), ([, name]) => `.${name}`);
}

function isExternal({ kind, text }: Pick<Sought, "kind" | "text">): boolean {
  return kind === "global" && !/^[^=]*\bstatic\b/.test(text);
}

function encloses({ declaration }: Placed, line: number): boolean {
  return declaration.startLine < line && line <= (declaration.guardedEndLine ?? 0);
}

/** Finds the functions that depend on definitions: directly, or through other macros, types, globals and conditions. */
export class Users<Key> {
  readonly #files: readonly ParsedFile[];
  readonly #index: DeclarationIndex;
  readonly #mentions = new Map<string, Placed[]>();
  readonly #leads = new Map<string, Lead<Key>[]>();

  constructor(files: readonly ParsedFile[], index: DeclarationIndex) {
    this.#files = files;
    this.#index = index;
    for (const file of files) {
      for (const declaration of file.declarations) {
        if (!/^(?:macro|type|global|condition)$/.test(declaration.kind)) continue;
        const placed = { file, declaration };
        for (const name of namesIn(textOf(placed))) append(this.#mentions, name.replace(".", ""), placed);
      }
    }
  }

  seek(key: Key, definitions: readonly Sought[]): void {
    const queue = definitions.map((one) => ({ ...one, distance: 0 }));
    const [seen, led] = [new Set<Placed["declaration"]>(), new Set<string>()];
    for (const one of queue) {
      const lead = { key, path: one.path, isExternal: isExternal(one), distance: one.distance };
      if (one.kind === "type") for (const member of new Set(membersIn(one.focus))) append(this.#leads, member, lead);
      for (const name of one.names) {
        if (led.size === led.add(`${one.path}\0${name}`).size) continue;
        append(this.#leads, name, lead);
        for (const placed of this.#mentions.get(name) ?? []) {
          const { file } = placed;
          if (seen.has(placed.declaration) || !this.#index.mayMean(name, file, lead)) continue;
          seen.add(placed.declaration);
          for (const declaration of this.#dependents(placed, name)) {
            const text = textOf({ file, declaration });
            const focus = text.split("\n").filter((line) => line.includes(name));
            const names = declaration.names.filter((other) => other !== name);
            const { kind } = declaration;
            queue.push({ path: file.path, kind, names, text, focus: focus.join("\n"), distance: one.distance + 1 });
          }
        }
      }
    }
  }

  /** The users of all that was sought, by key. It reads each function once. */
  find(): Map<Key, Map<StoredFunction, Use>> {
    const found = new Map<Key, Map<StoredFunction, Use>>();
    for (const file of this.#files) {
      const conditions = file.declarations
        .filter(({ kind, names }) => kind === "condition" && names.some((name) => this.#leads.has(name)))
        .map((declaration) => ({ file, declaration }));
      for (const one of file.functions) {
        const tested = conditions
          .filter((placed) => encloses(placed, one.outline.startLine))
          .flatMap((placed) => placed.declaration.names.filter((name) => !this.#isDefault(placed, name)));
        const names = new Set([...namesIn(one.code), ...one.name.split("::").slice(0, -1), ...tested]);
        for (const [key, use] of this.#usesIn(file, names))
          found.set(key, (found.get(key) ?? new Map<StoredFunction, Use>()).set(one, use));
      }
    }
    return found;
  }

  /** Naming a changed member as well as its type counts most, then the member alone, then the type alone. */
  #usesIn(file: ParsedFile, names: ReadonlySet<string>): Map<Key, Use> {
    const [byName, byMember] = [new Map<Key, Use>(), new Map<Key, Use>()];
    const keep = (uses: Map<Key, Use>, { key, distance }: Lead<Key>, through: string): void => {
      if (distance < (uses.get(key)?.distance ?? Infinity))
        uses.set(key, { distance, through: distance > 0 ? through : undefined });
    };
    for (const written of names) {
      const name = written.replace(".", "");
      for (const lead of this.#leads.get(name) ?? [])
        if (this.#index.mayMean(name, file, lead)) keep(byName, lead, name);
      for (const lead of written === name ? [] : (this.#leads.get(written) ?? []))
        if (this.#index.includes(file, lead.path)) keep(byMember, lead, name);
    }
    const uses = new Map(Array.from(byName, ([key, use]) => [key, { ...use, distance: use.distance + 1 }]));
    for (const [key, use] of byMember) {
      const distance = use.distance + (byName.has(key) ? 0 : 0.5);
      if (distance < (uses.get(key)?.distance ?? Infinity)) uses.set(key, { ...use, distance });
    }
    return uses;
  }

  /** A declaration itself or, for a condition on `name`, what it encloses. */
  #dependents(placed: Placed, name: string): readonly Placed["declaration"][] {
    if (placed.declaration.kind !== "condition") return [placed.declaration];
    if (this.#isDefault(placed, name)) return [];
    return placed.file.declarations.filter(
      ({ kind, startLine }) => /^(?:macro|type|global)$/.test(kind) && encloses(placed, startLine),
    );
  }

  /** Whether a condition defines the name that it tests, as an include guard does. */
  #isDefault(placed: Placed, name: string): boolean {
    return this.#index
      .visible(name, placed.file)
      .some(({ file, declaration }) => file === placed.file && encloses(placed, declaration.startLine));
  }
}
