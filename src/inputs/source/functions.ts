import { InputError } from "../../../core/errors.js";
import { callsIn } from "./calls.js";
import { Configurations } from "./configurations.js";
import { grammarFor, type SourceLanguage } from "./grammar.js";
import { languageOf } from "./language.js";
import { LimitError, sourceLimits } from "./limits.js";
import { countUpTo, Lines } from "./lines.js";
import { Outline } from "./outline.js";

/** A function definition. Lines count from 1 and include both ends. */
export interface SourceFunction {
  /** Qualified in C++: `ns::Class::method`. One defined by a macro is named like `SYSCALL_DEFINE3(read)`. */
  readonly name: string;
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
}

interface Span {
  start: number;
  end: number;
}

type FunctionSpan = Span & Pick<SourceFunction, "name" | "isStatic"> & { calls: string[] };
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
  for (const tokens of configurations) {
    const outline = new Outline(tokens, grammar, (offset) => lines.lineOf(offset));
    for (const definition of outline.definitions) {
      const { name, isStatic, first, last } = definition;
      const span = { start: tokens.start(first), end: tokens.end(last) };
      if (lines.lineOf(span.end) - lines.lineOf(span.start) >= sourceLimits.functionLines) {
        throw new LimitError(`a function is longer than ${sourceLimits.functionLines} lines`, span.start);
      }
      // Another configuration can change only a function that has a directive in it.
      if (ends.get(span.start) === span.end && !text.slice(span.start, span.end).includes("#")) continue;
      ends.set(span.start, span.end);
      found.push({ ...span, name, isStatic, calls: callsIn(tokens, definition, grammar) });
    }
    for (const { first, last, reason } of outline.gaps) {
      gaps.push({ start: tokens.start(first), end: tokens.end(last), reason });
    }
  }
  for (const span of configurations.untaken()) gaps.push({ ...span, reason: "too many alternatives under #if" });
  const spans = merged(found, (kept, other) => {
    kept.calls = [...new Set([...kept.calls, ...other.calls])];
  });
  const functions = spans.map(({ name, start, end, isStatic, calls }) => ({
    name,
    ...lines.rangeOf(start, end),
    code: text.slice(lines.indentStart(start), end),
    isStatic,
    ...splitMethodCalls(calls),
  }));
  const unread = merged(gaps.filter((gap) => !isWithin(gap, spans))).map(({ start, end, reason }) => ({
    ...lines.rangeOf(start, end),
    reason,
  }));
  // A copy, since a slice of a string keeps the whole file in memory.
  return structuredClone({ language, functions, unread });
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
  for (const span of spans.sort((a, b) => a.start - b.start)) {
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
