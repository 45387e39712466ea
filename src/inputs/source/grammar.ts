import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import type { Node, Parser } from "web-tree-sitter";

export type SourceLanguage = "c" | "cpp";

/** Tree-sitter's recovery from errors is not linear, and no real signature or declaration is this long. */
const longestFragment = 4000;

/** Parses short fragments with tree-sitter, where the pattern of their tokens is ambiguous. */
export class Grammar {
  readonly language: SourceLanguage;
  private readonly parser: Parser;

  constructor(language: SourceLanguage, parser: Parser) {
    this.language = language;
    this.parser = parser;
  }

  /** The index of the token that opens the parameters, if `head` is a function's signature as it stands. */
  parametersIn(head: readonly string[]): number | undefined {
    return this.read(`${head.join(" ")} {}`, (root) => {
      let node = root.namedChildCount === 1 ? root.firstNamedChild : null;
      while (node?.type === "template_declaration") node = node.lastNamedChild;
      if (node?.type !== "function_definition") return undefined;
      let offset: number | undefined;
      // The innermost list is the function's own; outer ones belong to a function pointer that it returns.
      for (node = node.childForFieldName("declarator"); node?.type.endsWith("declarator"); ) {
        offset = node.childForFieldName("parameters")?.startIndex ?? offset;
        node = node.childForFieldName("declarator") ?? node.lastNamedChild;
      }
      let end = 0;
      const index = head.findIndex((word) => {
        end += word.length + 1;
        return offset !== undefined && end > offset;
      });
      return index < 0 ? undefined : index;
    });
  }

  /** Whether a statement declares the name at `index`, as `Lock guard(mutex)` does and `n = a * size(b)` doesn't. */
  declares(statement: readonly string[], index: number): boolean {
    const before = `void f() { ${statement.slice(0, index).join(" ")} `;
    const answer = this.read(`${before}${statement.slice(index).join(" ")}; }`, (root) =>
      root.descendantForIndex(before.length, before.length + 1)?.parent?.type.endsWith("declarator"),
    );
    return answer ?? false;
  }

  private read<T>(fragment: string, answer: (root: Node) => T): T | undefined {
    const tree = fragment.length > longestFragment ? null : this.parser.parse(fragment);
    if (!tree) return undefined;
    try {
      return tree.rootNode.hasError ? undefined : answer(tree.rootNode);
    } finally {
      tree.delete();
    }
  }
}

let runtime: Promise<typeof import("web-tree-sitter")> | undefined;
const grammars: Partial<Record<SourceLanguage, Promise<Grammar>>> = {};

/** Loads a grammar on its first use. */
export function grammarFor(language: SourceLanguage): Promise<Grammar> {
  grammars[language] ??= load(language);
  return grammars[language];
}

async function load(language: SourceLanguage): Promise<Grammar> {
  runtime ??= import("web-tree-sitter").then((module) => module.Parser.init().then(() => module));
  const { Language, Parser } = await runtime;
  const name = `tree-sitter-${language}`;
  // A built package carries its grammars; a checkout has them among its development dependencies.
  const bundled = new URL(`./grammars/${name}.wasm`, import.meta.url);
  const file = existsSync(bundled) ? bundled : createRequire(import.meta.url).resolve(`${name}/${name}.wasm`);
  return new Grammar(language, new Parser().setLanguage(await Language.load(await readFile(file))));
}
