import { join } from "node:path";
import { expect, test } from "vitest";
import { rowOf } from "../../src/report/rows.js";
import { loadRun } from "../../src/run/log/run.js";
import { service } from "../run/workers/cluster.js";
import { modelFlags, vulmoot } from "../support/command.js";
import { folderWith } from "../support/files.js";
import { CODE } from "../support/panel.js";

test("a risk is asked for, and shows in each output of a scan", async () => {
  const risks = [90, 80, 75];
  const model = await service(() =>
    JSON.stringify({ explanation: "No bound.", verdict: "vulnerable", risk: risks.pop() }),
  );
  const cwd = folderWith({ "a.c": CODE });
  const scanned = await vulmoot(["scan", "a.c", "--out", "run", "--no-cache", ...modelFlags(model)], { cwd });
  const replayed = async (...flags: string[]) => (await vulmoot(["replay", "run", ...flags], { cwd })).stdout;

  expect(JSON.stringify(model.requests[0]?.body)).toContain('"required":["explanation","verdict","risk",');
  expect(scanned.stdout).toContain("consensus, risk 81.7");
  expect(await replayed()).toMatch(/vulnerable {2}risk 75/);
  expect(await replayed("--format=markdown")).toMatch(/risk 81\\?\.7/);
  expect(JSON.parse(await replayed("--format=json")).results[0].risk).toBeCloseTo(81.67);
  expect(JSON.parse(await replayed("--format=sarif")).runs[0].results[0].properties.risk).toBeCloseTo(81.67);
  const rows = Array.from((await loadRun(join(cwd, "run"))).reviews(), (review) => rowOf(review, [0, 0]));
  expect(rows[0]?.risk).toBeCloseTo(81.67);
});
