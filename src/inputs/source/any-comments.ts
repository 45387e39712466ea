import { isCFamily } from "../../../core/language.js";
import { blankComments } from "./comments.js";

const STRING = /"(?:[^"\\\n]|\\.){0,2000}"|'(?:[^'\\\n]|\\.){0,2000}'/.source;
const HASH = /(?<![$\w{])#.*/.source;
const SLASHES = /\/\/.*|\/\*[\s\S]*?(?:\*\/|$)/.source;

const COMMENTS = new Map(
  Object.entries({
    "perl python ruby shell": HASH,
    "csharp go java javascript kotlin rust solidity swift typescript": SLASHES,
    php: `${HASH}|${SLASHES}`,
  }).flatMap(([languages, comment]) =>
    languages.split(" ").map((language) => [language, new RegExp(`(${STRING})|${comment}`, "g")]),
  ),
);

/**
 * Code without its comments, only to be compared with other code: beyond C and C++, a string of several lines may lose
 * text too. In a language whose comments aren't known, nothing is taken out.
 */
export function comparableCode(code: string, language: string): string {
  if (isCFamily(language)) return blankComments(code);
  const pattern = COMMENTS.get(language);
  return pattern ? code.replace(pattern, (_, string?: string) => string ?? " ") : code;
}
