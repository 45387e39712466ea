import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { ASSUMED_REPLY_TOKENS, type ChatMessage, estimateTokens } from "../../../core/chat.js";
import { lockRun } from "../../../src/io/files/lock.js";
import { type BatchImport, importBatch } from "../../../src/run/batch/import.js";
import { writeBatchFiles } from "../../../src/run/batch/write.js";
import { Budget } from "../../../src/run/seam/budget.js";
import { pairsFile } from "../../eval/benchmarks.js";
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
  const body = {
    model: asked.body.model,
    choices: [{ message: { content } }],
    usage: { prompt_tokens: 100, completion_tokens: 10 },
  };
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
  const rewrite = (limits: { requests: number; bytes: number }) =>
    writeBatchFiles(batched, { batch: true }, { budget: new Budget({}), notify: () => {}, limits });
  expect(shape()).toEqual(["3 doubter", "6 m"]);
  await rewrite({ requests: 4, bytes: Infinity });
  expect(shape()).toEqual(["2 m", "3 doubter", "4 m"]);
  await rewrite({ requests: 4, bytes: 1 });
  expect(shape()).toHaveLength(9);
});

test.each(["o3", "gpt-5", "gpt-5.5", "gpt-5.2-pro", "gpt-5.1-codex"])(
  "%s gets no temperature in a batch, which couldn't try again",
  async (name) => {
    const { run } = await paidService(debater, { provider: "openai", name });
    const [request] = filesOf((await run(functions(1), { batch: true })).folder).flat();
    expect(request?.body).toMatchObject({ model: name, max_completion_tokens: 100 });
    expect(request?.body).not.toHaveProperty("temperature");
  },
);

test.each([
  [{ name: "openai/gpt-5.5" }, false],
  [{ name: "anthropic/claude-opus-4.7" }, false],
  [{ name: "gpt-5.2", extraBody: { reasoning_effort: "high" } }, false],
  [{ name: "gpt-5.2" }, true],
  [{ name: "gpt-5-chat-latest" }, true],
])("a batch has the body of the live call that works: %j", async (settings, takesTemperature) => {
  const error = {
    message: "Unsupported value: 'temperature' does not support 0 with this model.",
    param: "temperature",
  };
  const { run, service } = await paidService(
    (request) =>
      "temperature" in request.body && !takesTemperature ? { status: 400, body: { error } } : debater(request),
    settings,
  );
  const asked = filesOf((await run(functions(1), { batch: true })).folder).flat();
  expect(bases(await run(functions(1)))).toEqual(["consensus"]);
  expect(asked.map(({ body }) => body)).toContainEqual(service.requests.at(-1)?.body);
});

test("batchTokens sets the size of the files, and loses no request", async () => {
  const { run } = await paidService();
  const tokensIn = (file: Asked[]): number =>
    file.reduce((sum, { body }) => sum + estimateTokens(body.messages as ChatMessage[]), 0);
  const [whole = []] = filesOf((await run(functions(4), { batch: true })).folder);
  const batchTokens = Math.ceil(tokensIn(whole) / 3);
  const files = filesOf((await run(functions(4), { batch: true, batchTokens })).folder);
  expect(Math.max(...files.map(tokensIn))).toBeLessThanOrEqual(batchTokens);
  expect(files.length).toBeLessThanOrEqual(4);
  expect(new Set(files.flat())).toEqual(new Set(whole));
  const notify = vi.fn();
  expect(filesOf((await run(functions(1), { batch: true, batchTokens: 1, notify })).folder)).toHaveLength(3);
  expect(JSON.stringify(notify.mock.calls)).toContain("larger than --batch-tokens 1");
});

test("each pass keeps to maxCalls, and the passes finish the run", async () => {
  const { run } = await paidService();
  const options = { batch: true, maxCalls: 4, out: join(folderWith(), "run") };
  const passes: number[] = [];
  let batched = await run(functions(3), options);
  while (bases(batched).includes("pending") && passes.length < 5) {
    const replies = filesOf(options.out).flatMap((file) => file.map((request) => answered(request)));
    passes.push((await take(options.out, replies)).taken);
    batched = await run(functions(3), { ...options, resume: true });
  }
  expect(passes).toEqual([4, 4, 1]);
  expect(new Set(bases(batched))).toEqual(new Set(["consensus"]));
});

