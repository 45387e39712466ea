import { readFileSync, writeFileSync } from "node:fs";
import { expect, it, onTestFinished } from "vitest";
import { evaluate, replay, scan } from "../../src/index.js";
import { markdownOf } from "../../src/scan/findings/markdown.js";
import { sarifOf } from "../../src/scan/findings/sarif.js";
import { scanText } from "../../src/scan/findings/text.js";
import { fileWith, jsonLines, quiet } from "../eval/benchmarks.js";
import { folderWith } from "../support/files.js";
import { startService } from "../support/service.js";

const WINDOW = 30_000;
const filler = "  count += step(count);\n".repeat(3000);
const callee = "void put(char *to, char *from) {\n  UNBOUNDED(to, from);\n}\n";
const target = "void copy(char *to, char *from) {\n  put(to, from);\n}\n";
const caller = `void big(char *to, char *from) {\n${filler}  copy(to, from);\n}\n`;

/** A model that sees the flaw only beside the callee, on a service that refuses long prompts. */
async function modelWith(limits: object = {}) {
  const service = await startService(({ body }) => {
    const prompt = JSON.stringify(body.messages);
    if (prompt.length > WINDOW)
      return { status: 400, body: { error: { code: "context_length_exceeded", message: "Too long." } } };
    return `Verdict: ${prompt.includes("UNBOUNDED") ? "yes" : "no"}`;
  });
  onTestFinished(() => service.close());
  return { provider: "openai-compatible", name: "m", baseUrl: service.url, ...limits } as const;
}

it("leaves out only the oversized caller when the service says too long, and every format names it", async () => {
  const file = fileWith("a.c", callee + target + caller);
  const result = await scan(file, { ...quiet, model: await modelWith(), function: "copy", out: folderWith() });
  expect(result.results).toMatchObject([{ verdict: "vulnerable", shed: { deductive: ["caller:big"] } }]);
  for (const output of [scanText(result, [], (_, text) => text), markdownOf(result), JSON.stringify(sarifOf(result))])
    expect(output).toMatch(/left out to fit the context.*caller.{1,8}big/i);

  // A stored run may have left out other things than today's would.
  const log = `${result.run}/events.jsonl`;
  const events = readFileSync(log, "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  for (const event of events) {
    if (event.turn?.shed) event.turn.shed.push("callee:put");
    if (event.kind === "model" && event.value && event.place.agent === "deductive") event.request.messages.pop();
  }
  writeFileSync(log, jsonLines(events));
  expect([...(await replay(result.run as string)).turns()][0]?.shed).toEqual(["caller:big", "callee:put"]);
});

it.each([{}, { contextTokens: 8000 }])("keeps the callee beside an oversized precedent, with %j", async (limits) => {
  const pairs = fileWith("known.jsonl", jsonLines([{ id: "huge", vulnerable: filler, fixed: "f();" }]));
  const options = { ...quiet, model: await modelWith(limits), knowledge: { pairs }, function: "copy" };
  const { results } = await scan(fileWith("a.c", callee + target), options);
  expect(results).toMatchObject([{ verdict: "vulnerable", rounds: 0, shed: { inductive: ["huge"] } }]);
});

it("counts in a benchmark the functions for which something was left out", async () => {
  const pairs = fileWith("known.jsonl", jsonLines([{ id: "huge", vulnerable: filler, fixed: "f();" }]));
  const dataset = fileWith("pairs.jsonl", jsonLines([{ vulnerable: callee, fixed: target }]));
  const result = await evaluate(dataset, { ...quiet, model: await modelWith(), knowledge: { pairs } });
  expect(result).toMatchObject({ functionsShed: 2 });
});
