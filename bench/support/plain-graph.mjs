// What one would write without vulmoot: node plain-graph.mjs URL SCRIPTS IN_FLIGHT is a LangGraph fan-out over
// ChatOpenAI. It searches nothing, logs nothing, and neither builds a prompt nor reads a verdict.
import { Annotation, END, Send, START, StateGraph } from "@langchain/langgraph";
import { ChatOpenAI } from "@langchain/openai";
import pLimit from "p-limit";
import { forEachScript } from "./scripts.mjs";

const [baseURL, path, inFlight] = process.argv.slice(2);
const slots = pLimit(Number(inFlight));
const models = {};

// With a JSON schema, the client would reject the recorded replies, which are prose.
async function speak({ model, messages }) {
  models[model] ??= new ChatOpenAI({ model, temperature: 0, apiKey: "unused", configuration: { baseURL } });
  const { content } = await slots(() => models[model].invoke(messages));
  return { replies: [content] };
}

const State = Annotation.Root({
  rounds: Annotation(),
  replies: Annotation({ reducer: (all, added) => [...all, ...added], default: () => [] }),
});
const next = ({ rounds: [round] }) => round?.map((request) => new Send("speak", request)) ?? END;
const graph = new StateGraph(State)
  .addNode("speak", speak)
  .addNode("check", ({ rounds }) => ({ rounds: rounds.slice(1) }))
  .addConditionalEdges(START, next)
  .addEdge("speak", "check")
  .addConditionalEdges("check", next)
  .compile();

await forEachScript(path, Number(inFlight), (script) => graph.invoke(script));
