import { basename, dirname, resolve, sep } from "node:path";
import { append } from "../../../core/append.js";
import { decodeText } from "../../io/files/decode.js";
import { isSourcePath } from "../source/language.js";
import { JoinedLines, lex } from "../source/lexer.js";

/** What a file says about the files it includes. Those with the extension of a source are left out. */
interface Includes {
  readonly names: readonly string[];
  /** The macros in an `#include` that names no file itself. */
  readonly macros: readonly string[];
}

/** Finds at least every `#include`, and its file's name where that is written plainly. */
const INCLUDE =
  /(?:#|%:|\*\/)[ \t\f\v]*(?:include|import)\w*[ \t]*(?:[<"](?:[^>"\n]{0,500}[/\\])?([^>"\n/\\]{1,255})[>"])?/g;

/** `worthReading` spares most files from being split into tokens. */
function directivesIn(bytes: Buffer | undefined, worthReading: (text: string) => boolean): (readonly string[])[] {
  const found: (readonly string[])[] = [];
  const isWide = (bytes?.[0] ?? 0) >= 0xfe;
  if (!bytes || !(isWide || worthReading(new JoinedLines(bytes.toString("latin1")).text))) return found;
  lex(decodeText(bytes) ?? bytes.toString(), (kind, _start, _end, _word, words) => {
    if (kind === "directive") found.push(words);
  });
  return found;
}

/** A name in quotes or angle brackets, or one that a macro will put in them, as in `QUOTE(table.def)`. */
function namesIn(words: readonly string[]): string[] {
  return words
    .join("")
    .split(/["<>(),]/)
    .filter((name) => name !== "" && !isSourcePath(name));
}

function includesIn(bytes: Buffer | undefined, baseNames: ReadonlyMap<string, unknown>): Includes {
  const mayInclude = (text: string): boolean =>
    [...text.matchAll(INCLUDE)].some(([, name]) => !name || /[^ -~]/.test(name) || baseNames.has(name.toLowerCase()));
  const operands = directivesIn(bytes, mayInclude)
    .filter(([name = ""]) => /^(?:include|import)/.test(name))
    .map((words) => words.slice(1));
  return { names: operands.flatMap(namesIn), macros: operands.flat().filter((word) => /^[\w$]+$/.test(word)) };
}

/**
 * The files among `paths` that a source includes, itself or through others, although their names are not a source's. A
 * name stands for the file beside the one that includes it or, as the include path is unknown, every file that ends in it.
 */
export function includedFiles(paths: readonly string[], read: (path: string) => Buffer | undefined): Set<string> {
  const others = new Map<string, string[]>();
  for (const path of paths) {
    const key = basename(path).toLowerCase();
    if (!isSourcePath(path)) append(others, key, path);
  }
  const included = new Set<string>();
  if (others.size === 0) return included;
  const files = paths.filter(isSourcePath);
  const add = (written: string, from: string): void => {
    const name = written.replaceAll("\\", "/");
    const named = others.get(basename(name).toLowerCase()) ?? [];
    const beside = named.filter((path) => path === resolve(dirname(from), name));
    const ending = resolve(sep, name).toLowerCase();
    // A program that was built in the tree may be named like a standard header, such as `thread`.
    const isProgram = (path: string): boolean => /^\w+$/.test(name) && Boolean(read(path)?.subarray(0, 16).includes(0));
    for (const path of beside.length > 0 ? beside : named.filter((one) => one.toLowerCase().endsWith(ending)))
      if (!included.has(path) && !isProgram(path)) {
        included.add(path);
        files.push(path);
      }
  };
  const macros = new Set<string>();
  for (let [done, known] = [0, 0]; done < files.length; ) {
    for (; done < files.length; done++) {
      const path = files[done] as string;
      const found = includesIn(read(path), others);
      for (const name of found.names) add(name, path);
      for (const macro of found.macros) macros.add(macro);
    }
    // Any file may define a macro that names a file, and in terms of further macros.
    for (let depth = 0; known < macros.size && depth < 4; depth++) {
      const fresh = new Set([...macros].slice(known));
      const defines = new RegExp(`define\\s+(?:${[...fresh].join("|").replaceAll("$", "\\$")})\\b`);
      known = macros.size;
      for (const path of files) {
        for (const [directive, macro = "", ...body] of directivesIn(read(path), (text) => defines.test(text))) {
          if (directive !== "define" || !fresh.has(macro)) continue;
          for (const name of namesIn(body)) add(name, path);
          if (body.length === 1 && /^[\w$]+$/.test(body[0] ?? "")) macros.add(body[0] ?? "");
        }
      }
    }
  }
  return included;
}
