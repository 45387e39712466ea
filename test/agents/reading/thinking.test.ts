import { expect, it } from "vitest";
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
