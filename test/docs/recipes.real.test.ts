// Runs the jq recipe of docs/reference/runs.md as it stands there. Needs jq.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { loadRun } from "../../src/run/log/run.js";
import { ROOT } from "../support/command.js";
import { folderWith } from "../support/files.js";

const PAGE = readFileSync(`${ROOT}docs/reference/runs.md`, "utf8");

function recipe(name: string): string {
  return (
    PAGE.split("\n```")
      .find((block) => block.includes(`\n# ${name}\n`))
      ?.replace(/^\w+/, "") ?? ""
  );
}

test.each([1, 2])("jq reads a run of format %i as vulmoot does, also after a crash", async (format) => {
  const folder = `${ROOT}test/fixtures/run-format-${format}`;
  const cwd = folderWith({
    "run/events.jsonl": `${readFileSync(`${folder}/events.jsonl`, "utf8")}{"type":"text","id":"cu`,
    "events.jq": recipe("events.jq"),
  });
  const linesOf = (program: string, ...args: string[]): string[] =>
    execFileSync(program, args, { cwd, encoding: "utf8" }).trim().split("\n");
  const types = ["subject", "step", "turn", "decision"];
  const byJq = types
    .flatMap((type) => linesOf("jq", "-nRc", "--arg", "type", type, "-f", "events.jq", "run/events.jsonl"))
    .map((line) => JSON.parse(line));

  const reviews = [...(await loadRun(folder)).reviews()];
  expect(reviews).toHaveLength(2);
  for (const { subject, steps, turns, decision } of reviews) {
    for (const step of steps) expect(byJq).toContainEqual(step);
    for (const turn of turns) expect(byJq.map((event) => event.turn)).toContainEqual(turn);
    expect(byJq.map((event) => event.subject)).toContainEqual(subject);
    expect(byJq.map((event) => event.decision?.explanation)).toContain(decision.explanation);
  }
});
