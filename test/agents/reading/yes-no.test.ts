import { expect, it } from "vitest";
import { readYesNo } from "../../../agents/reading/yes-no.js";

it.each([
  ['{"explanation": "Same flaw.", "answer": "yes"}', true, "Same flaw."],
  ['{"explanation": "No lock.", "answer": false}', false, "No lock."],
  ["<think>no</think>The fix is there.\n<result> YES </result>", true, "The fix is there."],
  ["**Answer:** No\nThe fix is absent.", false, "The fix is absent."],
  ["Answer: Yes, the code is safe", true, "Answer: Yes, the code is safe"],
  ["NO", false, ""],
])("reads %j", (text, yes, explanation) => expect(readYesNo({ text })).toEqual({ yes, explanation }));

it.each(["Verdict: vulnerable", "Answer: no, but nearly", '{"answer": "yes" | "no"}', "Yes and no."])(
  "finds no answer in %j",
  (text) => expect(readYesNo({ text })).toBeUndefined(),
);

it("does not read a reply that was cut off", () => expect(readYesNo({ text: "YES", cutOff: true })).toBeUndefined());
