import type { Change } from "../../../core/question.js";
import type { SourceFunction } from "../../inputs/source/functions.js";
import type { ChangedSource, DefinitionEdit } from "./definitions.js";

/** Definitions share a review if they are no further apart than this, in lines, and no longer together. */
const [WIDEST_GAP, LONGEST] = [10, 200];

interface Group {
  readonly source: ChangedSource;
  readonly start: number;
  readonly startLine: number;
  end: number;
  endLine: number;
  readonly members: DefinitionEdit[];
}

function groupOf(definition: DefinitionEdit): Group[] {
  const { source, now } = definition;
  if (!now || !source.file) return [];
  const { start, startLine, end, endLine } = now;
  if (now.kind !== "condition" || endLine - startLine < LONGEST)
    return [{ source, start, startLine, end, endLine, members: [definition] }];
  // Of a long conditional, its first directive stands for it. The diff has the others.
  const first = source.file.declarations.find((one) => one.start === start) ?? now;
  return [{ source, start, startLine, end: first.end, endLine: first.endLine, members: [definition] }];
}

/** Makes reviews of changed definitions by themselves. Neighbours share one, so that a new header costs few calls. */
export function standingAlone(
  definitions: readonly DefinitionEdit[],
): { path: string; code: SourceFunction; question: Change }[] {
  const groups: Group[] = [];
  const byPlace = (a: Group, b: Group): number =>
    a.source === b.source ? a.start - b.start : a.source.path < b.source.path ? -1 : 1;
  for (const one of definitions.flatMap(groupOf).sort(byPlace)) {
    const last = groups.at(-1);
    const isNear = last?.source === one.source && one.startLine - last.endLine <= WIDEST_GAP;
    if (isNear && (one.end <= last.end || one.endLine - last.startLine < LONGEST)) {
      [last.end, last.endLine] = [Math.max(last.end, one.end), Math.max(last.endLine, one.endLine)];
      last.members.push(...one.members);
    } else groups.push(one);
  }
  return groups.map(({ source, start, end, startLine, endLine, members }) => {
    const code = source.file?.text.slice(start, end) ?? "";
    const name = `${members[0]?.name}${members.length > 1 ? ` and ${members.length - 1} more` : ""}`;
    const [only] = members;
    const isNew = members.length === 1 && !only?.before && only?.now?.kind !== "condition";
    const diff = members.map((one) => one.diff.text).join("\n@@\n");
    const lines = members.flatMap((one) => one.diff.touched).filter((line) => line <= endLine);
    return {
      path: source.path,
      code: { name, isRegion: true, startLine, endLine, code, isStatic: true, calls: [] },
      question: { kind: "change", ...(isNew ? { isNew, diff: "", lines: [] } : { diff, lines }), definitions: [] },
    };
  });
}
