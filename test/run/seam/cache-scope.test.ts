import { expect, test } from "vitest";
import { ScriptedModel } from "../../../src/models/testing/scripted-model.js";
import type { ScanOptions } from "../../../src/scan/scan.js";
import { modelAt, opinion, scanOf, serve } from "../whole-runs.js";

async function verdictOf(model: ScanOptions["model"]): Promise<string | undefined> {
  return (await scanOf(1, { model, cache: true })).results[0]?.verdict;
}

test("two models from code that look alike never share replies, even at one address", async () => {
  const saying = (verdict: string): ScriptedModel =>
    Object.assign(new ScriptedModel(() => verdict), { baseUrl: "http://127.0.0.1/v1" });
  expect(await verdictOf(saying("benign"))).toBe("benign");
  expect(await verdictOf(saying("vulnerable"))).toBe("vulnerable");
});

test("addresses that differ in their query share replies only if the difference is a key", async () => {
  const service = await serve(({ path }) => opinion(path.includes("deployment=a") ? "benign" : "vulnerable"));
  const at = (query: string): ScanOptions["model"] => modelAt({ url: `${service.url}?${query}` });
  expect(await verdictOf(at("deployment=a&key=first-key"))).toBe("benign");
  expect(await verdictOf(at("deployment=a&key=second-key"))).toBe("benign");
  expect(service.requests).toHaveLength(3);
  expect(await verdictOf(at("deployment=b&key=first-key"))).toBe("vulnerable");
});
