import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { loadRun } from "../../../src/run/log/run.js";
import { replay } from "../../../src/run-kinds.js";
import { type ScanResult, scanResultOf } from "../../../src/scan/result.js";
import type { Service } from "../../support/service.js";
import { bases, modelAt, newOut, scanOf, serve } from "../whole-runs.js";

const quietly = { notify: (): void => {} };

/** A finished run, one of whose files was then changed. */
async function editedRun(
  name: string,
  edit: (text: string) => string,
): Promise<{ out: string; result: ScanResult; service: Service }> {
  const [service, out] = [await serve(), newOut()];
  const result = await scanOf(3, { model: modelAt(service), out, concurrency: 1 });
  writeFileSync(join(out, name), edit(readFileSync(join(out, name), "utf8")));
  service.requests.length = 0;
  return { out, result, service };
}

test("a damaged line is skipped with a warning, and a lost decision is made again with no call", async () => {
  const { out, result, service } = await editedRun("events.jsonl", (text) => text.slice(0, -30));
  const notify = vi.fn();
  expect(bases(scanResultOf(await loadRun(out, { notify }))).at(-1)).toBe("not-run");
  expect(notify.mock.calls).toEqual([
    [{ kind: "warning", message: expect.stringMatching(/events\.jsonl:\d+: skipped a damaged line/) }],
  ]);
  expect(await scanOf(3, { out, resume: true })).toEqual(result);
  expect(scanResultOf(await replay(out, quietly))).toEqual(result);
  expect(service.requests).toEqual([]);
});

test("a function whose own line is damaged can't vanish, and resume restores it in its place with no call", async () => {
  const { out, result, service } = await editedRun("events.jsonl", (text) => `damage${text}`);
  await expect(loadRun(out, quietly)).rejects.toThrow("1 of its functions are lost");
  expect(await scanOf(3, { out, resume: true })).toEqual(result);
  expect(scanResultOf(await replay(out, quietly))).toEqual(result);
  expect(service.requests).toEqual([]);
});

test("a replay that needs damaged steps names the place", async () => {
  const { out } = await editedRun("events.jsonl", (text) => text.replaceAll('"kind":"model"', '"kind":'));
  await expect(replay(out, quietly)).rejects.toThrow(/departs from the log at .*f0.*: the log has no such step/);
});

test("a log that an editor gave a byte order mark and CRLF is whole", async () => {
  const { out, result } = await editedRun("events.jsonl", (text) => `\uFEFF${text.replaceAll("\n", "\r\n")}`);
  expect(scanResultOf(await replay(out))).toEqual(result);
});

test("a newer format is refused by name", async () => {
  const { out } = await editedRun("run.json", () => JSON.stringify({ format: 99, version: "7.0.0" }));
  for (const open of [loadRun, replay, () => scanOf(3, { out, resume: true })])
    await expect(open(out)).rejects.toThrow("format 99, written by vulmoot 7.0.0, is newer");
});
