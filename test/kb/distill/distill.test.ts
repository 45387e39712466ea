import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { type DistillOptions, distill, loadRun, replay } from "../../../src/index.js";
import { hasBase, readBase, writeBase } from "../../../src/inputs/knowledge/store.js";
import { importBatch } from "../../../src/run/batch/import.js";
import { after, before, fileWith, jsonLines, pairsFile } from "../../eval/benchmarks.js";
import { paidService } from "../../run/paid.js";
import { folderWith } from "../../support/files.js";
import type { ServiceHandler } from "../../support/service.js";
import { lessonOf, teacher, textOf } from "./teacher.js";

async function school(handler: ServiceHandler = teacher) {
  const { service, model } = await paidService(handler);
  vi.stubEnv("XDG_DATA_HOME", folderWith());
  const out = join(folderWith(), "run");
  const run = (sources: string | string[], options: Partial<DistillOptions> = {}) =>
    distill(sources, { name: "ours", model, out, cache: false, notify: () => {}, ...options });
  return { service, model, out, run };
}

const stored = async (name = "ours") => (await readBase(name, "pairs")).entries;
const lessons = async () => (await stored()).map(({ lesson }) => lesson);
const known = {
  ...{ id: "one", cwe: ["CWE-125"], description: "An index is not masked.", vulnerable: before(0), fixed: after(0) },
  ...{ cve: "CVE-2020-1234", commit: "abc1234", source: "Ours", licence: "MIT" },
};

test("every step feeds the next, and the entry keeps where it came from", async () => {
  const { run, service } = await school();
  await writeBase({ name: "plain", kind: "pairs" }, [known]);
  expect(await run("plain")).toMatchObject({ pairs: 1, lessons: 1, unfinished: [], spending: { calls: 5 } });
  expect(await stored()).toEqual([
    { ...known, lesson: lessonOf(0), source: "Ours; lesson written by openai-compatible:m" },
  ]);
  expect(await stored("plain")).toEqual([known]);
  const why = service.requests.map(textOf).find((text) => text.includes("Why was this patch"));
  for (const fact of [known.cve, known.description, "-  return table[i] +", "+  return table[i & 7]"])
    expect(why).toContain(fact);
  const described = service.requests.map(textOf).filter((text) => /"purpose"|"behaviour"/.test(text));
  expect(described.map((text) => /HALF_TWO|CVE/.test(text))).toEqual([false, false]);
});

test("a file's stated source and licence are stored, also by a run that was begun without them", async () => {
  const { run, service } = await school();
  const second = { ...known, id: "two", vulnerable: before(1), fixed: after(1) };
  const file = fileWith("pairs.jsonl", jsonLines([known, second].map(({ source, licence, ...pair }) => pair)));
  await run(file, { maxCalls: 7 });
  expect((await stored()).map(({ licence }) => licence)).toEqual([undefined]);
  writeFileSync(file, jsonLines([known, second]));
  await run(file, { resume: true });
  const credit = { source: "Ours; lesson written by openai-compatible:m", licence: "MIT" };
  expect([service.requests.length, await stored()]).toMatchObject([10, [credit, credit]]);
  await run(file, { name: "fresh", out: join(folderWith(), "run") });
  expect(await readBase("fresh", "pairs")).toMatchObject({ licences: ["MIT"], entries: [credit, credit] });
});

test("a stored pair's id, which agents see, names no CVE", async () => {
  const { run } = await school();
  await run(fileWith("pairs.jsonl", jsonLines([{ ...known, id: "CVE-2021-5678", cve: undefined }])));
  expect(await stored()).toMatchObject([{ id: expect.stringMatching(/^pair-[0-9a-f]{8}$/), cve: "CVE-2021-5678" }]);
});

test("a dry run counts the calls of a sample, and makes and stores nothing", async () => {
  const { run, service } = await school();
  const dry = await run("starter", { dryRun: true, limit: 3 });
  expect(dry).toMatchObject({ run: null, pairs: 3, estimate: { least: { calls: 15 }, most: { calls: 15 } } });
  expect([service.requests.length, hasBase("ours")]).toEqual([0, false]);
  const { spending } = await run("starter", { limit: 3 });
  expect((await stored()).map(({ id }) => id)).toEqual(dry.unfinished.map(({ id }) => id));
  expect(spending?.cost).toBeLessThan(dry.estimate?.most.cost ?? 0);
});

