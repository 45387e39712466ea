// Pauses a debate after the opening opinions, lets you correct one of them, and goes on.
// node examples/pause.mjs [PROVIDER:NAME [BASE_URL]]
import { createInterface } from "node:readline";
import { MemorySaver } from "@langchain/langgraph";
import { createDebateGraph, createPanel } from "vulmoot";

const [model, baseUrl] = process.argv.slice(2);
const code = `void greet(const char *name) {
    char line[16];
    sprintf(line, "Hello, %s", name);
    puts(line);
}`;

const agents = await createPanel({ model, baseUrl });
const graph = createDebateGraph({ agents }).compile({ checkpointer: new MemorySaver() });
const thread = { configurable: { thread_id: "greet" } };

const { turns } = await graph.invoke({ code }, { ...thread, interruptBefore: ["check"] });
for (const { agent, opinion, failure } of turns) {
  console.log(`${agent}: ${opinion?.verdict ?? failure.reason}. ${opinion?.explanation ?? failure.message}`);
}

console.log("To correct one, type: AGENT vulnerable|benign YOUR REASON. An empty line goes on.");
for await (const line of createInterface({ input: process.stdin })) {
  const [name, verdict, ...reason] = line.trim().split(/\s+/);
  if (name === "") break;
  const turn = turns.find(({ agent, opinion }) => agent === name && opinion);
  if (!turn || !["vulnerable", "benign"].includes(verdict)) {
    console.log("Name an agent that gave an opinion, then vulnerable or benign.");
    continue;
  }
  const corrected = { ...turn, opinion: { ...turn.opinion, verdict, explanation: reason.join(" ") } };
  await graph.updateState(thread, { turns: [corrected] }, "open");
}

const { decision } = await graph.invoke(null, thread);
console.log(`${decision.verdict} by ${decision.basis}, in round ${decision.rounds}`);
