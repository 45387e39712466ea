import { isCFamily, languageTag, languageTitle } from "../core/language.js";
import { linesOf } from "../core/lines.js";
import type { Subject } from "../core/subject.js";

const PLACEHOLDER = /\{\{\s*([^{}]*?)\s*\}\}/g;

export function placeholdersIn(template: string): string[] {
  return [...template.matchAll(PLACEHOLDER)].map((match) => match[1] ?? "");
}

/** Fills a template in one pass, so that a placeholder inside a value stays text. An empty value leaves no gap. */
export function fill(template: string, values: Readonly<Record<string, string>>): string {
  const lookUp = (name: string): string => {
    const value = Object.hasOwn(values, name) ? values[name] : undefined;
    if (value === undefined) throw new Error(`The prompt has no value for {{${name}}}.`);
    return value;
  };
  return template
    .trim()
    .split(/\n{2,}/)
    .map((paragraph) => paragraph.replace(PLACEHOLDER, (_, name: string) => lookUp(name)))
    .filter((paragraph) => paragraph !== "")
    .join("\n\n");
}

/** The values of `{{language}}` and `{{languages}}`. They differ only for C and C++, which are named together. */
export function languageValues(label: string): { language: string; languages: string } {
  if (isCFamily(label)) return { language: "C or C++", languages: "C and C++" };
  return { language: languageTitle(label), languages: languageTitle(label) };
}

function fenced(text: string, language: string): string {
  let longest = 2;
  for (const run of text.includes("`") ? (text.match(/`+/g) ?? []) : []) longest = Math.max(longest, run.length);
  const fence = "`".repeat(longest + 1);
  return `${fence}${languageTag(language)}\n${text}\n${fence}`;
}

/** Fences data so that it can neither close its fence nor pass for a numbered line of the function under review. */
export function quote(text: string, language = "text"): string {
  const mayBeNumbered = text.includes("|") && /\d\|/.test(text);
  return fenced(mayBeNumbered ? text.replace(/^([ \t]*\d+)\|/gm, "$1 |") : text, language);
}

/** The function under review, each line behind its number. */
export function numberedCode({ code, startLine, language }: Subject): string {
  const lines = linesOf(code).map((line, index) => `${startLine + index}| ${line}`);
  return fenced(lines.join("\n"), language);
}
