import type { Rule } from "../../../../knowledge-bases/entries.js";

export const CERT_LICENCE = "CC BY 4.0 (text), MIT (code)";
/** Five rules go into one prompt, and some pages open with many screens of tables. */
const LONGEST_DESCRIPTION = 1500;

function withoutMarkup(text: string): string {
  return text
    .replace(/!?\[((?:\\.|[^[\]\\])*)\]\((?:[^()\s]|\([^()]*\))*(?: "[^"]*")?\)/g, "$1")
    .replace(/\\([[\]*_#<>|])/g, "$1")
    .replace(/[ \t]+/g, " ")
    .replace(/(?<=\S) ([.,;)])(?=\s|$)/g, "$1")
    .trim();
}

/** The opening prose, without code and tables, up to the end of a paragraph where possible. */
function proseOf(section: string): string {
  const paragraphs = section
    .replace(/^[ \t]*(\||::).*$/gm, "")
    .split(/\n\s*\n/)
    .map(withoutMarkup)
    .filter((paragraph) => /\p{L}/u.test(paragraph));
  const text = paragraphs.join("\n\n");
  if (text.length <= LONGEST_DESCRIPTION) return text;
  const end = text.lastIndexOf("\n\n", LONGEST_DESCRIPTION);
  if (end > LONGEST_DESCRIPTION / 4) return text.slice(0, end);
  return `${text.slice(0, LONGEST_DESCRIPTION).replace(/\s\S*$/, "")} ...`;
}

/** The rule or recommendation on a page of the SEI CERT C or C++ standard, or `undefined` for any other page. */
export function certRuleOf(page: string): Rule | undefined {
  const text = page
    .replace(/\r\n?/g, "\n")
    .replaceAll("\u00a0", " ")
    .replace(/^[ \t]*```.*\n[\s\S]*?^[ \t]*```[ \t]*$/gm, "");
  const [, opening = "", ...sections] = text.split(/^#{1,6}[ \t]+/m);
  const [, id, heading, introduction = ""] = /^([A-Z]{3}\d\d-C(?:PP)?)\. +(\S.*)([\s\S]*)/.exec(opening) ?? [];
  if (!id || !heading) return undefined;
  const title = withoutMarkup(heading);
  // The mapping notes that follow also name CWEs which the rule does not cover.
  const related = sections.find((section) => /^Related Guidelines/i.test(section));
  return {
    id,
    title,
    cwe: [...new Set(related?.match(/CWE-[1-9]\d*/g))],
    description: proseOf(introduction) || proseOf(sections[0]?.replace(/.*/, "") ?? "") || title,
    source: "SEI CERT Coding Standards, Carnegie Mellon University",
    licence: CERT_LICENCE,
  };
}
