import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { fork, loadRun, replay, type ScanOptions, scan } from "../../src/index.js";
import type { ModelSettings } from "../../src/models/settings.js";
import { importBatch } from "../../src/run/batch/import.js";
import { debateText } from "../../src/run/print/debate-text.js";
import { choice, error } from "../models/support.js";
import { opinion, paidService } from "../run/paid.js";
import { folderWith } from "../support/files.js";
import type { ServiceAnswer, ServiceHandler, ServiceRequest } from "../support/service.js";
import { callTools } from "../support/tool-user.js";

const quiet = { notify: (): void => {} };
const GUARD = "if (n > 8) return;";
const TREE = {
  "store.c": "void store(char *to, const char *from, int n)\n{\n  memcpy(to, from, n);\n}\n",
  "net/receive.c": `void receive(const char *p, int n)\n{\n  char b[8]; /* REMARK */\n  ${GUARD}\n  store(b, p, n);\n}\n`,
};

/** The `doubter` opens with a finding, then looks for the caller and reads it. The others find nothing. */
function checker(request: Pick<ServiceRequest, "body">): ServiceAnswer {
  const text = request.body.messages.map(({ content }) => content).join("\n");
  if (request.body.model !== "doubter") return opinion("benign");
  if (!text.includes("This is round 1")) return opinion("vulnerable", "n is unchecked.");
  if (text.includes(GUARD)) return opinion("benign", "Its caller bounds n.");
  if (text.includes("receive in net/receive.c")) return callTools(request, ["get_function_body", "receive"]);
  return callTools(request, ["get_callers", "store"]);
}

async function setUp(handler: ServiceHandler = checker, settings: Partial<ModelSettings> = {}) {
  const { service, model } = await paidService(handler, settings);
  const [tree, out] = [folderWith(TREE), join(folderWith(), "run")];
  const options: ScanOptions = {
    ...quiet,
    function: "store",
    context: false,
    models: { default: model, other: { ...model, name: "doubter" } },
    agents: { abductive: { model: "other", tools: true } },
    out,
  };
  return { service, tree, out, options };
}

const refusing: ServiceHandler = (request) =>
  request.body.tools ? error(404, "No endpoints found that support tool use.") : checker(request);

test.each([
  ["native", checker, {}],
  ["text", checker, { tools: "text" }],
  ["rejected", refusing, {}],
] as const)(
  "%s tools: an agent checks a caller in round 1, and the run replays without the tree",
  async (form, handler, settings) => {
    const { service, tree, out, options } = await setUp(handler, settings);
    const { results } = await scan(tree, options);
    expect(results).toMatchObject([{ verdict: "benign", basis: "consensus", rounds: 1 }]);

    const bodies = service.requests.map(({ body }) => body);
    expect(bodies.filter(({ tools }) => tools)).toHaveLength({ native: 4, text: 0, rejected: 1 }[form]);
    const [opening, ...later] = bodies.filter(
      ({ model, tools }) => model === "doubter" && !!tools === (form === "native"),
    );
    expect(later).toHaveLength(3);
    for (const { messages } of later) expect(messages.slice(0, 2)).toEqual(opening?.messages);
    expect(later[2]?.messages.at(-1)?.role).toBe(form === "native" ? "tool" : "user");
    expect(readFileSync(join(out, "events.jsonl"), "utf8").includes("rejected tools")).toBe(form === "rejected");

    rmSync(tree, { recursive: true });
    await service.close();
    const [review] = (await replay(out, quiet)).reviews();
    const used = review?.turns.filter(({ tools }) => tools);
    expect(used).toMatchObject([
      { agent: "abductive", round: 1, tools: [{ name: "get_callers" }, { output: expect.stringContaining(GUARD) }] },
    ]);
    expect(review && debateText(review, (_, text) => text)).toContain('Called get_callers {"name":"store"}');
  },
);

