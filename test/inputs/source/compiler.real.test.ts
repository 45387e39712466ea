import { execFileSync } from "node:child_process";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { blankComments } from "../../../src/inputs/source/comments.js";
import { findFunctions } from "../../../src/inputs/source/functions.js";
import { folderWith } from "../../support/files.js";
import { inBoth, inC, inCpp } from "./odd-forms.js";

const ROUNDS = 40;
const SEED = 17;

/** What a compiler reads as a space. */
const spaces = [" ", " ", " ", " ", "/**/", " /* } ' */ ", "\\\n ", " \\ \n", "\t\f", '/* " *\\\n/'];

/** Rewrites the spaces of a form, and breaks some of its lines within a word. Literals and comments stay as they are. */
function disguised(form: string, choices: number[]): string {
  if (/["'\\]|\/\*/.test(form)) return form;
  let at = 0;
  const choose = (count: number): number => (choices[at++ % choices.length] ?? 0) % count;
  return form.replace(/ |\b(?:void|struct|define|endif|int)\b/g, (part) => {
    if (part === " ") return spaces[choose(spaces.length)] ?? " ";
    return choose(6) === 0 ? `${part.slice(0, 2)}\\\n${part.slice(2)}` : part;
  });
}

test.each([
  ["gcc", "a.c", ["-std=gnu17"], [...inBoth, ...inC]],
  ["g++", "a.cc", ["-std=gnu++20"], [...inBoth, ...inCpp]],
])("each call that %s emits from odd forms is reviewed", async (compiler, name, flags, forms) => {
  const files = fc.record({
    picked: fc.shuffledSubarray(forms, { minLength: 12 }),
    choices: fc.array(fc.nat(), { minLength: 50, maxLength: 50 }),
  });
  const tried = new Set<string>();
  for (const { picked, choices } of fc.sample(files, { seed: SEED, numRuns: ROUNDS })) {
    // Each form calls a function of its own, so the object file says which were emitted.
    const calls = picked.map((_, at) => `probe${at}_`);
    const declared = calls.map((call) => `char *${call}(char *) __asm__("${call}");\n`).join("");
    const written = picked.map((form, at) =>
      disguised(form, choices.slice(at % 20))
        .replaceAll("CALL", `${calls[at]}(b)`)
        .replaceAll("NAME", `f${at}`),
    );
    const text = `char b[9];\n${declared}${written.join("\n")}\n`;
    const folder = folderWith({ [name]: text });
    execFileSync(compiler, [...flags, "-w", "-O0", "-c", name, "-o", "a.o"], { cwd: folder });
    const emitted = execFileSync("nm", ["-u", join(folder, "a.o")], { encoding: "utf8" }).match(/probe\d+_/g);
    expect(new Set(emitted), text).toEqual(new Set(calls));
    const { functions } = await findFunctions(text, name);
    const shown = functions.map(({ code }) => blankComments(code)).join("\n");
    expect(written.filter((_, at) => !shown.includes(`${calls[at]}(b)`))).toEqual([]);
    for (const form of picked) tried.add(form);
  }
  expect(tried.size).toBe(forms.length);
});
