import { InputError } from "../../../../core/errors.js";
import { isRecord } from "../../../../core/json.js";
import { fieldOf, hasField } from "../../../io/files/fields.js";
import type { PlacedRecord } from "../../../io/files/records.js";
import { parseJson } from "../../../io/files/structured.js";
import { codeIn, textOf, truthOf } from "../cells.js";
import type { Draft, Format } from "../format.js";
import { halvesOf, leadingName } from "../language.js";
import type { Surroundings } from "../sample.js";

/** Some bodies start with what is left of a Markdown fence. */
function withoutFenceLine(code: string): string {
  return code.replace(/^\s*(c|cpp|c\+\+)[ \t]*\r?\n/i, "");
}

function tableIn({ value, place }: PlacedRecord, name: string): Record<string, unknown> {
  const field = fieldOf(value, name) ?? {};
  const table = typeof field === "string" ? parseJson(field, `${place}, ${name}`) : field;
  if (!isRecord(table)) throw new InputError(`${place}: "${name}" must be an object with functions' names as keys.`);
  return table;
}

/**
 * A record's caller and callee graphs are trees, root first. Both list a node's children under "callers", even where
 * they are callees. Only the root's own children are direct neighbours.
 */
function neighboursIn(graph: Record<string, unknown>, name: string | undefined): string[] {
  const root = name !== undefined && Object.hasOwn(graph, name) ? graph[name] : Object.values(graph)[0];
  const children = fieldOf(root, "callers", "callees");
  return Array.isArray(children) ? [...new Set(children.filter((child) => typeof child === "string"))] : [];
}

function surroundingsIn(row: PlacedRecord, half: string, code: string): Surroundings {
  const own = leadingName(code);
  const bodies = Object.entries(tableIn(row, `${half}_function_bodies`));
  return {
    callers: neighboursIn(tableIn(row, `${half}_caller_graph`), own),
    callees: neighboursIn(tableIn(row, `${half}_callee_graph`), own),
    // The record's copy of the function itself comes from another checkout, and could be the other half.
    bodies: bodies.flatMap(([name, body]) =>
      name !== own && typeof body === "string" && /\S/.test(body) ? [{ name, code: withoutFenceLine(body) }] : [],
    ),
  };
}

export const jitVul: Format = {
  name: "jitvul",
  columns: ["vulnerable_function_body", "non_vulnerable_function_body"],
  fits: (first) => hasField(first, "vulnerable_function_body", "non_vulnerable_function_body"),
  async *read(records): AsyncGenerator<Draft> {
    for await (const row of records) {
      const body = (half: string): string => withoutFenceLine(codeIn(row, `${half}_function_body`));
      const [before, after] = halvesOf(row.value, body("vulnerable"), body("non_vulnerable"));
      yield {
        name: textOf(row.value, "idx"),
        place: row.place,
        format: "jitvul",
        truth: truthOf(row.value),
        functions: [
          { ...before, surroundings: surroundingsIn(row, "vulnerable", before.code) },
          { ...after, surroundings: surroundingsIn(row, "non_vulnerable", after.code) },
        ],
      };
    }
  },
};