test("a second scan takes the tool calls from the cache, until the caller changes", async () => {
  const { service, tree, options } = await setUp();
  const again = (): Promise<unknown> => scan(tree, { ...options, out: join(folderWith(), "run") });
  await again();
  const sent = service.requests.length;
  await again();
  expect(service.requests).toHaveLength(sent);
  writeFileSync(join(tree, "net/receive.c"), TREE["net/receive.c"].replace("REMARK", "OTHER"));
  await again();
  expect(service.requests).toHaveLength(sent + 1);
});

test.each([true, false])("tools show comments unless the scan blanks them: %s", async (blankComments) => {
  const { service, tree, options } = await setUp();
  await scan(tree, { ...options, blankComments });
  expect(JSON.stringify(service.requests).includes("REMARK")).toBe(!blankComments);
});

test("a wrong name gets the nearest ones, and a path is no name", async () => {
  const { tree, out, options } = await setUp((request) =>
    request.body.tools && request.body.messages.length === 2
      ? callTools(request, ["get_function_body", "recieve"], ["get_function_body", "../store.c"])
      : opinion("benign"),
  );
  await scan(tree, options);
  const [review] = (await loadRun(out)).reviews();
  const outputs = review?.turns.flatMap(({ tools = [] }) => tools.map(({ output }) => output));
  expect(outputs).toEqual([
    expect.stringContaining("nearest names:\n```text\nreceive\n"),
    expect.stringContaining('No function "../store.c" is known'),
  ]);
});

test("a fork takes the logged tool calls, and gives no verdict that needs another", async () => {
  const { tree, out, options } = await setUp((request) =>
    request.body.model === "curious" ? callTools(request, ["get_callees", "store"]) : checker(request),
  );
  await scan(tree, options);
  rmSync(tree, { recursive: true });
  const decisionOf = async (changes: object): Promise<unknown> =>
    [...(await fork(out, { ...quiet, ...changes, out: join(folderWith(), "run") })).decisions()][0]?.decision;
  expect(await decisionOf({ debate: { maxRounds: 1 } })).toMatchObject({ basis: "consensus", rounds: 1 });
  const models = { ...options.models, other: { ...options.models?.other, name: "curious" } };
  expect(await decisionOf({ live: true, models })).toMatchObject({
    verdict: "unknown",
    explanation: expect.stringContaining("a fork has no repository"),
  });
});

test.each(["native", "text"] as const)("%s tool calls go through batch files", async (tools) => {
  const { service, tree, out, options } = await setUp(checker, { tools });
  let bases: string[] = [];
  for (let pass = 0; pass < 5; pass++) {
    bases = [
      ...bases,
      ...(await scan(tree, { ...options, batch: true, resume: pass > 0 })).results.map(({ basis }) => basis),
    ];
    if (bases.at(-1) !== "pending") break;
    const files = readdirSync(out).filter((name) => name.startsWith("requests"));
    const lines = files.flatMap((name) => readFileSync(join(out, name), "utf8").trim().split("\n"));
    const answers = lines.map((line) => {
      const { custom_id, body } = JSON.parse(line);
      const answer = checker({ body });
      const response = { status_code: 200, ...(typeof answer === "string" ? choice({ content: answer }) : answer) };
      return JSON.stringify({ custom_id, response });
    });
    await importBatch(out, [join(folderWith({ "out.jsonl": answers.join("\n") }), "out.jsonl")], quiet.notify);
  }
  expect(bases).toEqual(["pending", "pending", "pending", "pending", "consensus"]);
  expect(service.requests).toEqual([]);
});

test("a dry run bounds what an agent takes that never stops calling", async () => {
  const { service, tree, out, options } = await setUp((request) =>
    request.body.tools
      ? callTools(request, ["get_function_body", "receive"])
      : opinion(request.body.model === "doubter" ? "vulnerable" : "benign"),
  );
  const greedy = {
    ...options,
    debate: { report: false },
    agents: { abductive: { model: "other", tools: true, maxToolCalls: 2 } },
  };
  const { estimate } = await scan(tree, { ...greedy, dryRun: true });
  expect([estimate?.least.calls, estimate?.most.calls]).toEqual([3, 15]);
  expect((await scan(tree, greedy)).results).toMatchObject([{ basis: "deadlock" }]);
  expect(service.requests).toHaveLength(15);
  await replay(out, quiet);
});
