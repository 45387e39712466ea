import { expect, test } from "vitest";
import { opinionFormat } from "../../../agents/opinion.js";
import { readAnswer } from "../../../agents/reading/answer.js";
import { toolSpecs } from "../../../agents/tools.js";
import { createModel } from "../../../src/models/models.js";
import { call } from "../support.js";

test("an embedded model that is offered tools gives a call or an answer", async () => {
  const name = "HuggingFaceTB/SmolLM2-135M-Instruct";
  const model = createModel({ provider: "embedded", name, maxTokens: 160, contextTokens: 2048 }, () => {});
  const messages = [{ role: "user", content: "Which functions call parse_header?" }] as const;
  const reply = await model.complete({ messages, format: opinionFormat({ format: '"risk"' }), tools: toolSpecs }, call);
  expect(reply.cutOff).toBeFalsy();
  expect(reply.toolCalls?.[0]?.name ?? readAnswer(reply)?.verdict).toMatch(/^(get_\w+|vulnerable|benign)$/);
});
