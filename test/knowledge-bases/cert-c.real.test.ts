import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { loadStarterRules } from "../../knowledge-bases/starter.js";
import { dataPath } from "../support/files.js";

const folder = dataPath("sei-cert", "content", "4.sei-cert-c-coding-standard", "03.rules");
const pages = readdirSync(folder, { recursive: true, encoding: "utf8" })
  .filter((name) => name.endsWith(".md"))
  .flatMap((name) => {
    const text = readFileSync(join(folder, name), "utf8").replaceAll("\u00a0", " ");
    const [, id, title] = /^# ([A-Z]{3}\d\d-C)\. (.*)/m.exec(text) ?? [];
    return id && title ? [{ id, title, text }] : [];
  });
const rules = await loadStarterRules();

function wordsOf(text: string): string[] {
  const withoutLinks = text.replace(/\]\([^)]*\)/g, " ");
  return withoutLinks.toLowerCase().match(/[a-z0-9]+/g) ?? [];
}

function runsOfEight(text: string): string[] {
  const words = wordsOf(text);
  return words.slice(7).map((_, start) => words.slice(start, start + 8).join(" "));
}

test("ids and CWEs are those of the official pages", () => {
  const official = pages.map(({ id, text }) => {
    const related = text.split(/^#+ /m).find((section) => section.startsWith("Related Guidelines"));
    return [id, new Set(related?.match(/CWE-\d+/g))] as const;
  });
  expect(official).toHaveLength(122);
  expect(new Map(rules.map(({ id, cwe }) => [id, new Set(cwe)]))).toEqual(new Map(official));
});

test("no title and no run of eight words comes from the official pages", () => {
  const titles = new Set(pages.map(({ title }) => wordsOf(title).join(" ")));
  expect(rules.filter(({ title }) => titles.has(wordsOf(title).join(" ")))).toEqual([]);
  const official = new Set(pages.flatMap(({ text }) => runsOfEight(text)));
  const ours = rules.flatMap(({ title, description, looksLike }) =>
    runsOfEight(`${title} ${description} ${looksLike}`),
  );
  expect(ours.filter((run) => official.has(run))).toEqual([]);
});
