import { InputError } from "../../../core/errors.js";
import { callsIn } from "./calls.js";
import { Configurations, type Directive } from "./configurations.js";
import { type Declaration, type Declared, declaredByDirective } from "./declarations.js";
import { grammarFor, type SourceLanguage } from "./grammar.js";
import { languageOf } from "./language.js";
import { LimitError, sourceLimits } from "./limits.js";
import { countUpTo, Lines } from "./lines.js";
import { codeInMacro, Macros } from "./macros.js";
import { Outline } from "./outline.js";
import { Remainder } from "./remainder.js";

/** A function definition, or a region of code outside functions. Lines count from 1 and include both ends. */
export interface SourceFunction {
  /** Qualified in C++: `ns::Class::method`. One defined by a macro is named like `SYSCALL_DEFINE3(read)`. */
  readonly name: string;
  /** Where `name` is taken from the arguments of a macro: the name by the macro, which fingerprints hold. */
  readonly macroName?: string;
  /** It is code outside functions: a macro that makes one, an initializer with a call, or text of no known shape. */
  readonly isRegion?: true;
  readonly startLine: number;
  readonly endLine: number;
  /** The original text, from the start of its first line unless other code shares that line. */
  readonly code: string;
  /** Only its own file can call it: it is `static` outside a class, or in an unnamed namespace. */
  readonly isStatic: boolean;
  /** The distinct names that it calls, as written. */
  readonly calls: string[];
  /** Those of `calls` that it makes only on other objects, as in `file.close()`. Absent if there are none. */
  readonly methodCalls?: string[];
}

/** Code that seems to hold a function but couldn't be read. */
export interface UnreadRegion {
  readonly startLine: number;
  readonly endLine: number;
  readonly reason: string;
}

/** What one file holds, in the order of its lines. */
export interface FoundFunctions {
  readonly language: SourceLanguage;
  readonly functions: SourceFunction[];
  readonly unread: UnreadRegion[];
  readonly declarations: Declaration[];
}

interface Span {
  start: number;
  end: number;
}

type FunctionSpan = Span & Pick<SourceFunction, "name" | "macroName" | "isRegion" | "isStatic"> & { calls: string[] };
type UnreadSpan = Span & { readonly reason: string };

/** How a message names a source. */
export function labelOf(path: string): string {
  return path === "-" ? "standard input" : path;
}

/**
 * Finds the functions of one C or C++ file without building or preprocessing it. `path` chooses the grammar, and is
 * "-" for standard input. Throws `InputError` past one of `sourceLimits`.
 */
export async function findFunctions(text: string, path: string): Promise<FoundFunctions> {
  const place = labelOf(path);
  if (text.length > sourceLimits.fileCharacters) {
    throw new InputError(`${place}: the file is longer than the limit of ${sourceLimits.fileCharacters} characters.`);
  }
  const lines = new Lines(text);
  try {
    return await read(text, path, lines);
  } catch (error) {
    if (!(error instanceof LimitError)) throw error;
    throw new InputError(`${place}:${lines.lineOf(error.offset)}: ${error.message}, which is the limit.`);
  }
}

async function read(text: string, path: string, lines: Lines): Promise<FoundFunctions> {
  const configurations = new Configurations(text);
  const language = languageOf(path, configurations.words);
  const grammar = await grammarFor(language);
  const found: FunctionSpan[] = [];
  const gaps: UnreadSpan[] = [];
  const ends = new Map<number, number>();
  const defines = configurations.directives
    .filter(({ words }) => words[0] === "define")
    .map(({ start, end, words }) => ({ start, end, words, code: codeInMacro(words) }));
  const macros = new Macros(defines);
  const regionOf = (start: number, end: number, name: string): FunctionSpan => ({
    start,
    end,
    name,
    isRegion: true,
    isStatic: true,
    calls: [],
  });
  const regions: FunctionSpan[] = [];
  const usedOutside = new Set<string>();
  const declared: (Span & Declared)[] = [];
  for (const tokens of configurations) {
    const noteMacros = (from: number, to: number): void => {
      for (let at = from; at < to; at++) if (macros.codeIn(tokens.word(at))) usedOutside.add(tokens.word(at));
    };
    const outline = new Outline(tokens, grammar, (offset) => lines.lineOf(offset));
    for (const definition of outline.definitions) {
      const { first, last, body, ...named } = definition;
      // A macro on the line above a signature is read as part of it.
      noteMacros(first, body);
      const span = { start: tokens.start(first), end: tokens.end(last) };
      if (lines.lineOf(span.end) - lines.lineOf(span.start) >= sourceLimits.functionLines) {
        throw new LimitError(`a function is longer than ${sourceLimits.functionLines} lines`, span.start);
      }
      // Another configuration can change only a function that has a directive in it.
      if (ends.get(span.start) === span.end && !text.slice(span.start, span.end).includes("#")) continue;
      ends.set(span.start, span.end);
      found.push({ ...span, ...named, calls: callsIn(tokens, definition, grammar) });
    }
    for (const { first, last, reason } of outline.gaps) {
      gaps.push({ start: tokens.start(first), end: tokens.end(last), reason });
    }
    const rest = new Remainder(tokens, outline, macros, path.endsWith(".c"));
    for (const { first, last, name } of rest.regions) {
      noteMacros(first, last + 1);
      const calls = callsIn(tokens, { body: first, last }, grammar);
      regions.push({ ...regionOf(tokens.start(first), tokens.end(last), name), calls });
    }
    for (const { first, last, kind, names } of rest.declarations)
      declared.push({ start: tokens.start(first), end: tokens.end(last), kind, names });
  }
  for (const { start, end, words } of macros.outsideFunctions(usedOutside))
    regions.push(regionOf(start, end, words[1] ?? ""));
  for (const span of configurations.untaken()) gaps.push({ ...span, reason: "too many alternatives under #if" });
  const definitions = merged(found, (kept, other) => {
    kept.calls = [...new Set([...kept.calls, ...other.calls])];
  });
  const spans = [...definitions, ...merged(regions).flatMap((region) => outside(region, definitions, text))].sort(
    byStart,
  );
  const functions = spans.map(({ start, end, calls, ...named }) => ({
    ...named,
    ...lines.rangeOf(start, end),
    code: text.slice(lines.indentStart(start), end),
    ...splitMethodCalls(calls),
  }));
  const unread = merged(gaps.filter((gap) => !isWithin(gap, spans))).map(({ start, end, reason }) => ({
    ...lines.rangeOf(start, end),
    reason,
  }));
  const doubt = configurations.ambiguities.find(({ onlyInC }) => !onlyInC || (language === "c" && path.endsWith(".c")));
  if (doubt)
    unread.push({
      ...lines.rangeOf(doubt.offset, text.length),
      reason: `compilers differ on what follows ${doubt.what}`,
    });
  const declarations = declarationsOf(declared, configurations.directives, definitions, lines);
  // A copy, since a slice of a string keeps the whole file in memory.
  return { ...structuredClone({ language, functions, unread }), declarations };
}

