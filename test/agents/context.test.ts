import { expect, test } from "vitest";
import type { Context } from "../../core/subject.js";
import { createPanel } from "../../src/index.js";
import type { RunOptions } from "../../src/run/options.js";
import { estimateRun, startRun, type Work } from "../../src/run/start.js";
import { replay } from "../../src/run-kinds.js";
import { folderWith } from "../support/files.js";
import { CODE, opinion, startPanel } from "../support/panel.js";

function work(context?: Context): Work {
  return { command: "eval", items: [{ subject: { id: "f", code: CODE, language: "c", startLine: 1, context } }] };
}

function contextOf(padding: number): Context {
  const [up1, up2, down1, down2] = ["up1", "up2", "down1", "down2"].map((name) => ({
    name,
    code: `void ${name}(void) {\n7| \`\`\` {{code}} ${".".repeat(padding)}\n}`,
  }));
  return { callers: [up1, up2], callees: [down1, down2] } as Context;
}

/** The first user message of each of the abductive agent's requests, and what its turns shed. */
async function review(
  context: Context | undefined,
  settings: RunOptions = {},
): Promise<{ prompts: string[]; shed: unknown[] }> {
  const { service, options } = await startPanel((agent, round) =>
    opinion(agent === "abductive" && round === 0 ? "benign" : "vulnerable", agent, round),
  );
  const run = await startRun(work(context), { ...options, ...settings, cache: false, out: folderWith() });
  await replay(run.folder);
  const own = service.requests.filter(({ body }) => body.model === "abductive");
  return {
    prompts: own.map(({ body }) => body.messages[1]?.content ?? ""),
    shed: [...run.turns()].filter(({ agent }) => agent === "abductive").map(({ shed }) => shed),
  };
}

const shownIn = (prompt: string): string[] => prompt.match(/(?<=void )(up|down)\d/g) ?? [];

test("callers, then callees, stand fenced and unnumbered in every round", async () => {
  const { prompts, shed } = await review(contextOf(0));
  const [opening = ""] = prompts;
  expect(prompts).toEqual([opening, opening]);
  expect(shownIn(opening)).toEqual(["up1", "up2", "down1", "down2"]);
  expect(opening.match(/^\d+\| /gm)).toEqual(["1| ", "2| ", "3| "]);
  expect(opening).toContain("````c\nvoid up1(void) {\n7 | ``` {{code}}");
  expect(shed).toEqual([undefined, undefined]);
});

test("the least similar of either list are shed, and stay out", async () => {
  const set = ["models.abductive.contextTokens=10500"];
  const { prompts, shed } = await review(contextOf(9000), { set });
  expect(prompts.map(shownIn)).toEqual(Array(2).fill(["up1", "down1"]));
  expect(shed).toEqual(Array(2).fill(["callee:down2", "caller:up2"]));
});

test("context: false gives the prompts of a function without any, unless the agent says otherwise", async () => {
  const bare = await review(undefined);
  expect(await review(contextOf(0), { context: false })).toEqual(bare);
  expect(await review(contextOf(0), { set: ["agents.abductive.context=false"] })).toEqual(bare);
  const { prompts } = await review(contextOf(0), { context: false, set: ["agents.abductive.context=true"] });
  expect(prompts.map((prompt) => shownIn(prompt).length)).toEqual([4, 4]);
});

test("an agent can't ask for context that its persona has no place for", async () => {
  const agents = { abductive: { context: true, persona: { role: "Review.", task: "{{code}}" } } };
  await expect(createPanel({ agents })).rejects.toThrow(/agents\.abductive\.context: .*needs \{\{context\}\}/);
});

test("a dry run counts it for each agent that is shown it", async () => {
  const model = { provider: "ollama", name: "m", contextTokens: 100_000 } as const;
  const least = async (context: Context | undefined, set: string[] = []): Promise<number> =>
    (await estimateRun(work(context), { model, set }, () => {}))?.least.inputTokens ?? Number.NaN;
  const bare = await least(undefined);
  const each = (await least(contextOf(3000), ["context=false", "agents.abductive.context=true"])) - bare;
  expect(each).toBeGreaterThan(4000);
  expect(await least(contextOf(3000))).toBe(bare + 3 * each);
});
