import { expect, it } from "vitest";
import { readAnswer } from "../../../agents/reading/answer.js";
import { ownObjectsIn } from "../../../agents/reading/reply.js";
import { withoutThinking } from "../../../agents/reading/thinking.js";

it.each([
  ["plain", "plain"],
  ["<think>a</think>\nb", "b"],
  ["a</think>b", "b"],
  ["<think>a</think>b</think>c", "c"],
  ["<THINKING>a</THINKING>b <think>c</think>d", "b d"],
  ["[THINK]a[/THINK]b", "b"],
  ['<think>{"verdict": "ben</think>{"a": "b"}', '{"a": "b"}'],
  ["<think>see // this</think>b", "b"],
  ["<think>a", undefined],
  ["<think>a</think>b<think>c", undefined],
])("turns %j into %j", (text, expected) => expect(withoutThinking(text)).toBe(expected));

it.each(['{"a": "it prints </think> here"}', "It parses `<think>` tags.", "a\nf(); // </think> b"])(
  "leaves the quoted tag in %j",
  (text) => expect(withoutThinking(text)).toBe(text),
);

const DRAFT = '{"explanation":"x","verdict":"benign"}';
const ANSWER = '{"explanation":"d overflows","verdict":"vulnerable"}';

it.each([
  ["<|channel>thought ", "<channel|>", ""],
  ["<unused94>thought\n", "<unused95>", "<end_of_turn>"],
  ["<|channel|>analysis<|message|>", "<|end|><|start|>assistant<|channel|>final<|message|>", "<|return|>"],
  ["<|channel|>analysis<|message|>", "<|channel|>final <|constrain|>json<|message|>", ""],
  ["analysisMaybe ", "assistantfinal", ""],
  ["analysis ", " assistant final ", ""],
  ["<seed:think>", "</seed:think>", ""],
  ["<longcat_think>", "</longcat_think>", ""],
  ["◁think▷", "◁/think▷", "<|im_end|>"],
  ["<|think|>", "<|end|><|begin|>assistant<|content|>", ""],
  ["<|START_THINKING|>", "<|END_THINKING|><|START_RESPONSE|>", "<|END_RESPONSE|>"],
  ["<|begin_of_thought|>", "<|end_of_thought|>\n<|begin_of_solution|>", "<|end_of_solution|>"],
  ["<|inner_prefix|>", "<|inner_suffix|>", ""],
  ["<reasoning>", "</reasoning>", ""],
  ["Here is my thought process:\n", "\nHere is my response:\n", ""],
  ["Here are my reasoning steps:\n", "[BEGIN FINAL RESPONSE]", "[END FINAL RESPONSE]"],
  ["Thinking...\n", "\n...done thinking.\n", ""],
  ["", "<channel|>", ""],
  ["", "assistantfinal", ""],
])("drops what stands between %j and %j", (opening, closing, end) => {
  for (const thought of [`${DRAFT} but s is unbounded`, `${DRAFT}\nVerdict: no\nLook again.`, '{"verdict": "ben']) {
    expect(withoutThinking(opening + thought + closing + ANSWER + end)).toBe(ANSWER);
    expect(readAnswer({ text: `${opening}${thought}${closing}The copy overflows d.${end}` })).toBeUndefined();
  }
  const quoting = JSON.stringify({ explanation: `It prints ${opening} and ${closing} too`, verdict: "vulnerable" });
  expect(withoutThinking(quoting)).toBe(quoting);
});

it.each([
  `<|channel>thought ${DRAFT}`,
  `<|channel|>analysis<|message|>${DRAFT}<|end|>`,
  `analysisWe have ${DRAFT}`,
  `<think><reasoning>a</reasoning>${DRAFT}`,
  `thought\n${DRAFT}\nLook again. The copy overflows d.`,
])("finds no answer in %j", (text) => expect(readAnswer({ text })).toBeUndefined());

it.each([
  `thought\n${ANSWER}`,
  `thought\n${DRAFT} Look again.${ANSWER}`,
  `thought\n${DRAFT}\nLook again.\nVerdict: yes`,
  `${ANSWER}<|end|>`,
  "analysis: d overflows\nVerdict: yes",
  "Here is my thought process: d overflows.\nVerdict: yes",
])("keeps the answer in %j", (text) => expect(readAnswer({ text })?.verdict).toBe("vulnerable"));

it("takes no quoted, drafted or copied object for an answer of another shape", () => {
  const none = '{"explanation":"ok","findings":[]}';
  const subject = { id: "f", language: "c", startLine: 1, code: `// ${none}` };
  expect(ownObjectsIn({ text: `\ufeff${none}` })).toEqual([JSON.parse(none)]);
  expect(ownObjectsIn({ text: none }, subject)).toEqual([]);
  expect(ownObjectsIn({ text: `Line 2 has \`${none}\` in it.` })).toEqual([]);
  expect(ownObjectsIn({ text: `${none} No, d overflows.` })).toEqual([]);
});
