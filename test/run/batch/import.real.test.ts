import { constants } from "node:buffer";
import { appendFileSync, readFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { importBatch } from "../../../src/run/batch/import.js";
import { folderWith } from "../../support/files.js";
import { functions, opinion, paidService } from "../paid.js";

test("imports an output file that is longer than any string", async () => {
  const { folder } = await (await paidService()).run(functions(50), { batch: true });
  const path = join(folderWith(), "output.jsonl");
  onTestFinished(() => rmSync(path));
  const body = { choices: [{ message: { content: opinion("benign") }, logprobs: "x".repeat(3_900_000) }] };
  for (const line of readFileSync(join(folder, "requests.jsonl"), "utf8").trim().split("\n")) {
    const { custom_id } = JSON.parse(line);
    appendFileSync(path, `${JSON.stringify({ custom_id, response: { status_code: 200, body } })}\r\n`);
  }
  expect(statSync(path).size).toBeGreaterThan(constants.MAX_STRING_LENGTH);
  expect(await importBatch(folder, [path], () => {})).toMatchObject({ taken: 150, damaged: 0, waiting: 0 });
});
