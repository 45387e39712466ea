import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { loadRun } from "../../src/index.js";
import { ROOT, vulmoot } from "../support/command.js";
import { folderWith } from "../support/files.js";

const SHIPPED = `${ROOT}src/report/demo/run`;

test("the demo replays its run into a folder that replays again, and says what it is", async () => {
  const out = join(folderWith(), "my demo");
  const { status, stdout, stderr } = await vulmoot(["demo", "--out", out]);
  expect([status, stderr]).toEqual([0, ""]);
  expect(stdout).toMatch(/recorded.*model-answered.*picked.*Round 1.*changed its mind.*What to try next/s);
  expect(stdout).toContain(`vulmoot replay '${out}' --set`);
  expect(statSync(join(out, "report.html")).size).toBeGreaterThan(10_000);

  const replayed = await vulmoot(["replay", out, "--format", "json"]);
  expect(JSON.parse(replayed.stdout).results).toMatchObject([
    { function: "read_sender", verdict: "vulnerable", rounds: 0 },
    { function: "has_room", verdict: "benign", rounds: 0 },
    { function: "append_line", verdict: "vulnerable", rounds: 1 },
  ]);
  expect((await vulmoot(["replay", out, "--set", "debate.maxRounds=0"])).stdout).toContain("1 contested");

  const again = await vulmoot(["demo", "--out", out]);
  expect([again.status, again.stderr]).toEqual([2, expect.stringContaining("holds a run already. Name another --out")]);
});

test("the shipped run is of the example file as it stands", async () => {
  const lines = readFileSync(`${ROOT}examples/message.c`, "utf8").split("\n");
  const subjects = Array.from((await loadRun(SHIPPED)).decisions(), ({ subject }) => subject);
  expect(subjects).toHaveLength(3);
  for (const { code, startLine } of subjects)
    expect(
      lines
        .slice(startLine - 1)
        .join("\n")
        .startsWith(code),
    ).toBe(true);
});
