import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { modelFlags, vulmoot } from "../../support/command.js";
import { folderWith } from "../../support/files.js";
import { startService } from "../../support/service.js";

test.each([
  ["sarif", /"executionSuccessful": false.*"ruleId": "CWE-242".*"unknown": 2/s],
  ["markdown", /1 new finding, scan incomplete.*2 unknown/s],
])("a spent quota marks the %s incomplete, and a replay prints the same", async (format, expected) => {
  const service = await startService(({ body }) =>
    body.messages.some(({ content }) => content.includes("1| void first("))
      ? JSON.stringify({ explanation: "Unbounded.", verdict: "vulnerable", cwe: ["CWE-242"] })
      : { status: 429, body: { error: { code: "insufficient_quota", message: "No credit." } } },
  );
  onTestFinished(() => service.close());
  const cwd = folderWith({ "a.c": "void first(char *b) { gets(b); }\nvoid second(void) {}\nvoid third(void) {}\n" });
  const flags = ["--no-cache", "--concurrency", "1", "--out", "run", "--format", format];
  const scan = await vulmoot(["scan", "a.c", ...modelFlags(service), ...flags], { cwd });
  expect(scan).toMatchObject({ status: 3, stdout: expect.stringMatching(expected) });
  const replay = await vulmoot(["replay", join(cwd, "run"), "--format", format]);
  expect(replay).toMatchObject({ status: 3, stdout: scan.stdout });
});
