import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import * as library from "../src/index.js";
import { ROOT } from "./support/command.js";

const textOf = (...path: string[]): string => readFileSync(join(ROOT, ...path), "utf8");
const section = /^## Exports$(.*?)^## /ms.exec(textOf("docs/guides/library.md"))?.[1] ?? "";
/** Each export of the index: its public name, the name that it is declared under, and that file. */
const exported = [...textOf("src/index.ts").matchAll(/^export (?:type )?\{([^}]*)\} from "(.*)\.js"/gm)].flatMap(
  ([, list = "", file]) =>
    Array.from(list.matchAll(/(?:type )?(\w+)(?: as (\w+))?/g), ([, declared = "", name = declared]) => ({
      name,
      declared,
      file: `${file}.ts`,
    })),
);

it("exports exactly the values in the manual's tables", () => {
  const rows = section.split(/^\| Type /m)[0]?.matchAll(/^\| `(\w+)/gm) ?? [];
  expect(Object.keys(library).sort()).toEqual(Array.from(rows, ([, name]) => name).sort());
});

it("exports exactly the types that the manual names", () => {
  const isType = (name = ""): boolean => !(name in library) && !["StateGraph", "ScriptedModel"].includes(name);
  const named = new Set(Array.from(section.matchAll(/`([A-Z]\w+)`/g), ([, name]) => name).filter(isType));
  expect(new Set(exported.map(({ name }) => name).filter(isType))).toEqual(named);
});

it("has a doc comment on every export", () => {
  const bare = exported.filter(
    ({ declared, file }) => !new RegExp(`\\*/\\nexport (?:async )?\\w+\\*? ${declared}\\b`).test(textOf("src", file)),
  );
  expect(bare).toEqual([]);
});
