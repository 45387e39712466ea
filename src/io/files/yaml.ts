import {
  Composer,
  type CST,
  isAlias,
  isCollection,
  isMap,
  isNode,
  isPair,
  isScalar,
  Lexer,
  LineCounter,
  type Node,
  Parser,
} from "yaml";
import { InputError } from "../../../core/errors.js";
import { checkNesting, MOST_NESTING, tooDeep } from "./limits.js";

export const MOST_YAML_BYTES = 64_000_000;
/** The parser holds some hundred bytes for each. */
const MOST_TOKENS = 2_000_000;
const MOST_ALIASED_CHARACTERS = 4_000_000;

type Fail = (problem: string, offset: number | undefined) => never;

/** The library's first stage, stopped as soon as the text passes a limit or makes no sense. */
function* syntaxOf(text: string, place: string, lines: LineCounter): Generator<CST.Token> {
  const parser = new Parser(lines.addNewLine);
  lines.addNewLine(0);
  let count = 0;
  for (const token of new Lexer().lex(text)) {
    for (const parsed of parser.next(token)) {
      yield parsed;
      if (parsed.type === "error") return;
    }
    // The stack also holds the document, and the value being read.
    if (parser.stack.length > MOST_NESTING + 2) throw tooDeep(place);
    if (++count > MOST_TOKENS)
      throw new InputError(
        `${place}: it has more than the limit of ${MOST_TOKENS / 1e6} million YAML tokens. Save so many entries as JSON Lines.`,
      );
  }
  yield* parser.end();
}

/**
 * Puts each alias's node in its place, and refuses a repeated key. The library takes quadratic time for both, and
 * refuses an anchor that is used 100 times.
 */
function resolveAliases(root: unknown, place: string, fail: Fail): void {
  /** `size` counts the aliases within, and is set once the node has ended. */
  const anchors = new Map<string, { readonly node: Node; size?: number }>();
  let aliased = 0;

  function resolve(node: unknown): unknown {
    if (isPair(node)) return Object.assign(node, { key: resolve(node.key), value: resolve(node.value) });
    if (!isNode(node)) return node;
    const [start = 0, end = 0] = node.range ?? [];
    if (isAlias(node)) {
      const target = anchors.get(node.source) ?? fail(`the alias *${node.source} has no anchor before it`, start);
      aliased += target.size ?? fail(`the alias *${node.source} stands inside itself`, start);
      if (aliased <= MOST_ALIASED_CHARACTERS) return target.node;
      throw new InputError(
        `${place}: its aliases repeat more than the limit of ${MOST_ALIASED_CHARACTERS / 1e6} million characters.`,
      );
    }
    const anchor: { node: Node; size?: number } = { node };
    const before = aliased;
    if (node.anchor) anchors.set(node.anchor, anchor);
    if (isCollection(node)) node.items = node.items.map(resolve);
    const keys = new Set<unknown>();
    for (const { key } of isMap(node) ? node.items : []) {
      if (!isScalar(key)) continue;
      if (keys.has(key.value)) fail("Map keys must be unique", key.range?.[0]);
      keys.add(key.value);
    }
    anchor.size = end - start + aliased - before;
    return node;
  }
  resolve(root);
}

/** The value of one YAML document. Past a limit it throws an `InputError`, and for bad syntax a plain one. */
export function yamlValue(text: string, place: string): unknown {
  const lines = new LineCounter();
  const fail: Fail = (problem, offset = 0) => {
    const { line, col } = lines.linePos(offset);
    throw new Error(`${problem} at line ${line}, column ${col}`);
  };
  const composer = new Composer({ logLevel: "error", merge: true, uniqueKeys: false });
  const [document, second] = composer.compose(syntaxOf(text, place, lines), true, text.length);
  if (!document) return null;
  const [error] = document.errors;
  if (error) fail(error.message, error.pos[0]);
  if (second) throw new Error("it holds more than one document");
  resolveAliases(document.contents, place, fail);
  const value: unknown = document.toJS();
  checkNesting(value, place);
  return value;
}
