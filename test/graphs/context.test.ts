import { expect, it } from "vitest";
import { createDebateGraph, createPanel } from "../../src/index.js";
import { ScriptedModel } from "../../src/models/testing/index.js";

// Nothing here may import LangGraph, which would itself turn on what is being tested.
it("streams the messages of a LangChain model that an agent calls", async () => {
  const agents = await createPanel({ model: new ScriptedModel(() => "benign") });
  const graph = createDebateGraph({ agents }).compile();
  const nodes: string[] = [];
  for await (const [, { langgraph_node }] of await graph.stream(
    { code: "void f(void) {}" },
    { streamMode: "messages" },
  ))
    nodes.push(langgraph_node);
  expect(nodes).toEqual(["open", "open", "open"]);
});
