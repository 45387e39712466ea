import { append } from "../../../../core/append.js";
import { InputError } from "../../../../core/errors.js";
import { isCFamily } from "../../../../core/language.js";
import { fieldOf, hasField, labelOf } from "../../../io/files/fields.js";
import { findFunctions } from "../../source/functions.js";
import { codeIn, textOf, truthOf } from "../cells.js";
import type { Draft, Format, Source } from "../format.js";
import { halvesOf, noCode, otherLanguage, statedLanguage } from "../language.js";

interface Listed {
  readonly code: string;
  /** False where its label is 0, or the -1 that stands for undecided. */
  readonly target: boolean;
}

function listIn(value: unknown, name: string, place: string): unknown[] {
  const list = fieldOf(value, name) ?? [];
  if (!Array.isArray(list)) throw new InputError(`${place}: "${name}" must be a list.`);
  return list;
}

function functionsIn(file: unknown, name: string, place: string): Listed[] {
  return listIn(file, name, place).map((value) => ({
    code: codeIn({ value, place: `${place}, ${name}` }, "function"),
    target: labelOf(fieldOf(value, "target") ?? true) === true,
  }));
}

/** Those of `functions` that `others` doesn't hold word for word, by name. */
async function changedByName(functions: Listed[], others: Listed[], path: string): Promise<Map<string, Listed[]>> {
  const unchanged = new Set(others.map(({ code }) => code));
  const named = new Map<string, Listed[]>();
  for (const listed of functions.filter(({ code }) => !unchanged.has(code))) {
    const found = (await findFunctions(listed.code, path)).functions.filter(({ isRegion }) => !isRegion);
    const name = (found.length === 1 && found[0]?.name) || "";
    append(named, name, listed);
  }
  return named;
}

/** `leaveOut` is called for each changed function that gives no pair, or for a file that has none. */
async function* pairsIn(
  file: unknown,
  place: string,
  leaveOut: Source["leaveOut"],
): AsyncGenerator<Draft["functions"]> {
  const path = textOf(file, "file_name") ?? "-";
  const [before, after] = [functionsIn(file, "function_before", place), functionsIn(file, "function_after", place)];
  const fixes = await changedByName(after, before, path);
  const flaws = await changedByName(before, after, path);
  if (before.length + after.length === 0) leaveOut(place, "without lists of functions");
  else if (flaws.size === 0) leaveOut(place, "without a changed function");
  for (const [name, overloads] of flaws) {
    const fixed = fixes.get(name) ?? [];
    for (const [index, { code, target }] of overloads.entries()) {
      // Overloads share a name, and keep their order unless one was added or removed.
      const fix = name !== "" && fixed.length === overloads.length ? fixed[index] : undefined;
      if (code === "") leaveOut(place, noCode);
      else if (!target) leaveOut(place, "changed, but not labelled vulnerable");
      else if (!fix) leaveOut(place, "without one fixed function of the same name");
      else yield halvesOf({ file_name: path, func_name: name }, code, fix.code);
    }
  }
}

export const reposVul: Format = {
  name: "reposvul",
  columns: [],
  fits: (first) => hasField(first, "details") && hasField(first, "cve_language"),
  async *read(records, { leaveOut }): AsyncGenerator<Draft> {
    for await (const { value, place } of records) {
      if (!hasField(value, "details")) throw new InputError(`${place}: "details" is missing.`);
      const files = listIn(value, "details", place);
      if (files.length === 0) leaveOut(place, "without a changed file");
      for (const file of files) {
        if (!isCFamily(statedLanguage(file) ?? "text")) {
          leaveOut(place, otherLanguage);
          continue;
        }
        const truth = { ...truthOf(value), patch: textOf(file, "patch") };
        for await (const functions of pairsIn(file, place, leaveOut))
          yield { name: textOf(value, "index"), place, format: "reposvul", truth, functions };
      }
    }
  },
};
