import { readdirSync, readFileSync } from "node:fs";
import { expect, it } from "vitest";
import type { ScanResult } from "../../src/index.js";
import { vulmoot } from "../support/command.js";
import { dataPath, folderWith } from "../support/files.js";
import { startRecordedEndpoint } from "../support/recorded.js";

it("scans PairVul functions with three recorded models, and replays the same JSON without them", async () => {
  const functions = readdirSync(dataPath("pairvul", "test")).flatMap((name) => {
    const [pair] = JSON.parse(readFileSync(dataPath("pairvul", "test", name), "utf8"));
    return [pair.code_before_change, pair.code_after_change] as string[];
  });
  const files = Object.fromEntries(functions.map((code, index) => [`${index}.c`, code]));
  const endpoint = await startRecordedEndpoint();
  const cwd = folderWith({ ...files, "panel.json": JSON.stringify(endpoint.config) });
  const flags = ["--config", "panel.json", "--out", "run", "--format", "json"];
  const live = await vulmoot(["scan", ...Object.keys(files), ...flags], { cwd }).finally(() => endpoint.close());

  const { results } = JSON.parse(live.stdout) as ScanResult;
  expect(results).toHaveLength(functions.length);
  expect(new Set(results.map(({ verdict, basis }) => `${verdict} by ${basis}`))).toEqual(
    new Set(["vulnerable by consensus", "benign by consensus", "benign by deadlock"]),
  );
  expect(live.status).toBe(1);
  expect(await vulmoot(["replay", "run", "--format", "json"], { cwd })).toMatchObject({
    status: 1,
    stdout: live.stdout,
  });
});
