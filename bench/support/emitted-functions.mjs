// Compares what a scan reviews with the functions in a tree's object files, built with `-O0 -g1`. Needs `nm`.
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { sourceOf } from "../../dist/src/inputs/repository/files.js";
import { sourceFilesIn } from "../../dist/src/inputs/repository/walk.js";

/** Each function once, by its name and the line that the debugging information gives. */
function emittedIn(build, folders) {
  const emitted = new Map();
  for (const object of readdirSync(build, { recursive: true }).filter((name) => name.endsWith(".o"))) {
    const flags = ["--defined-only", "--demangle", "--line-numbers", join(build, object)];
    const symbols = execFileSync("nm", flags, { encoding: "utf8", maxBuffer: 2 ** 30 });
    for (const [, name, file, line] of symbols.matchAll(/^\w+ [TtWi] (.+)\t(.+):(\d+)/gm)) {
      const path = resolve(file);
      if (folders.some((folder) => path.startsWith(`${resolve(folder)}/`)))
        emitted.set(`${path}:${line} ${name}`, { name, path, line: Number(line) });
    }
  }
  return emitted;
}

/** Start-up code, and special members that are implicit or `= default`, have no body in the source. */
function isCompilers(name, text) {
  if (/^(?:_GLOBAL__sub_|__static_initialization|__tcf_|TLS (?:init|wrapper))/.test(name)) return true;
  const isSpecial = /(?:^|::)(\w+)(?:<.*>)?::(?:~?\1|operator=)\(/.test(name);
  return isSpecial && /^\s*(?:class|struct|union|typedef struct)\b|^\s*\{|=\s*default/.test(text);
}

/**
 * Sorts each emitted function: `reviewed` if its line lies in a reviewed function or region, `throughMacro` if its line
 * uses a macro whose definition is reviewed, `reported` if it is skipped with a reason, or else `missed`.
 */
export async function compareWithObjects(folders, build, list) {
  const files = new Map();
  for (const path of folders.flatMap((folder) => sourceFilesIn(resolve(folder)).files))
    files.set(path, await sourceOf(readFileSync(path), path));
  const found = [...files.values()].flatMap((file) => file.functions ?? []);
  const regions = found.filter((one) => one.isRegion);
  const macros = new Set(regions.flatMap(({ code }) => /^\s*#\s*define\s+(\w+)/.exec(code)?.[1] ?? []));
  const total = { reviewed: 0, throughMacro: 0, reported: 0, missed: 0, compilers: 0 };
  const kindOf = ({ name, path, line }) => {
    const file = files.get(path);
    if (!file) return "missed";
    const covers = ({ startLine, endLine }) => startLine <= line && line <= endLine;
    if (file.refused) return "reported";
    file.lines ??= file.text.split("\n");
    const text = file.lines[line - 1] ?? "";
    if (isCompilers(name, "") || (!file.functions.some(covers) && isCompilers(name, text))) return "compilers";
    if (file.functions.some(covers)) return "reviewed";
    if (file.unread.some(covers)) return "reported";
    return text.match(/\w+/g)?.some((word) => macros.has(word)) ? "throughMacro" : "missed";
  };
  for (const [place, one] of emittedIn(build, folders)) {
    const kind = kindOf(one);
    total[kind]++;
    if (list && kind !== "reviewed") console.log(`${kind} ${place}`);
  }
  const emitted = total.reviewed + total.throughMacro + total.reported + total.missed;
  return {
    emitted,
    ...total,
    share: `${((100 * (total.reviewed + total.throughMacro)) / emitted).toFixed(2)}%`,
    functions: found.length - regions.length,
    regions: regions.length,
    unread: [...files.values()].reduce((sum, file) => sum + (file.unread?.length ?? 1), 0),
  };
}
