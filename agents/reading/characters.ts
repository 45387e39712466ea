import { stripVTControlCharacters } from "node:util";

const LINE_BREAK = /[\u0085\u2028\u2029]/g;
const INVISIBLE = /(?![\t\n\r])[\p{Default_Ignorable_Code_Point}\p{Cc}\p{Cf}]/gu;
/** Odd spaces, and wide or styled letters. Wide punctuation stays, since a plain quote could end a JSON string. */
const STYLED = /(?! )[\p{Zs}Ａ-Ｚａ-ｚ\u{1d400}-\u{1d7ff}]/gu;

/** The text as a person would see it: without invisible characters or colour codes, and with plain spaces and letters. */
export function asSeen(text: string): string {
  return stripVTControlCharacters(text)
    .replace(LINE_BREAK, "\n")
    .replace(INVISIBLE, "")
    .replace(STYLED, (character) => character.normalize("NFKC"));
}
