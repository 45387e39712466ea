import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { lockRun } from "../../../src/io/files/lock.js";
import { type BatchImport, importBatch } from "../../../src/run/batch/import.js";
import { writeBatchFiles } from "../../../src/run/batch/write.js";
import { vulmoot } from "../../support/command.js";
import { folderWith } from "../../support/files.js";
import type { ServiceRequest } from "../../support/service.js";
import { bases, debater, functions, paidService } from "../paid.js";

interface Asked extends Pick<ServiceRequest, "body"> {
  readonly custom_id: string;
}

function filesOf(folder: string): Asked[][] {
  const names = readdirSync(folder).filter((name) => name.startsWith("requests"));
  const lines = (name: string): string[] => readFileSync(join(folder, name), "utf8").trim().split("\n");
  return names.map((name) => lines(name).map((line) => JSON.parse(line)));
}

function answered(asked: Asked, content = debater(asked)) {
  const body = { choices: [{ message: { content } }], usage: { prompt_tokens: 100, completion_tokens: 10 } };
  return { id: "batch_req", custom_id: asked.custom_id, response: { status_code: 200, body }, error: null };
}

function output(lines: readonly unknown[]): string {
  const path = join(folderWith(), "output.jsonl");
  writeFileSync(path, lines.map((line) => `${typeof line === "string" ? line : JSON.stringify(line)}\n`).join(""));
  return path;
}

const take = (folder: string, ...files: unknown[][]): Promise<BatchImport> =>
  importBatch(folder, files.map(output), () => {});

async function waitingRun(amount: number) {
  const { run } = await paidService();
  const { folder } = await run(functions(amount), { batch: true });
  const resume = () => run(functions(amount), { batch: true, resume: true, out: folder });
  return { folder, resume, asked: filesOf(folder).flat() as [Asked, Asked, Asked, ...Asked[]] };
}

test("a debate done through batch files equals the live one, request for request", async () => {
  const { run, service, contested } = await paidService();
  let batched = await run(functions(3), { ...contested, batch: true });
  const { folder } = batched;
  const rounds: Asked[][] = [];
  while (bases(batched).includes("pending") && rounds.length < 5) {
    const asked = filesOf(folder).flat();
    rounds.push(asked);
    await take(folder, asked.map((request) => answered(request)).reverse());
    batched = await run(functions(3), { ...contested, batch: true, resume: true, out: folder });
  }
  expect(rounds.map(({ length }) => length)).toEqual([9, 9]);
  expect([service.requests, filesOf(folder)]).toEqual([[], []]);
  expect(batched.spending()).toMatchObject({ calls: 18, cost: expect.closeTo(18 * 0.0003, 9) });
  const live = await run(functions(3), contested);
  expect([...batched.decisions()]).toEqual([...live.decisions()]);
  expect([...batched.turns()]).toEqual([...live.turns()]);
  const bodies = (all: Pick<Asked, "body">[]): string[] => all.map(({ body }) => JSON.stringify(body)).sort();
  expect(bodies(rounds.flat())).toEqual(bodies(service.requests));
});

test("files are split by model, and within the limits on requests and bytes", async () => {
  const { run, contested } = await paidService();
  const batched = await run(functions(3), { ...contested, batch: true });
  const shape = (): string[] =>
    filesOf(batched.folder)
      .map((file) => `${file.length} ${[...new Set(file.map(({ body }) => body.model))]}`)
      .sort();
  expect(shape()).toEqual(["3 doubter", "6 m"]);
  writeBatchFiles(batched, true, () => {}, { requests: 4, bytes: Infinity });
  expect(shape()).toEqual(["2 m", "3 doubter", "4 m"]);
  writeBatchFiles(batched, true, () => {}, { requests: 4, bytes: 1 });
  expect(shape()).toHaveLength(9);
});

test("a model that takes no temperature gets none in a batch, which couldn't try again", async () => {
  const { run } = await paidService(debater, { provider: "openai", name: "o3" });
  const [request] = filesOf((await run(functions(1), { batch: true })).folder).flat();
  expect(request?.body).toMatchObject({ model: "o3", max_completion_tokens: 100 });
  expect(request?.body).not.toHaveProperty("temperature");
});

test.each([
  ["pending", { response: null, error: { code: "batch_expired", message: "The window expired." } }],
  ["pending", { response: { status_code: 500, body: { error: { message: "Oops." } } }, error: null }],
  ["pending", { response: { status_code: 400, body: null }, error: "Request must not be streamed." }],
  ["too-long", { response: { status_code: 400 }, error: { error: { message: "The maximum context length is 9." } } }],
  ["refused", { response: { status_code: 400, body: { error: { code: "content_filter" } } } }],
])("a failed line leaves its function %s: %j", async (basis, failure) => {
  const { folder, asked, resume } = await waitingRun(1);
  const [{ custom_id }, ...rest] = asked;
  const replies = rest.map((request) => answered(request));
  expect(await take(folder, replies, [{ custom_id, ...failure }])).toMatchObject({ taken: 2, failed: 1, waiting: 0 });
  expect(bases(await resume())).toEqual([basis]);
  expect(filesOf(folder).flat()).toEqual(basis === "pending" ? [asked[0]] : []);
});

test("stray, repeated and damaged lines are counted, and a second import changes nothing", async () => {
  const { folder, asked } = await waitingRun(2);
  const [first, second, third] = asked;
  const lines = [
    { custom_id: first.custom_id, error: { message: "Lost." } },
    answered(first),
    answered(first, "Another reply."),
    { custom_id: second.custom_id, response: answered(second).response.body },
    { custom_id: third.custom_id, error: { message: "Lost." } },
    answered({ ...first, custom_id: "stray" }),
    '{"custom_id": "cut sho',
  ];
  const left = { run: folder, unknown: 1, damaged: 1, waiting: 3 };
  expect(await take(folder, lines)).toEqual({ ...left, taken: 2, failed: 1, repeated: 2 });
  const log = readFileSync(join(folder, "events.jsonl"), "utf8");
  expect(log).not.toContain("Another reply.");
  const again = await vulmoot(["batch", "import", folder, output(lines), "--format", "json"]);
  expect(JSON.parse(again.stdout)).toEqual({ ...left, taken: 0, failed: 0, repeated: 5 });
  expect(readFileSync(join(folder, "events.jsonl"), "utf8")).toBe(log);
});

test("the wrong file, or a run in use, is refused with nothing taken", async () => {
  const { folder, asked } = await waitingRun(1);
  const good = [answered(asked[0])];
  await expect(take(folder, good, asked)).rejects.toThrow("output.jsonl:1: this is a request");
  await expect(take(folder, ["a,b"])).rejects.toThrow("output.jsonl:1: not batch output");
  await expect(take(folder, good, [answered({ ...asked[0], custom_id: "x" })])).rejects.toThrow("another run's");
  await expect(take(folderWith(), good)).rejects.toThrow("is not a run");
  const unlock = lockRun(folder);
  await expect(take(folder, good)).rejects.toThrow("is writing this run");
  unlock();
  expect(await take(folder, good)).toMatchObject({ taken: 1 });
});

test("a key that the output echoes doesn't reach the log", async () => {
  const { folder, asked } = await waitingRun(1);
  const key = "made-up-credential-1234";
  vi.stubEnv("MY_KEY", key);
  await take(folder, [answered(asked[0], key), { custom_id: asked[1].custom_id, error: { message: `Bad ${key}` } }]);
  const log = readFileSync(join(folder, "events.jsonl"), "utf8");
  expect(log).not.toContain(key);
  expect(log.match(/\[redacted\]/g)).toHaveLength(2);
});
