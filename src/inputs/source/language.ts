import { extname } from "node:path";
import type { SourceLanguage } from "./grammar.js";
import { isIdentifier, wordSet } from "./tokens.js";

const cppExtensions = wordSet(".cc .cpp .cxx .c++ .hh .hpp .hxx .h++ .ipp .tcc .tpp .txx .cppm .ixx");

const headerExtensions = wordSet(".h .hh .hpp .hxx .h++ .inl .ipp .tcc .tpp .txx");

/** Whether the name is that of a C or C++ source or header, in any letter case. */
export function isSourcePath(path: string): boolean {
  const extension = extname(path).toLowerCase();
  return extension === ".c" || headerExtensions.has(extension) || cppExtensions.has(extension);
}

export function isHeaderPath(path: string): boolean {
  return headerExtensions.has(extname(path).toLowerCase());
}

/** The language by extension, or else by constructs that C doesn't have. */
export function languageOf(path: string, words: readonly string[]): SourceLanguage {
  const extension = extname(path).toLowerCase();
  if (cppExtensions.has(extension)) return "cpp";
  if (extension === ".c") return "c";
  return words.some((_, index) => isCppAt(words, index)) ? "cpp" : "c";
}

function isCppAt(words: readonly string[], index: number): boolean {
  const previous = words[index - 1] ?? "";
  const next = words[index + 1] ?? "";
  switch (words[index]) {
    case "::":
      // In C, `::` occurs in `asm("" :: "r"(x))` and `[[gnu::cold]]`.
      return isIdentifier(previous) && words[index - 2] !== "[" && (next === "~" || isIdentifier(next));
    case "template":
    case "static_cast":
    case "reinterpret_cast":
      return next === "<";
    case "namespace":
    case "class":
      return previous !== "struct" && (next === "{" || isIdentifier(next));
    case "public":
    case "private":
    case "protected":
      return (next === ":" && /^[;{}]$/.test(previous)) || (previous === ":" && isIdentifier(next));
    case "operator":
      return words[index + 2] === "(" || words[index + 3] === "(";
    case "struct":
      return words[index + 2] === ":" || (words[index + 2] === "{" && hasMethod(words, index + 3));
    default:
      return false;
  }
}

function hasMethod(words: readonly string[], from: number): boolean {
  for (let at = from; at < Math.min(words.length, from + 500) && words[at] !== "}"; at++) {
    if (words[at] === "{") return words[at - 1] === ")" || words[at - 1] === "const";
  }
  return false;
}
