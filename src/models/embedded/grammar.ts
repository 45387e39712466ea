import { CallError } from "../../../core/errors.js";
import { isRecord, type JsonObject } from "../../../core/json.js";
import { USUAL_LIMITS } from "./reply-limits.js";

/** llama.cpp refuses a repetition of 2,000 or more. */
const LONGEST_STRING = 1900;
const ITEM_STRING = 400;

const PRIMITIVES = String.raw`char ::= [^"\\\x00-\x1f\x7f] | "\\" ["\\nt]
integer ::= "-"? ("0" | [1-9] [0-9]{0,8})
number ::= integer ("." [0-9]{1,6})?`;

export interface Grammar {
  /** In llama.cpp's GBNF. Every string, array and number is bounded, and there is no free white space. */
  readonly text: string;
  /** The most bytes, and so tokens, needed to finish from any point when strings and arrays close as soon as they may. */
  readonly closingBytes: number;
}

function literal(text: string): Grammar {
  return { text: `"${text.replace(/["\\]/g, "\\$&")}"`, closingBytes: Buffer.byteLength(text) };
}

function sequence(parts: readonly Grammar[]): Grammar {
  return {
    text: parts.map((part) => part.text).join(" "),
    closingBytes: parts.reduce((sum, part) => sum + part.closingBytes, 0),
  };
}

function choice(options: readonly Grammar[]): Grammar {
  return {
    text: `(${options.map((option) => option.text).join(" | ")})`,
    closingBytes: Math.max(...options.map((option) => option.closingBytes)),
  };
}

function count(value: unknown, fallback: number): number {
  return typeof value === "number" ? value : fallback;
}

function unsupported(schema: unknown): CallError {
  return new CallError("failed", `The embedded model can't enforce the schema ${JSON.stringify(schema)}.`);
}

/** The grammar of the JSON that fits a schema in the strict subset. Every property is written, in the schema's order. */
export function grammarFor(root: JsonObject, limits = USUAL_LIMITS): Grammar {
  const rules: string[] = [];

  /** llama.cpp multiplies nested repetitions against its limit unless the inner one is a rule of its own. */
  function named(part: Grammar): Grammar {
    rules.push(`part${rules.length} ::= ${part.text}`);
    return { ...part, text: `part${rules.length - 1}` };
  }

  function string(schema: Record<string, unknown>, longest: number): Grammar {
    const most = Math.min(count(schema.maxLength, longest), LONGEST_STRING);
    const least = Math.min(count(schema.minLength, 0), most);
    // Two quotes, and the rest of a character that is under way.
    return named({ text: `"\\"" char{${least},${most}} "\\""`, closingBytes: 5 + 4 * least });
  }

  function array(schema: Record<string, unknown>): Grammar {
    const least = count(schema.minItems, 0);
    const most = count(schema.maxItems, Math.max(least, limits.items));
    if (most === 0) return literal("[]");
    const item = named(value(schema.items, ITEM_STRING));
    const more = most > 1 ? ` (", " ${item.text}){${Math.max(least - 1, 0)},${most - 1}}` : "";
    return {
      text: `"[" (${item.text}${more})${least === 0 ? "?" : ""} "]"`,
      closingBytes: 2 + Math.max(least, 1) * (item.closingBytes + 2),
    };
  }

  function object(schema: Record<string, unknown>): Grammar {
    const members = Object.entries(isRecord(schema.properties) ? schema.properties : {}).flatMap(
      ([key, member], index) => [
        literal(`${index ? ", " : ""}${JSON.stringify(key)}: `),
        value(member, LONGEST_STRING),
      ],
    );
    return sequence([literal("{"), ...members, literal("}")]);
  }

  function value(schema: unknown, longest: number): Grammar {
    if (!isRecord(schema)) throw unsupported(schema);
    const constants = "const" in schema ? [schema.const] : schema.enum;
    if (Array.isArray(constants)) return choice(constants.map((constant) => literal(JSON.stringify(constant))));
    const options = Array.isArray(schema.type)
      ? schema.type.map((type: unknown) => ({ ...schema, type }))
      : (schema.anyOf ?? schema.oneOf);
    if (Array.isArray(options)) return choice(options.map((option) => value(option, longest)));
    switch (schema.type) {
      case "object":
        return object(schema);
      case "array":
        return array(schema);
      case "string":
        return string(schema, longest);
      case "integer":
        return { text: "integer", closingBytes: 10 };
      case "number":
        return { text: "number", closingBytes: 17 };
      case "boolean":
        return choice([literal("true"), literal("false")]);
      case "null":
        return literal("null");
      default:
        throw unsupported(schema);
    }
  }

  const { text, closingBytes } = value(root, LONGEST_STRING);
  return { text: [`root ::= ${text}`, ...rules, PRIMITIVES, ""].join("\n"), closingBytes };
}
