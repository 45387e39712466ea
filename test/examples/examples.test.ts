import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { expect, onTestFinished, test } from "vitest";
import { modelFlags, ROOT, startNode, vulmoot } from "../support/command.js";
import { type Service, type ServiceRequest, startService } from "../support/service.js";

const prompt = ({ body }: ServiceRequest): string => body.messages[0]?.content ?? "";

/** Every agent finds a flaw, but for the one whose persona holds `doubter`: that one needs a round to agree. */
async function serve(doubter?: string): Promise<Service> {
  const service = await startService((request) => {
    const opening = request.body.messages.every(({ role }) => role !== "assistant");
    const doubts = doubter !== undefined && opening && prompt(request).includes(doubter);
    return JSON.stringify({ explanation: "As the lines show.", verdict: doubts ? "benign" : "vulnerable" });
  });
  onTestFinished(service.close);
  return service;
}

async function run(name: string, { url }: Service, ...more: string[]): Promise<string> {
  const args = [`${ROOT}examples/${name}`, "openai-compatible:test:7b", url, ...more];
  const { status, stdout, stderr } = await startNode(args).finished;
  expect(status, stderr).toBe(0);
  return stdout;
}

test("stream prints every turn, then the decision", async () => {
  const stdout = await run("stream.mjs", await serve("abductively"));
  expect(stdout.match(/^round .*/gm)?.sort()).toEqual([
    "round 0, abductive: benign",
    "round 0, deductive: vulnerable",
    "round 0, inductive: vulnerable",
    "round 1, abductive: vulnerable",
    "round 1, deductive: vulnerable",
    "round 1, inductive: vulnerable",
  ]);
  expect(stdout).toMatch(/\{\s+verdict: 'vulnerable',\s+basis: 'consensus',\s+rounds: 1/);
});

test("swap changes one agent's persona and another's model", async () => {
  const service = await serve();
  expect(await run("swap.mjs", service, "second")).toContain("verdict: 'vulnerable'");
  const modelsOf = (words: string): string[] =>
    service.requests.filter((request) => prompt(request).includes(words)).map(({ body }) => body.model);
  expect(modelsOf("strict auditor")).toEqual(["test:7b"]);
  expect(modelsOf("deductively")).toEqual([]);
  expect(modelsOf("abductively")).toEqual(["second"]);
});

test("the fourth agent's doubt costs the other three a round", async () => {
  const service = await serve("lifetime of every object");
  const { status, stdout, stderr } = await vulmoot([
    ...["scan", `${ROOT}examples/packet.c`, "--config", `${ROOT}examples/fourth-agent/vulmoot.config.yaml`],
    ...["--format", "json", "--set", "debate.report=false", ...modelFlags(service)],
  ]);
  expect(status, stderr).toBe(1);
  const result = { verdict: "vulnerable", basis: "consensus", rounds: 1 };
  expect(JSON.parse(stdout).results).toMatchObject([result, result]);
  expect(service.requests).toHaveLength(2 * 4 * 2);
});

test("replay gives the recorded debate again with no further call", async () => {
  const service = await serve("abductively");
  const stdout = await run("replay.mjs", service);
  expect(stdout.match(/^round /gm)).toHaveLength(6);
  expect(stdout).toContain("replayed: vulnerable by consensus");
  expect(service.requests).toHaveLength(6);
});

test("the graph that langgraph.json names loads and decides", async () => {
  const service = await serve();
  const [path, name] = JSON.parse(readFileSync(`${ROOT}langgraph.json`, "utf8")).graphs.debate.split(":");
  const program = `
    const { ${name}: graph } = await import(${JSON.stringify(pathToFileURL(ROOT + path))});
    console.log((await graph.invoke({ code: "void f(char *p) { gets(p); }" })).decision.verdict);`;
  const env = { VULMOOT_MODEL: "openai-compatible:test", VULMOOT_BASE_URL: service.url };
  const { stdout, stderr } = await startNode(["--input-type=module", "--eval", program], { env }).finished;
  expect(stdout, stderr).toBe("vulnerable\n");
});

test("pause lets a person overturn one opening, which the others then hear", async () => {
  const service = await serve();
  const args = [`${ROOT}examples/pause.mjs`, "openai-compatible:test", service.url];
  const stdin = "nobody benign\ninductive benign Every caller checks the length.\n\n";
  const { stdout, stderr } = await startNode(args, { stdin }).finished;
  expect(stdout, stderr).toMatch(/Name an agent.*vulnerable by consensus, in round 1\n$/s);
  const heard = service.requests.map(({ body }) => JSON.stringify(body).includes("Every caller checks the length."));
  expect(heard).toEqual([false, false, false, true, true, true]);
});
