import { closest } from "fastest-levenshtein";
import { z } from "zod";
import { InputError } from "../../../core/errors.js";
import { isRecord } from "../../../core/json.js";

type Path = readonly PropertyKey[];

/** `Did you mean "x"?`, with the valid name that is nearest to a wrong one. */
export function suggestion(wrong: string, names: readonly string[]): string {
  if (names.length === 0) return "";
  const lower = names.map((name) => name.toLowerCase());
  const wanted = wrong.toLowerCase();
  const nearest = lower.find((name) => name === wanted) ?? lower.find((name) => name.includes(wanted));
  return `Did you mean "${names[lower.indexOf(nearest ?? closest(wanted, lower))]}"?`;
}

/** The names of the properties that a JSON Schema allows at `path`. */
function keysAt(schema: unknown, path: Path): string[] {
  if (!isRecord(schema)) return [];
  const choices = schema.anyOf ?? schema.oneOf;
  if (Array.isArray(choices)) return choices.flatMap((choice) => keysAt(choice, path));
  const properties = isRecord(schema.properties) ? schema.properties : {};
  const [key, ...rest] = path;
  if (key === undefined) return Object.keys(properties);
  const named = Object.hasOwn(properties, key) ? properties[String(key)] : undefined;
  return keysAt(named ?? schema.items ?? schema.additionalProperties, rest);
}

/** Replaces a union's issue by the issues of its first alternative that has the value's type. */
function flatten(issue: z.core.$ZodIssue): z.core.$ZodIssue[] {
  if (issue.code === "invalid_key") return issue.issues.map((inner) => ({ ...inner, path: issue.path }));
  if (issue.code !== "invalid_union") return [issue];
  const wrongKind = ([first]: z.core.$ZodIssue[]): boolean => first?.code === "invalid_type" && first.path.length === 0;
  const nearest = issue.errors.find((issues) => !wrongKind(issues)) ?? issue.errors[0];
  return nearest?.flatMap((inner) => flatten({ ...inner, path: [...issue.path, ...inner.path] })) ?? [issue];
}

function explain(issue: z.core.$ZodIssue, schema: z.ZodType): { path: Path; problem: string } {
  const { path, input } = issue;
  if (issue.code === "unrecognized_keys") {
    const [key = ""] = issue.keys;
    const names = keysAt(z.toJSONSchema(schema, { io: "input", unrepresentable: "any" }), path);
    return { path: [...path, key], problem: `unknown key. ${suggestion(key, names)}` };
  }
  if (input === undefined && issue.code !== "custom") return { path, problem: "is missing." };
  if ((input === null && issue.code === "invalid_type") || (input === "" && issue.code === "too_small"))
    return { path, problem: path.length > 0 ? "is empty." : "it is empty." };
  if (issue.code === "invalid_value") {
    const names = issue.values.map(String);
    return { path, problem: `"${input}" is not one of ${names.join(", ")}. ${suggestion(String(input), names)}` };
  }
  return { path, problem: `${issue.message.replace(/^Invalid input: /, "")}.` };
}

/** The checked value, or an `InputError` that gives the place, the key and the nearest valid name. */
export function validate<Value>(
  schema: z.ZodType<Value>,
  value: unknown,
  place: string | ((path: Path) => string),
): Value {
  const result = schema.safeParse(value, { reportInput: true });
  if (result.success) return result.data;
  const issues = result.error.issues.flatMap(flatten);
  // A misspelt key gives two issues, an unknown key and a missing one. The first is the more helpful.
  const first = issues.find(({ code }) => code === "unrecognized_keys") ?? (issues[0] as z.core.$ZodIssue);
  const { path, problem } = explain(first, schema);
  const parts = [typeof place === "string" ? place : place(path), path.map(String).join("."), problem.trim()];
  throw new InputError(parts.filter(Boolean).join(": "));
}
