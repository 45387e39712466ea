import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { replay, scan } from "../../../src/index.js";
import { quiet } from "../../eval/benchmarks.js";
import { paidService } from "../../run/paid.js";
import { folderWith } from "../../support/files.js";
import type { ServiceAnswer, ServiceRequest } from "../../support/service.js";

const FLAW = "memcpy(slot, text, length);";
const OBJECTION = "store copies length bytes into 16, and line 3 admits 64.";

const holds = ({ body }: ServiceRequest, text: string): boolean => JSON.stringify(body.messages).includes(text);
const isArchitect = (request: ServiceRequest): boolean => holds(request, "You are a security architect");

/** Each step is taken only if the request holds what the step before should have put there. */
function answer(request: ServiceRequest): ServiceAnswer {
  if (isArchitect(request)) {
    const agrees = holds(request, "CWE-787") || !holds(request, FLAW);
    return JSON.stringify({
      explanation: agrees ? "Right." : OBJECTION,
      verdict: "vulnerable",
      agrees,
      check: "Compare the sizes.",
    });
  }
  if (!holds(request, FLAW)) {
    const call = {
      id: "call_1",
      type: "function",
      function: { name: "get_function_body", arguments: '{"name":"store"}' },
    };
    return {
      body: {
        choices: [{ message: { role: "assistant", content: null, tool_calls: [call] }, finish_reason: "tool_calls" }],
      },
    };
  }
  return holds(request, OBJECTION)
    ? JSON.stringify({ explanation: "It overflows slot.", verdict: "vulnerable", cwe: ["CWE-787"], lines: [4] })
    : JSON.stringify({ explanation: "The length is checked.", verdict: "benign" });
}

test("the analyst fetches a callee, the architect objects, the second answer differs, and the run outlives the tree", async () => {
  const { service, model } = await paidService(answer);
  const tree = folderWith({
    "name.c":
      "int set_name(const char *text, size_t length)\n{\n  if (length > 64) return -1;\n  return store(text, length);\n}\n",
    "store.c": `static char slot[16];\nint store(const char *text, size_t length)\n{\n  ${FLAW}\n  return 0;\n}\n`,
  });
  const out = join(folderWith(), "run");
  const { results } = await scan(tree, { ...quiet, preset: "mavul", function: "set_name", model, out });
  expect(results).toMatchObject([
    { verdict: "vulnerable", basis: "consensus", rounds: 1, cwe: ["CWE-787"], lines: [4] },
  ]);
  expect(service.requests.map((request) => [isArchitect(request), holds(request, FLAW)])).toEqual([
    [false, false],
    [false, true],
    [true, true],
    [false, true],
    [true, true],
  ]);

  rmSync(tree, { recursive: true });
  const run = await replay(out);
  expect(service.requests).toHaveLength(5);
  expect([...run.turns()]).toMatchObject([
    {
      agent: "analyst",
      round: 0,
      opinion: { verdict: "benign" },
      tools: [{ name: "get_function_body", output: expect.stringContaining(FLAW) }],
    },
    { agent: "architect", round: 0, opinion: { explanation: `Objection: ${OBJECTION}\nTo check: Compare the sizes.` } },
    { agent: "analyst", round: 1, opinion: { verdict: "vulnerable" } },
    { agent: "architect", round: 1, opinion: { verdict: "vulnerable" } },
  ]);
});
