import { type SourceFile, startsOf } from "../repository/files.js";
import { blankComments } from "../source/comments.js";
import type { Declaration } from "../source/declarations.js";
import type { SourceFunction } from "../source/functions.js";
import { SPLICE } from "../source/lexer.js";
import { countUpTo } from "../source/lines.js";
import { meaningOf } from "./meaning.js";

type Span = { readonly start: number; readonly end: number };

/** A function, a declaration, or the directives of one conditional from `#if` to `#endif`. */
export interface Part extends Span {
  readonly kind: Declaration["kind"] | "function";
  readonly name: string;
  readonly names: readonly string[];
  readonly startLine: number;
  readonly endLine: number;
  /** Without the methods of a class or the branches of a conditional, whose lines are left empty. */
  readonly text: string;
  /** The branches that it lies in, the outermost first. An include guard is none. */
  readonly branches: readonly Branch[];
  readonly function?: SourceFunction;
}

export interface Branch {
  /** The offset of its `#if`. */
  readonly conditional: number;
  /** The directives of its conditional, up to its own. */
  readonly text: string;
  readonly meaning: string;
}

/** The text from `start` to `end`, with only the line breaks of each of the sorted `cuts`. */
function without(text: string, { start, end }: Span, cuts: readonly Span[]): string {
  let [kept, at] = ["", start];
  for (const cut of cuts) {
    if (cut.end <= at) continue;
    const from = Math.max(at, cut.start);
    kept += `${text.slice(at, from)} ${text.slice(from, cut.end).replace(/[^\n]+/g, "")}`;
    at = cut.end;
  }
  return kept + text.slice(at, end);
}

/** A directive or a declaration on one line, without comments. */
export function oneLineOf(text: string): string {
  return blankComments(text).replace(SPLICE, "").replace(/\s+/g, " ").trim();
}

/** The directives of each conditional, and the branches that are open from each directive on. */
function conditionalsOf({ text, declarations }: SourceFile): {
  conditionals: Declaration[][];
  open: { start: number; branches: Branch[] }[];
} {
  const wordsOf = (one?: Declaration): string => (one ? oneLineOf(text.slice(one.start, one.end)) : "");
  const [first, second] = declarations;
  const [, guard] = /^# ?if(?:ndef | ?! ?defined[ (]+)(\w+)[ )]*$/.exec(wordsOf(first)) ?? [];
  const hasGuard = guard && wordsOf(second).endsWith(`define ${guard}`);
  const isGuard = (opener?: Declaration): boolean =>
    Boolean(hasGuard) && opener === first && first?.guardedEndLine === declarations.at(-1)?.startLine;
  const [conditionals, stack]: [Declaration[][], { directives: Declaration[]; branches: Branch[] }[]] = [[], []];
  const open = declarations
    .filter(({ kind }) => kind === "condition")
    .map((one) => {
      const words = wordsOf(one);
      const outer = /^\W*if/.test(words) ? undefined : stack.pop();
      const directives = outer?.directives ?? [];
      if (directives.push(one) === 1) conditionals.push(directives);
      const lead = outer?.branches.at(-1)?.conditional === directives[0]?.start ? outer?.branches.at(-1) : undefined;
      const own = {
        conditional: directives[0]?.start ?? 0,
        text: lead ? `${lead.text}\n${words}` : words,
        meaning: `${lead?.meaning ?? ""}${meaningOf(words)}`,
      };
      const branches = [...(stack.at(-1)?.branches ?? []), ...(directives.length === 1 && isGuard(one) ? [] : [own])];
      if (!/^\W*endif/.test(words)) stack.push({ directives, branches });
      return { start: one.start, branches: stack.at(-1)?.branches ?? [] };
    });
  return { conditionals, open };
}

/** A file's parts in order, and the `rest` of its text: dead code, and what opens and closes a namespace. */
export function partsOf(file: SourceFile): { parts: Part[]; rest: string } {
  const { text, declarations } = file;
  const { conditionals, open } = conditionalsOf(file);
  const upTo = (spans: readonly { start: number }[], at: number): number => countUpTo(spans, at, ({ start }) => start);
  const branchesAt = (start: number): Branch[] => open[upTo(open, start - 1) - 1]?.branches ?? [];
  const starts = startsOf(text, file.functions);
  const functions = file.functions.map((one, index): Part => {
    const { name, code, startLine, endLine } = one;
    const start = starts[index] ?? 0;
    const place = { start, end: start + code.length, startLine, endLine, branches: branchesAt(start) };
    return { kind: "function", name, names: [], text: code, function: one, ...place };
  });
  const declared = declarations
    .filter(({ kind }) => kind !== "condition")
    .map((one): Part => {
      const methods = functions.slice(upTo(functions, one.start), upTo(functions, one.end - 1));
      const own = without(text, one, methods);
      const name = (one.kind === "expansion" ? undefined : one.names[0]) ?? oneLineOf(own).slice(0, 60);
      return { ...one, name, text: own, branches: branchesAt(one.start) };
    });
  const bodies = declared.filter(({ kind }) => kind === "type" || kind === "global");
  const isWithin = (spans: readonly Span[], { start, end }: Span): boolean =>
    end <= (spans[upTo(spans, start) - 1]?.end ?? -1);
  const conditions = conditionals
    .map((directives): Part => {
      const [first, last] = [directives[0], directives.at(-1)] as [Declaration, Declaration];
      const lines = directives.map(
        (one, index) =>
          "\n".repeat(one.startLine - (directives[index - 1]?.endLine ?? one.startLine)) +
          text.slice(one.start, one.end),
      );
      const name = oneLineOf(lines[0] ?? "").slice(0, 60);
      const { end, endLine } = last;
      return { ...first, end, endLine, name, names: [], text: lines.join(""), branches: branchesAt(first.start) };
    })
    .filter((one) => !isWithin(functions, one) && !isWithin(bodies, one));
  const byStart = (a: Span, b: Span): number => a.start - b.start;
  const lines = without(text, { start: 0, end: text.length }, [...functions, ...declarations].sort(byStart)).split(
    "\n",
  );
  const rest = blankComments(lines.join("\n")).split("\n");
  for (const { startLine, endLine } of file.unread) rest.fill("", startLine - 1, endLine);
  return { parts: [...functions, ...declared, ...conditions].sort(byStart), rest: rest.join("\n") };
}