test("a spent budget stores the finished pairs, and resuming pays for nothing twice", async () => {
  const { run, service } = await school();
  const file = pairsFile(3);
  const stopped = await run(file, { maxCalls: 7 });
  expect(stopped.unfinished.map(({ id, basis }) => `${id} ${basis}`)).toEqual(["p1 budget", "p2 budget"]);
  expect([service.requests.length, await lessons()]).toEqual([7, [lessonOf(0)]]);
  await run(file, { resume: true });
  expect(await lessons()).toEqual([0, 1, 2].map(lessonOf));
  await run(file, { resume: true, name: "copy" });
  expect([service.requests.length, await stored("copy")]).toEqual([15, await stored()]);
});

test("an unreadable lesson fails its pair alone, and only it is asked for again", async () => {
  let broken = true;
  const { run, service, out } = await school((request) =>
    broken && textOf(request).includes("concrete get1") ? '{"trigger": "only this"}' : teacher(request),
  );
  const file = pairsFile(2);
  expect((await run(file)).unfinished).toMatchObject([{ id: "p1", basis: "unreadable" }]);
  await replay(out);
  broken = false;
  await run(file, { resume: true });
  expect([service.requests.length, await lessons()]).toEqual([12, [0, 1].map(lessonOf)]);
});

test("a second run is answered from the cache", async () => {
  const { run, service } = await school();
  await run(pairsFile(2), { cache: true });
  const again = await run(pairsFile(2), { cache: true, name: "again", out: undefined });
  expect([service.requests.length, again.spending?.reused]).toEqual([10, 10]);
});

test("a batch takes three trips, and sends nothing", async () => {
  const { run, service, out } = await school();
  const file = pairsFile(2);
  const trips: number[] = [];
  while ((await run(file, { batch: true, resume: true })).unfinished.length > 0 && trips.length < 5) {
    const lines = readFileSync(join(out, "requests.jsonl"), "utf8").trim().split("\n");
    trips.push(lines.length);
    const answers = lines.map((line) => {
      const asked = JSON.parse(line);
      const body = { choices: [{ message: { content: teacher(asked) } }] };
      return { custom_id: asked.custom_id, response: { status_code: 200, body } };
    });
    await importBatch(out, [fileWith("output.jsonl", jsonLines(answers))], () => {});
  }
  expect([trips, service.requests.length, await lessons()]).toEqual([[4, 4, 2], 0, [0, 1].map(lessonOf)]);
});

test("a replay needs no service, uses the stored prompts and checks the output", async () => {
  const { run, service, out } = await school();
  await run(pairsFile(1));
  await service.close();
  expect([...(await replay(out)).decisions()]).toMatchObject([{ output: lessonOf(0), decision: { basis: "done" } }]);
  const edited = async (name: string, from: string, to: string): Promise<unknown> => {
    const text = readFileSync(join(out, name), "utf8");
    writeFileSync(join(out, name), text.replace(from, to));
    return replay(out).finally(() => writeFileSync(join(out, name), text));
  };
  await expect(edited("run.json", "Rewrite it", "Recast it")).rejects.toThrow(/round 1, step 2: the request differs/);
  await expect(edited("events.jsonl", '"output":{"purpose":"p', '"output":{"purpose":"q')).rejects.toThrow(
    /the output/,
  );
});

test("a base is replaced only on request, and only by a whole one", async () => {
  const { run, service } = await school();
  await writeBase({ name: "ours", kind: "pairs" }, [known]);
  const file = pairsFile(2);
  await expect(run(file)).rejects.toThrow(/"ours" exists.*--replace/);
  await expect(run("ours", { replace: true })).rejects.toThrow(/is a source/);
  expect(service.requests).toEqual([]);
  await run(file, { replace: true, maxCalls: 5 });
  await expect(run(file, { resume: true })).rejects.toThrow(/"ours" exists/);
  expect(await stored()).toEqual([known]);
  await run(file, { replace: true, resume: true });
  expect(await lessons()).toEqual([0, 1].map(lessonOf));
});

test("a base that appears during the run stays, and the run keeps the lessons", async () => {
  const { run, out } = await school(async (request) => {
    await writeBase({ name: "ours", kind: "pairs" }, [known]);
    return teacher(request);
  });
  await expect(run(pairsFile(1))).rejects.toThrow(/stored by something else/);
  expect(await stored()).toEqual([known]);
  expect([...(await loadRun(out)).decisions()]).toMatchObject([{ output: lessonOf(0) }]);
});

test("bad input is refused before any call", async () => {
  const { run, service } = await school();
  await expect(run("startr")).rejects.toThrow(/no knowledge base is named "startr".*starter/);
  await expect(run(pairsFile(2, "{broken\n"))).rejects.toThrow(/pairs\.jsonl.*3/);
  await expect(run(pairsFile(1), { name: "starter" })).rejects.toThrow(/built-in/);
  await expect(run(fileWith("same.jsonl", jsonLines([{ ...known, fixed: before(0) }])))).rejects.toThrow(/pair/);
  expect(service.requests).toEqual([]);
});