test.each([
  [{ maxTokens: undefined }, ASSUMED_REPLY_TOKENS],
  [{ extraBody: { max_tokens: 9000 } }, 9000],
])("a batch keeps to maxCost though every reply is as long as its request allows: %j", async (settings, limit) => {
  const { run } = await paidService(debater, settings);
  const options = { batch: true, maxCost: 0.3, out: join(folderWith(), "run") };
  await run(functions(20), options);
  const asked = filesOf(options.out).flat();
  for (const { body } of asked) expect(body).toMatchObject({ max_tokens: limit });
  const replies = asked.map((request) => answered(request));
  for (const { response } of replies) response.body.usage.completion_tokens = limit;
  await take(options.out, replies);
  const { cost } = (await run(functions(20), { ...options, resume: true })).spending();
  expect(cost).toBeGreaterThan(0.2);
  expect(cost).toBeLessThanOrEqual(0.3);
});

test.each([
  ["eval", "--format=text"],
  ["study rounds", "--format=csv"],
])("%s prints no scores while it waits, but the commands that finish it", async (command, format) => {
  const env = { XDG_DATA_HOME: join(folderWith(), "my data") };
  const flags = ["--model", "openai:m", "--batch", "--max-calls", "4", "--no-cache", format];
  let result = await vulmoot([...command.split(" "), pairsFile(1), ...flags], { env });
  for (const replies of [4, 2]) {
    expect(result).toMatchObject({
      status: 3,
      stdout: "",
      stderr: expect.stringContaining(`Waiting for ${replies} replies`),
    });
    const [importing = [], resuming = []] = Array.from(result.stderr.matchAll(/^ *vulmoot (.*)/gm), ([, line = ""]) =>
      Array.from(line.matchAll(/'([^']*)'|\S+/g), ([word, quoted]) => quoted ?? word),
    );
    const [, , folder = "", path = ""] = importing;
    writeFileSync(path, readFileSync(output(filesOf(folder).flatMap((file) => file.map((asked) => answered(asked))))));
    expect((await vulmoot(importing)).status).toBe(0);
    result = await vulmoot(resuming, { env });
  }
  expect(result).toMatchObject({ status: 0, stdout: expect.stringMatching(/accuracy/i) });
  expect(result.stderr).not.toContain("Waiting");
});

test("the command to resume shows no credential, and says when the cap lets nothing through", async () => {
  const model = ["--model", "openai-compatible:m", "--base-url", "http://me:made-up-password@127.0.0.1:1/v1"];
  const { status, stderr } = await vulmoot(["eval", pairsFile(1), ...model, "--batch", "--max-calls", "0"]);
  expect(status).toBe(3);
  expect(stderr).toMatch(/Left 6 requests.*No request fits.*vulmoot eval .*--resume/s);
  expect(stderr).not.toContain("made-up-password");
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

test("a refusal that the service billed counts in the cost", async () => {
  const { folder, asked, resume } = await waitingRun(1);
  const line = answered(asked[0]);
  Object.assign(line.response.body, { choices: [{ message: { content: null, refusal: "No." } }] });
  expect(await take(folder, [line])).toMatchObject({ failed: 1 });
  expect((await resume()).spending()).toMatchObject({ calls: 0, cost: expect.closeTo(0.0003, 9) });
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

test("a line that is nested too deep is skipped, and the others are taken", async () => {
  const { folder, asked } = await waitingRun(1);
  const deep = `{"custom_id":"${asked[0].custom_id}","error":{"x":${"[".repeat(100_000)}${"]".repeat(100_000)}}}`;
  const file = join(folderWith({ out: `${deep}\n${JSON.stringify(answered(asked[1]))}\n` }), "out");
  expect(await importBatch(folder, [file], () => {})).toMatchObject({ damaged: 1, taken: 1, waiting: 2 });
});
