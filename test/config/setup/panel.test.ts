import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { type ConfigOptions, createDebateGraph, createPanel, InputError, replay, scan } from "../../../src/index.js";
import { folderWith } from "../../support/files.js";
import { startService } from "../../support/service.js";

const service = await startService(() => '{"explanation": "Fine.", "verdict": "benign"}');
const served = { provider: "openai-compatible", name: "m", baseUrl: service.url } as const;
const code = "int f(void) { return 0; }";
const folder = folderWith({
  "empty.yaml": "",
  "typo.yaml": "role: A\ntsak: B",
  "blind.yaml": "role: A\ntask: '{{code}}'",
});
afterAll(() => service.close());

test.each<[ConfigOptions, RegExp]>([
  [{ agents: { abductive: { model: "constructor" } } }, /agents\.abductive\.model: models has no entry "constructor"/],
  [{ agents: { deductiv: {} } }, /agents\.deductiv\.persona: .*Did you mean "deductive"/],
  [{ agents: { abductive: { strategy: "rule" } } }, /strategy: .*Did you mean "rules"/],
  [{ agents: { abductive: { persona: join(folder, "typo.yaml") } } }, /typo\.yaml: tsak: .*Did you mean "task"/],
  [{ agents: { abductive: { persona: join(folder, "none.yaml") } } }, /none\.yaml: no such file/],
  [{ agents: { abductive: { persona: { role: "{{cod}}" } } } }, /persona\.role: unknown placeholder/],
  [{ agents: { deductive: { persona: join(folder, "blind.yaml") } } }, /its task needs \{\{knowledge\}\}/],
  [{ agents: { deductive: null, inductive: null, abductive: null } }, /no agent is left/],
  [{ agents: { abductive: { persona: join(folder, "empty.yaml") } } }, /empty\.yaml: it is empty/],
  [{ knowledge: { rules: "cart" } }, /knowledge\.rules: .*Did you mean "cert"/],
])("refuses %j", async (options, message) => {
  const panel = createPanel(options);
  await expect(panel).rejects.toThrow(InputError);
  await expect(panel).rejects.toThrow(message);
});

test("a missing key gives unknown with the variable to set, and nothing is sent", async () => {
  const agents = await createPanel({ model: { ...served, apiKeyEnv: "ABSENT_API_KEY" } });
  const { decision } = await createDebateGraph({ agents }).compile().invoke({ code });
  expect(decision).toMatchObject({ verdict: "unknown", basis: "failed" });
  expect(decision.explanation).toContain("set the environment variable ABSENT_API_KEY");
  expect(service.requests).toEqual([]);
});

test("an agent and a model may be named like members of Object", async () => {
  const out = folderWith();
  const set = ["agents.constructor={ persona: { role: Fourth voice }, model: toString }"];
  const models = { default: served, ["toString" as string]: { ...served, name: "other" } };
  const { results } = await scan("-", { stdin: code, out, models, set });
  expect(results).toMatchObject([{ verdict: "benign", basis: "consensus" }]);
  const own = service.requests.filter(({ body }) => body.model === "other");
  expect(own.map(({ body }) => body.messages[0]?.content)).toEqual([expect.stringContaining("Fourth voice")]);
  expect([...(await replay(out)).reviews()][0]?.turns).toHaveLength(4);
});
