import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { loadRun, type ScanOptions, type ScanResult, scan } from "../../src/index.js";
import { scanStatus } from "../../src/scan/result.js";
import { folderWith } from "../support/files.js";
import { AGENTS, CODE, marksIn, opinion, roundOf, startPanel } from "../support/panel.js";

function scanCode(options: ScanOptions): Promise<ScanResult> {
  return scan(join(folderWith({ "a.c": CODE }), "a.c"), { cache: false, ...options });
}

function twoToOne(agent: string, round: number): string {
  return opinion(agent === "abductive" ? "benign" : "vulnerable", agent, round);
}

describe("a debate over HTTP", () => {
  it("takes three calls when the openings agree", async () => {
    const { service, options } = await startPanel((agent, round) => opinion("vulnerable", agent, round));
    const { results } = await scanCode(options);
    expect(results).toMatchObject([{ verdict: "vulnerable", basis: "consensus", rounds: 0, dissent: [] }]);
    expect(service.requests).toHaveLength(3);
  });

  it("takes nine calls at most, and calls a lasting two-to-one benign by deadlock", async () => {
    const { service, options } = await startPanel(twoToOne);
    const { results } = await scanCode(options);
    expect(results).toMatchObject([{ verdict: "benign", basis: "deadlock", rounds: 2 }]);
    expect(results[0]?.dissent.map(({ agent }) => agent)).toEqual(["deductive", "inductive"]);
    expect(service.requests).toHaveLength(9);
  });

  it("stops when the last agent comes round", async () => {
    const { service, options } = await startPanel((agent, round) => twoToOne(round === 0 ? agent : "won", round));
    const { results } = await scanCode(options);
    const changes = [{ agent: "abductive", round: 1, to: "vulnerable" }];
    expect(results).toMatchObject([{ verdict: "vulnerable", basis: "consensus", rounds: 1, changes }]);
    expect(service.requests).toHaveLength(6);
  });

  it("has all calls of a round in flight together", async () => {
    const { service, options } = await startPanel(async (agent, round) => {
      await vi.waitUntil(() => service.requests.length === 3 * (round + 1), { timeout: 30_000, interval: 2 });
      return twoToOne(agent, round);
    });
    expect((await scanCode(options)).results).toMatchObject([{ basis: "deadlock" }]);
    expect(service.requests.map(roundOf)).toEqual([0, 0, 0, 1, 1, 1, 2, 2, 2]);
    expect(service.peak).toBe(3);
  });

  it("shows an agent no peer at first, then all its own opinions and its peers' last, behind one prefix", async () => {
    const { service, options } = await startPanel(twoToOne);
    await scanCode(options);
    for (const agent of AGENTS) {
      const requests = service.requests.filter(({ body }) => body.model === agent);
      const peers = (round: number): string[] => AGENTS.filter((p) => p !== agent).map((peer) => `${peer}@${round}`);
      expect(requests.map(marksIn)).toEqual([
        [],
        [`${agent}@0`, ...peers(0)],
        [`${agent}@0`, `${agent}@1`, ...peers(1)],
      ]);
      for (const { body } of requests) expect(body.messages.slice(0, 2)).toEqual(requests[0]?.body.messages);
    }
  });

  it("runs twenty rounds", async () => {
    const { service, options } = await startPanel(twoToOne);
    const { results } = await scanCode({ ...options, debate: { maxRounds: 20 } });
    expect(results).toMatchObject([{ basis: "deadlock", rounds: 20 }]);
    expect(service.requests).toHaveLength(63);
  });

  it("hears four agents one at a time at concurrency 1", async () => {
    const names = [...AGENTS, "fourth"];
    const { service, options } = await startPanel((agent) => sleep(20, opinion("benign", agent, 0)), names);
    const run = await loadRun((await scanCode({ ...options, concurrency: 1 })).run as string);
    expect([...run.turns()].map(({ opinion }) => opinion?.explanation)).toEqual(names.map((name) => `[${name}@0]`));
    expect(service.peak).toBe(1);
  });

  it("keeps the slower replies of an agent's siblings when it fails", async () => {
    const { options } = await startPanel((agent) =>
      agent === "inductive"
        ? { status: 400, body: { error: { message: "bad day" } } }
        : sleep(50, opinion("benign", agent, 0)),
    );
    const { run, results } = await scanCode(options);
    expect(results).toMatchObject([
      { verdict: "unknown", explanation: expect.stringMatching(/^inductive: .*bad day/) },
    ]);
    const turns = [...(await loadRun(run as string)).turns()];
    expect(turns.map(({ opinion }) => opinion?.verdict)).toEqual(["benign", undefined, "benign"]);
  });

  it("needs no key for a local endpoint, and doesn't send it OpenAI's", async () => {
    vi.stubEnv("OPENAI_API_KEY", "sk-for-openai-alone");
    onTestFinished(() => void vi.unstubAllEnvs());
    const { service, options } = await startPanel((agent) => opinion("benign", agent, 0));
    expect((await scanCode(options)).results).toMatchObject([{ verdict: "benign" }]);
    expect(JSON.stringify(service.requests)).not.toContain("sk-for-openai-alone");
  });
});

describe("an awkward reply", () => {
  const thought = '{"verdict":"benign"} wait, n is unchecked';
  const answer = '{"explanation":"x","verdict":"vulnerable"}';

  it.each(["Hard to say without the caller.", `<think>${thought}`])(
    "is unknown when given twice: %s",
    async (reply) => {
      const { service, options } = await startPanel(() => reply);
      const result = await scanCode(options);
      expect(result.results).toMatchObject([{ verdict: "unknown", basis: "unreadable" }]);
      expect(scanStatus(result)).toBe(3);
      expect(service.requests.map(roundOf).sort()).toEqual([0, 0, 0, 1, 1, 1]);
    },
  );

  it("counts once it is restated", async () => {
    const { options } = await startPanel((_, replies) => (replies === 0 ? "Hard to say." : answer));
    expect((await scanCode(options)).results).toMatchObject([{ verdict: "vulnerable", rounds: 0 }]);
  });

  it.each([
    [`<think>${thought}</think>${answer}`, {}],
    [`${thought}</think>${answer}`, {}],
    ['{"explanation":"x","verdict":"vulnerable","cwe":"DoS","lines":"2-3"}', { cwe: [], lines: [2, 3] }],
  ])("is read at once: %s", async (reply, fields) => {
    const { service, options } = await startPanel(() => reply);
    expect((await scanCode(options)).results).toMatchObject([{ verdict: "vulnerable", ...fields }]);
    expect(service.requests).toHaveLength(3);
  });
});
