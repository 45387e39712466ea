import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { createPanel, type EvalOptions, evaluate, loadRun, replay, scan } from "../../../src/index.js";
import { importBatch } from "../../../src/run/batch/import.js";
import { before, fileWith, jsonLines, pairsFile } from "../../eval/benchmarks.js";
import { paidService } from "../../run/paid.js";
import { ROOT } from "../../support/command.js";
import { folderWith } from "../../support/files.js";
import { anyRole } from "./replies.js";

/** Answers a run's open requests, and gives their number. */
async function answerBatch(folder: string): Promise<number> {
  const asked = readdirSync(folder)
    .filter((name) => name.startsWith("requests"))
    .flatMap((name) => readFileSync(join(folder, name), "utf8").trim().split("\n"))
    .map((line) => JSON.parse(line));
  const answers = asked.map((request) => ({
    custom_id: request.custom_id,
    response: {
      status_code: 200,
      body: { model: request.body.model, choices: [{ message: { content: anyRole(request) } }] },
    },
  }));
  if (asked.length > 0) await importBatch(folder, [fileWith("output.jsonl", jsonLines(answers))], () => {});
  return asked.length;
}

async function contentOf(folder: string): Promise<unknown> {
  const run = await loadRun(folder);
  return [[...run.decisions()], [...run.turns()]];
}

const config = `${ROOT}examples/own-protocol/vulmoot.config.yaml`;

/** With the mean number of calls for a function. */
const PROTOCOLS: [name: string, calls: number, options: EvalOptions][] = [
  ["default", 3, {}],
  ["mavul", 4, { preset: "mavul" }],
  ["jitvul", 1, { preset: "jitvul" }],
  ["gptlens", 3, { preset: "gptlens" }],
  ["vultrial", 7, { preset: "vultrial" }],
  ["a protocol module", 1.5, { config }],
  ["a graph of one's own", 1.5, { config }],
];

test.each(PROTOCOLS)(
  "%s goes through eval, replay, cache, resume, batch and scan",
  async (name, each, options) => {
    const { service, model } = await paidService(anyRole);
    const dataset = pairsFile(2);
    const calls = 4 * each;
    const { default: appeal } = await import(`${ROOT}examples/own-protocol/appeal.mjs`);
    const [screener, sceptic] = await createPanel({ ...options, model });
    const graph = options.config ? appeal({ screener, sceptic }).compile() : undefined;
    const common = { ...(name.includes("graph") ? { graph } : { ...options, model }), notify: () => {} };
    const run = async (more: EvalOptions = {}) => {
      const out = more.out ?? join(folderWith(), "run");
      const result = await evaluate(dataset, { ...common, out, ...more });
      return { out, result, sent: service.requests.splice(0).length };
    };

    const live = await run();
    expect(live).toMatchObject({ sent: calls, result: { pairs: { total: 2, correct: 2 } } });
    const content = await contentOf(live.out);
    expect([...(await replay(live.out, { graph })).turns()]).toHaveLength(calls);

    const cached = await run();
    expect([cached.sent, await contentOf(cached.out)]).toEqual([0, content]);

    const stopped = await run({ cache: false, maxCalls: calls - 1 });
    expect(stopped.sent).toBeLessThan(calls);
    expect(stopped.result.pairs?.unknown).toBeGreaterThan(0);
    const resumed = await run({ cache: false, out: stopped.out, resume: true });
    expect([stopped.sent + resumed.sent, await contentOf(resumed.out)]).toEqual([calls, content]);

    const { out } = await run({ cache: false, batch: true });
    let batched = 0;
    for (let open = await answerBatch(out); open > 0 && batched <= calls; open = await answerBatch(out)) {
      batched += open;
      expect((await run({ cache: false, batch: true, out, resume: true })).sent).toBe(0);
    }
    expect([batched, await contentOf(out)]).toEqual([calls, content]);

    const scanned = await scan(fileWith("a.c", before(9)), { ...common, out: join(folderWith(), "run") });
    expect(scanned.results).toMatchObject([{ function: "get9", verdict: "vulnerable" }]);
  },
  60_000,
);