function declarationsOf(
  declared: (Span & Declared)[],
  directives: readonly Directive[],
  functions: readonly Span[],
  lines: Lines,
): Declaration[] {
  const distinct = merged(declared, (kept, other) => {
    for (const name of other.names) kept.names.push(name);
  });
  const placed = ({ kind, names }: Declared, { start, end }: Span): Declaration => ({
    kind,
    names: (names.length > 1 ? [...new Set(names)] : names).map(copyOf),
    start,
    end,
    startLine: lines.lineOf(start),
    endLine: lines.lineOf(end - 1),
  });
  const ofDirectives = directives.map((directive) => {
    const one = placed(declaredByDirective(directive.words), directive);
    return directive.closedAt === undefined ? one : { ...one, guardedEndLine: lines.lineOf(directive.closedAt) };
  });
  return [...distinct.filter((one) => !isWithin(one, functions)).map((one) => placed(one, one)), ...ofDirectives].sort(
    byStart,
  );
}

/** Joining makes V8 copy the characters, so that the result doesn't keep the file's text in memory. */
function copyOf(slice: string): string {
  return ` ${slice}`.slice(1);
}

function byStart(one: Pick<Span, "start">, other: Pick<Span, "start">): number {
  return one.start - other.start;
}

/** The parts of a region that lie in no function. They overlap where configurations read the same tokens differently. */
function outside(region: FunctionSpan, functions: readonly Span[], text: string): FunctionSpan[] {
  const parts: FunctionSpan[] = [];
  let { start } = region;
  for (let at = Math.max(0, countUpTo(functions, start, (one) => one.start) - 1); start < region.end; at++) {
    const end = Math.min(region.end, functions[at]?.start ?? region.end);
    const part = text.slice(start, Math.max(start, end));
    if (/[^\s;]/.test(part))
      parts.push({ ...region, start: end - part.trimStart().length, end: start + part.trimEnd().length });
    start = Math.max(start, functions[at]?.end ?? region.end);
  }
  return parts;
}

/** Splits the result of `callsIn`, which marks a method call with a leading dot. */
function splitMethodCalls(marked: string[]): Pick<SourceFunction, "calls" | "methodCalls"> {
  if (!marked.some((name) => name.startsWith("."))) return { calls: marked };
  const plain = new Set(marked);
  const calls = [...new Set(marked.map((name) => name.replace(/^\./, "")))];
  return { calls, methodCalls: calls.filter((name) => !plain.has(name)) };
}

/** Joins spans that overlap, which are one piece of code as different configurations see it. */
function merged<T extends Span>(spans: T[], join?: (kept: T, other: T) => void): T[] {
  const result: T[] = [];
  for (const span of spans.sort(byStart)) {
    const kept = result.at(-1);
    if (kept && span.start < kept.end) {
      kept.end = Math.max(kept.end, span.end);
      join?.(kept, span);
    } else result.push(span);
  }
  return result;
}

function isWithin(span: Span, sorted: readonly Span[]): boolean {
  const before = sorted[countUpTo(sorted, span.start, ({ start }) => start) - 1];
  return before !== undefined && span.end <= before.end;
}
