import { readdirSync, readFileSync } from "node:fs";
import { join, posix, relative } from "node:path";
import picomatch from "picomatch";
import { expect, test } from "vitest";
import { ROOT } from "../support/command.js";

const textOf = (path: string): string => readFileSync(join(ROOT, path), "utf8");
const proseOf = (path: string): string => textOf(path).replaceAll(/^ *```[\s\S]*?^ *```$/gm, "");

const listed: string[] = JSON.parse(textOf("package.json")).files;
const left = listed.filter((entry) => entry.startsWith("!")).map((entry) => entry.slice(1));
const isListed = picomatch(
  listed.filter((entry) => !entry.startsWith("!")).flatMap((entry) => [entry, `${entry}/**`]),
  { ignore: left.flatMap((entry) => [entry, `${entry}/**`]) },
);
const filesIn = (folder: string): string[] =>
  readdirSync(join(ROOT, folder), { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => relative(ROOT, join(entry.parentPath, entry.name)).replaceAll("\\", "/"));
/** What a reader has in the installed package, apart from the build. npm always packs the first three. */
const shipped = ["README.md", "LICENSE", "package.json"].concat(
  ["CHANGELOG.md", ...filesIn("docs"), ...filesIn("examples")].filter((path) => isListed(path)),
);

/** The anchors that GitHub makes of a page's headings. */
const anchorsOf = (page: string): string[] =>
  Array.from(proseOf(page).matchAll(/^#+ (.*)/gm), ([, title = ""]) =>
    title
      .toLowerCase()
      .replaceAll(/[^\p{L}\p{N} _-]/gu, "")
      .replaceAll(" ", "-"),
  );

test("every link leads to a file that the package ships, and to a heading that is there", () => {
  const links = shipped
    .filter((path) => path.endsWith(".md"))
    .flatMap((page) => Array.from(proseOf(page).matchAll(/\]\(([^)\s]+)\)/g), ([, link = ""]) => ({ page, link })))
    .filter(({ link }) => !/^https?:/.test(link));
  const dead = links.filter(({ page, link }) => {
    const [path, anchor] = link.split("#");
    const target = path ? posix.join(posix.dirname(page), path) : page;
    return !shipped.includes(target) || (anchor !== undefined && !anchorsOf(target).includes(anchor));
  });
  expect(dead).toEqual([]);
  expect(links.length).toBeGreaterThan(100);
});

test("the manual has 16 pages, and the README lists each", () => {
  const pages = filesIn("docs").filter((path) => path.endsWith(".md"));
  expect(pages).toHaveLength(16);
  expect(pages.filter((page) => !textOf("README.md").includes(`](${page})`))).toEqual([]);
});
