import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { ROOT } from "../support/command.js";

const guide = readFileSync(`${ROOT}docs/guides/scan.md`, "utf8");
const job = parse(/```yaml\n(name: vulmoot\n.*?)```/s.exec(guide)[1]).jobs.scan;
const scanAt = job.steps.findIndex(({ id }) => id === "scan");

test("in the documented workflow, the scan alone decides", () => {
  for (const step of job.steps.slice(scanAt + 1, -1)) expect(step["continue-on-error"]).toBe(true);
  expect(job.steps.at(-1).env.STATUS).toContain("steps.scan.outputs.status");
});

test("it ends in time to save its cache, and edits only a comment of its own", () => {
  expect(Number(/--max-minutes (\d+)/.exec(job.steps[scanAt].run)[1])).toBeLessThan(job["timeout-minutes"]);
  expect(job.steps[scanAt + 1]).toMatchObject({ uses: expect.stringContaining("cache/save"), if: "always()" });
  expect(job.steps.find(({ name }) => name === "Comment").run).toMatch(
    /user\.login == .*startswith\("<!-- vulmoot -->"\)/,
  );
});
