import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { pairsFile } from "../eval/benchmarks.js";
import { modelFlags, vulmoot } from "../support/command.js";
import { folderWith } from "../support/files.js";
import { startService } from "../support/service.js";

it("runs a sample, and its replay prints and exits the same", async () => {
  const service = await startService(({ body }) => {
    const verdict = JSON.stringify(body.messages).includes("HALF_ONE") ? "vulnerable" : "benign";
    return JSON.stringify({ explanation: "The index.", verdict });
  });
  onTestFinished(() => service.close());
  const cwd = folderWith();
  const flags = ["--cwe", "125", "--limit", "2", "--no-leak-guard", "--out", "run", "--format", "json"];
  const live = await vulmoot(["eval", pairsFile(6), ...modelFlags(service), ...flags], { cwd });
  expect(JSON.parse(live.stdout)).toMatchObject({ pairs: { total: 2, correct: 2 }, leakGuard: { on: false } });
  expect(live.status).toBe(0);
  expect(await vulmoot(["replay", "run", "--format", "json"], { cwd })).toMatchObject({
    status: 0,
    stdout: live.stdout,
  });
  const { pair } = JSON.parse(readFileSync(join(cwd, "run", "predictions.jsonl"), "utf8").split("\n")[0] ?? "");
  const { stdout } = await vulmoot(["replay", "run", "--function", pair], { cwd });
  expect(stdout.match(/^Pair .*, labelled .*/gm)?.sort()).toEqual(
    ["benign", "vulnerable"].map((label) => `Pair ${pair}, labelled ${label}`),
  );
});

it("leaves a batch's requests in the run, and exits 3", async () => {
  const service = await startService(() => "unused");
  onTestFinished(() => service.close());
  const cwd = folderWith();
  const flags = [...modelFlags(service), "--batch", "--out", "run"];
  const { status, stdout, stderr } = await vulmoot(["eval", pairsFile(1), ...flags], { cwd });
  expect([status, service.requests.length]).toEqual([3, 0]);
  expect(stdout).toBe("");
  expect(stderr).toMatch(/Waiting for \d+ repl/);
  expect(JSON.parse(readFileSync(join(cwd, "run", "run.json"), "utf8")).settings.leakGuard).toBe(true);
  expect(readFileSync(join(cwd, "run", "requests.jsonl"), "utf8").match(/\n/g)).toHaveLength(6);
});
