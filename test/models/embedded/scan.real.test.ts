import { expect, test } from "vitest";
import { scan } from "../../../src/index.js";
import { fileWith, quiet } from "../../eval/benchmarks.js";

test("an embedded model ends one review before it begins the next, and progress knows the most calls", async () => {
  const model = { provider: "embedded", name: "HuggingFaceTB/SmolLM2-135M-Instruct", maxTokens: 160 } as const;
  const file = fileWith("a.c", "int first(int *p) { return p[1]; }\nint second(int n) { return 4 / n; }\n");
  const seen: string[] = [];
  await scan(file, {
    ...quiet,
    model,
    preset: "basic",
    set: ["agents.other.persona=basic"],
    onProgress({ subject, turn, mostCalls }) {
      expect(mostCalls).toBe(2);
      if (subject) seen.push(`${subject.name} ${turn ? "turn" : "decision"}`);
    },
    notify(notice) {
      const name = notice.kind === "progress" && /first|second/.exec(notice.message)?.[0];
      if (name) seen.push(`${name} step`);
    },
  });
  expect(seen.filter((event) => !event.endsWith("step"))).toHaveLength(6);
  expect(seen.indexOf("second step")).toBe(seen.indexOf("first decision") + 1);
}, 600_000);
