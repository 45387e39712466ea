import { spawnSync } from "node:child_process";
import { expect, onTestFinished, test } from "vitest";
import { scan } from "../../src/index.js";
import { ScriptedModel } from "../../src/models/testing/index.js";
import { scanStatus } from "../../src/scan/result.js";
import { BIN, modelFlags, vulmoot } from "../support/command.js";
import { folderWith } from "../support/files.js";
import { startService } from "../support/service.js";
import { fn, quiet, saying } from "./support.js";

const BENIGN = JSON.stringify({ explanation: "Fine.", verdict: "benign" });

test("every --function is reviewed, and one that names nothing is refused", async () => {
  const cwd = folderWith({ "a.c": fn("alpha") + fn("beta") + fn("gamma") });
  const listing = (...names: string[]) =>
    vulmoot(["scan", "a.c", "--dry-run", "--format", "json", ...names.flatMap((name) => ["--function", name])], {
      cwd,
    });
  const both = JSON.parse((await listing("alpha", "gamma")).stdout);
  expect(both.results.map((result) => result.function)).toEqual(["alpha", "gamma"]);
  expect(await listing("betta", "alpha")).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('named "betta"'),
  });
});

test.each(["json", "text"])("a %s output that is cut short by a full file is an error", (format) => {
  const cwd = folderWith({ "a.c": Array.from({ length: 200 }, (_, index) => fn(`f${index}`)).join("") });
  const script = `ulimit -f 1; "$0" "$1" scan a.c --dry-run --preset basic --format ${format} > out`;
  const { status, stderr } = spawnSync("sh", ["-c", script, process.execPath, BIN], { cwd, encoding: "utf8" });
  expect([status, stderr]).toEqual([3, expect.stringContaining("standard output is incomplete")]);
});

test("--max-minutes gives up a call in flight, is never excused, and the run goes on", async () => {
  let hangs = true;
  const service = await startService(({ body }) =>
    hangs && JSON.stringify(body).includes("int slow") ? { hang: true } : BENIGN,
  );
  onTestFinished(() => service.close());
  const cwd = folderWith({ "a.c": fn("slow") });
  const command = ["scan", "a.c", "--preset", "basic", ...modelFlags(service), "--out", "run", "--allow-incomplete"];
  const stopped = await vulmoot([...command, "--max-minutes", "0.03"], { cwd });
  expect([stopped.status, stopped.stdout]).toEqual([3, expect.stringContaining("--max-minutes 0.03 is up")]);
  hangs = false;
  expect((await vulmoot([...command, "--resume", "--max-minutes", "99999999"], { cwd })).status).toBe(0);
});

test("maxMinutes also ends the wait for a model of your own that ignores its signal", async () => {
  process.chdir(folderWith({ "a.c": fn("a") }));
  const result = await scan("a.c", {
    ...quiet,
    model: new ScriptedModel(() => new Promise(() => {})),
    maxMinutes: 0.02,
  });
  expect([result.results[0].basis, scanStatus(result, true)]).toEqual(["interrupted", 3]);
  const model = saying("benign");
  await scan("a.c", { ...quiet, model, maxMinutes: 0 });
  expect(model.calls).toEqual([]);
});
