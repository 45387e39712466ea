import type { ChatModel, ToolCall, ToolSpec } from "../core/chat.js";
import type { CodeAnswer, CodeMap, CodeQuery, MappedFunction } from "../core/code-map.js";
import { parseObject } from "../core/json.js";
import { strictObject } from "./opinion.js";
import { quote } from "./prompt-text.js";

export const DEFAULT_MAX_TOOL_CALLS = 8;

const LONGEST_OUTPUT = 12_000;
const LONGEST_NAME = 200;
const MOST_FUNCTIONS = { callers: 50, callees: 50, body: 3 } as const;

const TOOLS: readonly { name: string; want: CodeQuery["want"]; description: string }[] = [
  { name: "get_callers", want: "callers", description: "Lists the functions that call the named function." },
  { name: "get_callees", want: "callees", description: "Lists the program's functions that the named function calls." },
  { name: "get_function_body", want: "body", description: "Gives the source code of the named function." },
];

export const toolSpecs: readonly ToolSpec[] = TOOLS.map(({ name, description }) => ({
  name,
  description,
  parameters: strictObject({ name: { type: "string", description: "The function's name." } }),
}));

/** The most characters of code or names in one tool's output: about a quarter of a small window. */
export function outputLimit({ contextTokens = Infinity }: ChatModel): number {
  return Math.min(LONGEST_OUTPUT, Math.floor(contextTokens * 0.75));
}

/** Models also write `function_name` for the key, and `parse()` for the name. */
function functionNameIn(text: string): string | undefined {
  const given = parseObject(text) ?? {};
  const values = Object.values(given);
  const name = given.name ?? given.function_name ?? (values.length === 1 ? values[0] : undefined);
  if (typeof name !== "string" || name.length > LONGEST_NAME) return undefined;
  return (name.includes("operator") ? name : name.replace(/\(.*\)\s*$/s, "")).trim() || undefined;
}

function bounded(text: string, limit: number, language?: string): string {
  if (text.length <= limit) return quote(text, language);
  const lineEnd = text.lastIndexOf("\n", limit);
  const kept = text.slice(0, lineEnd > limit / 2 ? lineEnd : limit).replace(/[\ud800-\udbff]$/, "");
  return `${quote(kept, language)}\nThat is cut short: ${text.length - kept.length} more characters follow.`;
}

function placeOf({ name, path }: MappedFunction): string {
  return path ? `${name} in ${path}` : name;
}

function answerText({ want, name }: CodeQuery, answer: CodeAnswer, limit: number, language: string): string {
  const asked = JSON.stringify(name);
  if (answer.kind === "unrecorded")
    return `Nothing is recorded of the ${want} of ${asked}. Draw no conclusion from that.`;
  if (answer.kind === "unknown") {
    const nearest =
      answer.nearest.length > 0 ? ` The nearest names:\n${bounded(answer.nearest.join("\n"), limit)}` : "";
    return `No function ${asked} is known. It may be a macro, or a library's.${nearest}`;
  }
  const { functions, total } = answer;
  if (total === 0) return `No ${want} of ${asked} were found. Calls through pointers and macros may be missed.`;
  const share = Math.floor(limit / functions.length);
  const parts =
    want === "body"
      ? functions.map(
          (one) => `${JSON.stringify(placeOf(one))}:\n${bounded(one.code?.trimEnd() ?? "", share, language)}`,
        )
      : [`The ${want} of ${asked}:\n${bounded(functions.map(placeOf).join("\n"), limit)}`];
  return [...parts, ...(total > functions.length ? [`${total - functions.length} more are not shown.`] : [])].join(
    "\n",
  );
}

/** What a model is shown for a call. A wrong call gets a reply that helps it to make a right one. */
export async function runTool(
  call: Pick<ToolCall, "name" | "arguments">,
  map: CodeMap | undefined,
  { limit, language }: { readonly limit: number; readonly language: string },
): Promise<string> {
  const tool = TOOLS.find(({ name }) => name === call.name);
  if (!tool) {
    const names = TOOLS.map(({ name }) => name).join(", ");
    return `There is no tool ${JSON.stringify(call.name.slice(0, LONGEST_NAME))}. The tools are ${names}.`;
  }
  const name = functionNameIn(call.arguments);
  if (!name) return `${tool.name} takes one argument, a function's name, as in {"name": "parse_header"}.`;
  if (!map) return "No other code of this program is available, to any tool. Judge by the code that you were shown.";
  const query = { want: tool.want, name, most: MOST_FUNCTIONS[tool.want] };
  return answerText(query, await map.lookUp(query), limit, language);
}
