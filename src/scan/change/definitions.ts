import { append } from "../../../core/append.js";
import { digest } from "../../../core/json.js";
import { type LineDiff, lineDiff } from "../../../core/line-diff.js";
import { conditionsOf, type Edit } from "../../inputs/change/compare.js";
import { meaningOf } from "../../inputs/change/meaning.js";
import { oneLineOf, type Part } from "../../inputs/change/parts.js";
import type { Sought } from "../../inputs/change/users.js";
import type { SourceFile } from "../../inputs/repository/files.js";
import type { Notes } from "./notes.js";

/** A file that differs from the merge base. */
export interface ChangedSource {
  /** As shown to the user. */
  readonly path: string;
  /** From the root. */
  readonly subpath: string;
  /** Absent if it was removed. */
  readonly file: SourceFile | undefined;
  readonly edits: Edit[];
}

/** A changed macro, type, global, condition or pragma. */
export interface DefinitionEdit extends Edit {
  readonly source: ChangedSource;
  /** Such as `macro LIMIT`. */
  readonly name: string;
  readonly diff: LineDiff;
  /** What it defines, or the definitions that it encloses. */
  readonly sought: Sought[];
  /** The functions that a condition encloses, and that the change affects. */
  readonly enclosed: Part[];
  /** The same for as long as what it changed into is. */
  readonly digest: string;
}

/** Compares the versions of a part as agents may see them. */
export type Differ = (edit: Edit) => LineDiff;

function partOf({ now, before }: Edit): Part {
  return (now ?? before) as Part;
}

function soughtIn({ subpath }: ChangedSource, edit: Edit, diff?: LineDiff): Sought[] {
  const focus = diff?.text.match(/(?<=^[-+]).*/gm)?.join("\n") ?? "";
  return [edit.now, edit.before].flatMap((part) =>
    part && part.names.length > 0 && part.kind !== "expansion" && part.kind !== "prototype"
      ? [{ path: subpath, kind: part.kind, names: part.names, text: part.text, focus }]
      : [],
  );
}

/** Why a part is not reviewed, if it holds nothing that agents could judge. */
function whyUnreviewed({ kind, text }: Part): string | undefined {
  if (kind === "prototype") return "prototypes changed, which are not reviewed";
  const isInert =
    kind === "directive" && /^\W*(?:include|import|error|warning|line\b|pragma once|$)/.test(oneLineOf(text));
  return isInert ? "#include lines or other directives changed, which are not reviewed" : undefined;
}

function branchesOf(part: Part | undefined): { text: string; startLine: number } {
  return { text: part?.branches.map(({ text }) => text).join("\n") ?? "", startLine: 1 };
}

/** The edits of a file other than those of its functions' own text. Those that need no review go to `notes`. */
export function definitionEditsOf(source: ChangedSource, differ: Differ, notes: Notes): DefinitionEdit[] {
  const found: DefinitionEdit[] = [];
  const add = (edit: Edit, name: string, diff: LineDiff, members?: readonly Edit[]): void => {
    const sought = members?.flatMap((one) => soughtIn(source, one)) ?? soughtIn(source, edit, diff);
    const enclosed = members?.flatMap(({ now }) => (now?.function ? [now] : [])) ?? [];
    const state = edit.now && [conditionsOf(edit.now), meaningOf(edit.now.text)];
    found.push({
      ...edit,
      source,
      name,
      diff,
      sought,
      enclosed,
      digest: digest([source.subpath, name, state ?? null]),
    });
  };
  const others = source.edits.filter((edit) => partOf(edit).kind !== "condition");
  const inConditional = new Map<string, Edit[]>();
  for (const edit of others)
    for (const side of ["now", "before"] as const)
      for (const { conditional } of edit[side]?.branches ?? []) append(inConditional, side + conditional, edit);
  const explained = new Set<Edit>();
  for (const edit of source.edits) {
    const part = partOf(edit);
    const reason = whyUnreviewed(part);
    if (reason) notes.add(source.path, reason, edit);
    else if (edit.isSame && part.kind === "condition")
      notes.add(source.path, "conditionals are now under other conditions", edit);
    else if (edit.isSame || part.function) continue;
    else if (part.kind !== "condition") add(edit, `${part.kind} ${part.name}`, differ(edit));
    else {
      const members = (["now", "before"] as const).flatMap((side) => inConditional.get(side + edit[side]?.start) ?? []);
      for (const member of members) explained.add(member);
      add(edit, `condition ${part.name}`, differ(edit), [...new Set(members)]);
    }
  }
  // These moved into or out of a conditional, or its #else or #endif moved past them.
  for (const edit of others) {
    const { now, before } = edit;
    if (!now || !before || explained.has(edit) || whyUnreviewed(now) || conditionsOf(now) === conditionsOf(before))
      continue;
    const lastLine = (part: Part): { text: string; startLine: number } => ({
      text: `${branchesOf(part).text}\n${oneLineOf(now.text).slice(0, 200)}`,
      startLine: 1,
    });
    const { text } = lineDiff(lastLine(before), lastLine(now));
    add(edit, `condition around ${now.name}`, { text, added: [], removed: [], touched: [] }, [edit]);
  }
  return found;
}
