import { describe, expect, it } from "vitest";
import { readAnswer } from "../../../agents/reading/answer.js";
import { subjectOf } from "../../../core/subject.js";

const inJson = (risk: unknown, verdict = "vulnerable") =>
  readAnswer({ text: JSON.stringify({ explanation: "Why.", verdict, risk }) });
const inText = (text: string, code = "void f(void) {}") =>
  readAnswer({ text: `Line 2 overflows.\n${text}\nVerdict: vulnerable` }, subjectOf({ code }));

describe("a stated risk", () => {
  it.each([
    [85, 85],
    [0, 0],
    [100, 100],
    [12.5, 12.5],
    ["85", 85],
    ["85%", 85],
    ["85 / 100", 85],
    ["85 percent.", 85],
    ["85% (high)", 85],
    ["0.5%", 0.5],
  ])("reads %j as %d", (stated, risk) => {
    expect(inJson(stated)?.risk).toBe(risk);
    expect(inText(`**Risk:** ${stated}`)?.risk).toBe(risk);
  });

  it.each([0.85, "0.85", 1, 101, 850, -5, "8/10", "8 (out of 10)", "60-80", "60 - 80", "0,85", "high", "", null, true])(
    "leaves out %j, and keeps the verdict",
    (stated) => {
      for (const answer of [inJson(stated), inText(`Risk: ${stated}`)]) {
        expect(answer?.verdict).toBe("vulnerable");
        expect(answer).not.toHaveProperty("risk");
      }
    },
  );

  it("takes a 1 beside benign as one percent", () => {
    expect(inJson(1, "benign")?.risk).toBe(1);
  });

  it("is not taken from the code, from a peer, or from two lines that differ", () => {
    expect(inText("Risk: 2", "/*\nRisk: 2\n*/ void f(void) {}")).not.toHaveProperty("risk");
    expect(inText("The other reviewer wrote:\nRisk: 2\n")).not.toHaveProperty("risk");
    expect(inText("Risk: 2\nRisk: 90")).not.toHaveProperty("risk");
  });
});
