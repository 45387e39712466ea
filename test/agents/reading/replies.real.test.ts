import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { readAnswer } from "../../../agents/reading/answer.js";
import { readYesNo } from "../../../agents/reading/yes-no.js";
import { dataPath } from "../../support/files.js";

interface Row {
  reply?: string;
  published?: number;
  steps?: { vul_output?: string; sol_output?: string }[];
}

const PAIRVUL = ["pairvul-gpt-4o", "pairvul-claude", "pairvul-qwen"];

function rowsOf(name: string): Row[] {
  const lines = readFileSync(dataPath("replies", `${name}.jsonl`), "utf8")
    .trim()
    .split("\n");
  return lines.map((line) => JSON.parse(line) as Row);
}

function repliesOf(name: string): string[] {
  return rowsOf(name)
    .flatMap((row) => [row.reply, ...(row.steps ?? []).flatMap((step) => [step.vul_output, step.sol_output])])
    .filter((text) => typeof text === "string");
}

// The oracle shares no code with the reader.
const stillThinking = (text: string): boolean => text.includes("<think>") && !text.includes("</think>");

function tagsOf(text: string): boolean[] {
  if (stillThinking(text)) return [];
  const spoken = (text.split("</think>").at(-1) ?? "").toUpperCase();
  return (spoken.match(/<RESULT>\s*(YES|NO)\s*<\/RESULT>/g) ?? []).map((tag) => tag.includes("YES"));
}

function verdictOf(text: string): boolean | undefined {
  const answer = readAnswer({ text });
  return answer && answer.verdict === "vulnerable";
}

describe("real replies", () => {
  it.each([
    ["awkward", 680],
    ["open-weight", 425],
    ["pairvul-gpt-4o", 1146],
    ["pairvul-claude", 1149],
    ["pairvul-qwen", 1149],
    ["vul-rag-traces", 518],
  ])("%s: both readers agree with each of the %i lone tags", (name, count) => {
    const tagged = repliesOf(name).filter((text) => tagsOf(text).length === 1);
    expect(tagged).toHaveLength(count);
    const misread = tagged.filter((text) => {
      const [tag] = tagsOf(text);
      return verdictOf(text) !== tag || readYesNo({ text })?.yes !== tag;
    });
    expect(misread.map((text) => text.slice(-400))).toEqual([]);
  });

  it("gives no verdict for a reply that ends while thinking", () => {
    const cut = repliesOf("awkward").filter(stillThinking);
    expect(cut).toHaveLength(76);
    expect(cut.filter((text) => readAnswer({ text }) ?? readYesNo({ text }))).toEqual([]);
  });

  it("reads a repeated tag, and refuses tags that each hang on a condition", () => {
    const several = [...repliesOf("awkward"), ...repliesOf("open-weight")].filter((text) => tagsOf(text).length > 1);
    const expected = several.map((text) => (new Set(tagsOf(text)).size === 1 ? tagsOf(text)[0] : undefined));
    expect(several).toHaveLength(28);
    expect(expected.filter((tag) => tag === undefined)).toHaveLength(3);
    expect(several.map(verdictOf)).toEqual(expected);
  });

  it("departs from the published reading only in the two replies whose plain tag says otherwise", () => {
    const rows = PAIRVUL.flatMap(rowsOf);
    expect(rows).toHaveLength(3447);
    const different = rows.filter(({ reply = "", published }) => verdictOf(reply) !== (published === 1));
    expect(different.map(({ reply = "", published }) => [tagsOf(reply), published === 1])).toEqual([
      [[true], false],
      [[true], false],
    ]);
  });
});
