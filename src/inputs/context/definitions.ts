import { append } from "../../../core/append.js";
import type { Context, Neighbour } from "../../../core/subject.js";
import { type DeclarationIndex, type DeclaringFile, type Placed, textOf } from "../repository/declarations.js";
import { blankComments } from "../source/comments.js";
import type { SourceFunction } from "../source/functions.js";
import { namesIn } from "../source/names.js";

/** Sizes are in characters. Definitions take their room from callers and callees, once the context is this large. */
const FREE_ROOM = 1500;
const [LEAST_ROOM, MOST_ROOM] = [1000, 4000];
/** A longer type is cut down to the members that the function uses. */
const LONGEST_WHOLE_TYPE = 300;
const LONGEST = 800;
/** What a prompt puts around each neighbour, and around the definitions. */
const HEADING = 90;
/** Of one name, under different conditions. */
const MOST_ALTERNATIVES = 3;

type Line = { readonly text: string; readonly names: readonly string[] };

/** Some lines of a definition, and their text. */
type Shown = { readonly lines: readonly Line[]; readonly code: string };

interface Outline {
  readonly lines: readonly Line[];
  /** Of a long type: the lines that declare each member, by its name as a function uses it. */
  readonly members?: ReadonlyMap<string, number[]>;
  /** Of any other definition, which every function is shown alike. */
  readonly shown?: Shown;
}

const GAP: Line = { text: " ...", names: [] };
const outlines = new WeakMap<Placed, Outline>();

function outlineOf(placed: Placed): Outline {
  const isType = placed.declaration.kind === "type";
  const lines = blankComments(isType ? textOf(placed) : textOf(placed).slice(0, 8 * LONGEST))
    .split("\n")
    .map((line) => (line.includes('"') ? line : line.replace(/\s+/g, " ")).trimEnd().slice(0, LONGEST + 1))
    .filter((text) => !/^\s*\\?$/.test(text))
    .map((text) => ({ text, names: [...namesIn(text)] }));
  if (!isType || lines.reduce((sum, { text }) => sum + text.length, 0) <= LONGEST_WHOLE_TYPE)
    return { lines, shown: shownOf(linesAt(lines, [...lines.keys()])) };
  const [members, prefix] = [new Map<string, number[]>(), lines[0]?.names.includes("enum") ? "" : "."];
  for (const [index, { names }] of lines.entries()) for (const name of names) append(members, prefix + name, index);
  return { lines, members };
}

function shownOf(lines: readonly Line[]): Shown {
  return { lines, code: lines.map(({ text }) => text).join("\n") };
}

/** What is worth showing of a definition to a function that uses these names. */
function abridged(placed: Placed, used: ReadonlySet<string>): Shown {
  let outline = outlines.get(placed);
  if (!outline) {
    outline = outlineOf(placed);
    outlines.set(placed, outline);
  }
  const { lines, members, shown } = outline;
  if (shown) return shown;
  const wanted = [0, lines[1]?.text === "{" ? 1 : 0, lines.length - 1];
  for (const name of used) {
    const indexes = members?.get(name);
    if (indexes) for (const index of indexes) wanted.push(index);
  }
  return shownOf(linesAt(lines, wanted));
}

/** As many of the wanted lines as fit, with `...` for the others. */
function linesAt(lines: readonly Line[], wanted: number[]): Line[] {
  const kept: Line[] = [];
  let [size, next] = [0, 0];
  for (const index of wanted.sort((a, b) => a - b)) {
    const line = lines[index];
    if (!line || index < next) continue;
    size += line.text.length;
    if (size > LONGEST)
      return kept.length > 0 ? [...kept, GAP] : [{ text: `${line.text.slice(0, 100)} ...`, names: [] }];
    if (index > next) kept.push(GAP);
    kept.push(line);
    next = index + 1;
  }
  return kept;
}

/** Those that the function names come first, then those that they name in turn. */
function definitionsOf(own: Reviewed, file: DeclaringFile, index: DeclarationIndex, room: number): Neighbour[] {
  const used = namesIn(own.code);
  const names = new Set(used);
  const seen = new Set<Placed>();
  const definitions: Neighbour[] = [];
  let left = room;
  for (const name of names) {
    const all = index.meant(name, file);
    for (let rank = 0; rank < Math.min(all.length, MOST_ALTERNATIVES); rank++) {
      const placed = all[rank] as Placed;
      const { kind, startLine, endLine } = placed.declaration;
      const isOwn = placed.file === file && startLine >= own.startLine && endLine <= own.endLine;
      if (seen.has(placed) || (isOwn && own.code.includes(textOf(placed).trim()))) continue;
      seen.add(placed);
      const { lines, code: text } = abridged(placed, used);
      const note = all.length > 1 && kind === "macro" ? ` /* one of ${all.length} definitions */` : "";
      const code = text + note;
      if (code.length >= left) continue;
      left -= code.length + 1;
      definitions.push({ name, code, path: placed.file.path });
      for (const line of lines) for (const next of line.names) names.add(next);
    }
  }
  return definitions;
}

type Reviewed = Pick<SourceFunction, "code" | "startLine" | "endLine">;

/**
 * Adds the macros, types and globals that a function uses to its context. Callers and callees make room for them, the
 * least similar first, so that prompts don't grow.
 */
export function withDefinitions(
  context: Context,
  own: Reviewed,
  file: DeclaringFile,
  index: DeclarationIndex,
): Context {
  const { callers, callees } = context;
  const sizeOf = ({ code }: Neighbour): number => code.length + HEADING;
  const room = [...callers, ...callees].reduce((sum, one) => sum + sizeOf(one), 0);
  const definitions = definitionsOf(own, file, index, Math.min(MOST_ROOM, Math.max(LEAST_ROOM, room / 2)));
  if (definitions.length === 0) return context;
  let left = Math.max(room, FREE_ROOM) - definitions.reduce((sum, { code }) => sum + code.length + 1, HEADING);
  const kept = new Set<Neighbour>();
  for (let rank = 0; rank < Math.max(callers.length, callees.length); rank++) {
    for (const one of [callees[rank], callers[rank]]) {
      if (!one || sizeOf(one) > left) continue;
      left -= sizeOf(one);
      kept.add(one);
    }
  }
  return {
    callers: callers.filter((one) => kept.has(one)),
    callees: callees.filter((one) => kept.has(one)),
    definitions,
  };
}
