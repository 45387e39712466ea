import { join } from "node:path";
import type { ScriptedCall } from "../../src/models/testing/scripted-model.js";
import { folderWith } from "../support/files.js";

export const quiet = { notify: (): void => {}, cache: false };

export const jsonLines = (rows: readonly object[]): string => rows.map((row) => `${JSON.stringify(row)}\n`).join("");

export const promptOf = ({ messages }: ScriptedCall): string => messages.map(({ content }) => content).join("\n");

export const before = (n: number): string => `int get${n}(int i)\n{\n  return table[i] + HALF_ONE;\n}`;
export const after = (n: number): string => `int get${n}(int i)\n{\n  return table[i & 7] + HALF_TWO;\n}`;

/** A model's script that is always right. */
export const oracle = (call: ScriptedCall): string => (promptOf(call).includes("HALF_ONE") ? "vulnerable" : "benign");

export function fileWith(name: string, content: string): string {
  return join(folderWith({ [name]: content }), name);
}

/** A file of a user's own pairs, of which every third is CWE-787 and the rest CWE-125. */
export function pairsFile(amount: number, tail = ""): string {
  const rows = Array.from({ length: amount }, (_, n) => ({
    id: `p${n}`,
    cwe: n % 3 === 0 ? "CWE-787" : "CWE-125",
    vulnerable: before(n),
    fixed: after(n),
  }));
  return fileWith("pairs.jsonl", jsonLines(rows) + tail);
}
