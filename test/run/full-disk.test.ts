import { expect, test, vi } from "vitest";
import { replay } from "../../src/run-kinds.js";
import { scanResultOf } from "../../src/scan/result.js";
import { loggedReplies, modelAt, newOut, scanOf, serve } from "./whole-runs.js";

/** The disk fills in the middle of the log line that `fillsAt` accepts. */
const disk = vi.hoisted(() => ({ full: false, fillsAt: (_line: string): boolean => false }));

vi.mock("node:fs", async (original) => {
  const fs = await original<typeof import("node:fs")>();
  const writeSync = (file: number, data: Buffer | string, offset = 0): number => {
    if (disk.full) throw new Error("no space left on device");
    const bytes = Buffer.from(data).subarray(offset);
    disk.full = disk.fillsAt(bytes.toString());
    return fs.writeSync(file, disk.full ? bytes.subarray(0, 20) : bytes);
  };
  return { ...fs, writeSync };
});

test.each([
  ["a function", '{"type":"subject"', false],
  ["a reply", '"kind":"model"', false],
  ["a reply, with a cache elsewhere", '"kind":"model"', true],
  ["a turn", '{"type":"turn"', false],
  ["a decision", '{"type":"decision"', false],
])("a disk that fills at %s stops all calls, and the run resumes", async (_, marker, cache) => {
  const [clean, service, out] = [await serve(), await serve(), newOut()];
  const expected = await scanOf(6, { model: modelAt(clean) });
  const options = { model: modelAt(service), out, cache, concurrency: 2, resume: true };
  let seen = 0;
  disk.fillsAt = (line) => line.includes(marker) && ++seen === 2;
  const error = await scanOf(6, options).catch((error: Error) => error);
  disk.full = false;
  expect(String(error)).toMatch(/events\.jsonl: no space left on device.*--resume/);

  const result = await scanOf(6, options);
  expect(result.results).toEqual(expected.results);
  expect(service.requests.length - clean.requests.length).toBeLessThanOrEqual(cache ? 0 : options.concurrency);
  expect(loggedReplies(out)).toHaveLength(clean.requests.length);
  expect(scanResultOf(await replay(out, { notify: () => {} }))).toEqual(result);
});
